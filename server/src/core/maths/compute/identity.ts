import Fraction from 'fraction.js';
import { variablesOf, type Expression } from '../expression';
import { possibleValues, type Scope } from './evaluate';
import { sameValue, type Value } from './value';

export type Point = ReadonlyMap<string, Value>;

export interface Trial {
  readonly point: Point;
  readonly left: Value;
  readonly right: Value;
  readonly agrees: boolean;
}

/** Small and distinct, so that a counterexample is easy to check by hand. Some lie in (0, 1) for roots and arcsines. */
const samples = [2, 3, 5, 7, 4, 11, 6, 13, 9, 17, 8, 19].map((n) => new Fraction(n));
const TRIALS = 5;

export function samplePoint(names: readonly string[], trial: number): Point {
  return new Map(
    names.map((name, index) => {
      const sample = samples[
        (index * (trial + 1) + trial + Math.floor(index / 3) * trial) % samples.length
      ] as Fraction;
      return [name, trial === TRIALS - 1 ? sample.div(23) : sample];
    }),
  );
}

/** Evaluates both expressions at a few fixed points. Points where either has no value are left out. */
export function compareAtPoints(left: Expression, right: Expression, scope: Scope = {}): Trial[] {
  const names = [...new Set([...variablesOf(left), ...variablesOf(right)])].filter(
    (name) => !scope.variables?.has(name),
  );
  const trials: Trial[] = [];
  for (let trial = 0; trial < (names.length > 0 ? TRIALS : 1); trial++) {
    const point = samplePoint(names, trial);
    const variables = scope.variables ? new Map([...scope.variables, ...point]) : point;
    const inner = { variables, functions: scope.functions, replacements: scope.replacements };
    const lefts = possibleValues(left, inner);
    const rights = possibleValues(right, inner);
    if (lefts[0] === undefined || rights[0] === undefined) continue;
    const agrees = lefts.some((a) => rights.some((b) => sameValue(a, b)));
    trials.push({ point, left: lefts[0], right: rights[0], agrees });
  }
  return trials;
}
