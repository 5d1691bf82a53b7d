import Fraction from 'fraction.js';
import { hasPart, variablesOf, type Expression } from '../expression';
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
const smallSamples = samples.map((sample) => sample.div(23));
const TRIALS = 5;

export function samplePoint(names: readonly string[], trial: number): Point {
  const values = trial === TRIALS - 1 ? smallSamples : samples;
  const point = new Map<string, Value>();
  names.forEach((name, index) => {
    const at = (index * (trial + 1) + trial + Math.floor(index / 3) * trial) % values.length;
    point.set(name, values[at] as Fraction);
  });
  return point;
}

/** Evaluates both expressions at a few fixed points. Points where either has no value are left out. It stops after `mostFailures`. */
export function compareAtPoints(
  left: Expression,
  right: Expression,
  scope: Scope = {},
  mostFailures = TRIALS,
): Trial[] {
  const names = [...new Set([...variablesOf(left), ...variablesOf(right)])].filter(
    (name) => !scope.variables?.has(name),
  );
  // A side of numbers alone is the same at every point.
  const [leftValues, rightValues] = [left, right].map((side) =>
    hasPart(side, ({ kind }) => kind === 'variable' || kind === 'call') ? null : possibleValues(side, scope),
  );
  const trials: Trial[] = [];
  let failures = 0;
  for (let trial = 0; trial < (names.length > 0 ? TRIALS : 1); trial++) {
    const point = samplePoint(names, trial);
    const variables = scope.variables ? new Map([...scope.variables, ...point]) : point;
    const inner = { variables, functions: scope.functions, replacements: scope.replacements };
    const lefts = leftValues ?? possibleValues(left, inner);
    const rights = rightValues ?? possibleValues(right, inner);
    if (lefts[0] === undefined || rights[0] === undefined) continue;
    const agrees = lefts.some((a) => rights.some((b) => sameValue(a, b)));
    trials.push({ point, left: lefts[0], right: rights[0], agrees });
    if (!agrees && ++failures === mostFailures) break;
  }
  return trials;
}
