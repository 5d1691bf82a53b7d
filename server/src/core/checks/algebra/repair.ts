import Fraction from 'fraction.js';
import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { subtract } from '../../maths/compute/arithmetic';
import { samplePoint, type Point } from '../../maths/compute/identity';
import { toReal } from '../../maths/compute/value';
import { literalsOf, variablesOf, type Expression, type Literal } from '../../maths/expression';
import { rewriteLiteral } from '../../maths/write/rewrite';
import type { TextEdit } from '../../text/span';
import type { Fact } from './facts';

type Sides = readonly [Expression, Expression];

const MOST_LITERALS = 24;
const POINTS = 4;

/**
 * The one change to a coefficient or its sign that makes `sides` an identity or, given a source, a
 * multiple of that equation. Null if there is none, or more than one.
 */
export function repairCoefficient(
  sides: Sides,
  literals: readonly Literal[],
  text: string,
  scope: Scope,
  source?: Sides,
): TextEdit | null {
  const names = [...new Set([...sides, ...(source ?? [])].flatMap(variablesOf))];
  const points = Array.from({ length: POINTS }, (_, trial) => samplePoint(names, trial));
  const gapAt = (of: Sides, variables: Point, replacements?: Scope['replacements']): number => {
    const inner = { variables, functions: scope.functions, replacements };
    return toReal(subtract(evaluate(of[0], inner), evaluate(of[1], inner)));
  };
  const gaps = (of: Sides, replacement?: [Literal, Fraction], at = points): number[] => {
    const replacements = replacement && new Map([replacement]);
    return points.map((point) => (at.includes(point) ? gapAt(of, point, replacements) : NaN));
  };
  const target = source && gaps(source);
  // What is left of each gap once the source's share is taken out. It must vanish.
  const excess = (values: readonly number[]): number[] =>
    values.map((value, at) =>
      target ? value - ((values[0] ?? NaN) * (target[at] ?? NaN)) / (target[0] ?? NaN) : value,
    );
  const current = excess(gaps(sides));
  // The shift is read off the last point, less the source's share, which the first gives.
  const ends = points.filter((_, trial) => trial === POINTS - 1 || (source && trial === 0));
  const edits = literals.slice(0, MOST_LITERALS).flatMap((literal) => {
    const moved = excess(gaps(sides, [literal, literal.value.add(1)], ends));
    const shift = (current.at(-1) ?? NaN) / ((current.at(-1) ?? NaN) - (moved.at(-1) ?? NaN));
    if (!(Math.abs(shift) < 1e12)) return [];
    const value = literal.value.add(new Fraction(Math.round(shift * 1000), 1000));
    const repaired = gaps(sides, [literal, value]);
    const size = Math.max(...repaired.map(Math.abs), 1);
    const fits =
      excess(repaired).every((rest) => Math.abs(rest) < 1e-9 * size) &&
      (!source || repaired.some((gap) => Math.abs(gap) > 1e-9));
    return fits && value.n !== 0n ? (editFor(literal, value, text) ?? []) : [];
  });
  return edits.length === 1 ? (edits[0] ?? null) : null;
}

/** The one change that makes an equation follow from its source. Numbers copied from the source are tried last. */
export function repairEquation({ sides, link }: Fact, source: Fact, scope: Scope): TextEdit | null {
  if (link.leftClaim.step !== link.claim.step) return null;
  const [literals, copied] = [sides, source.sides].map((both) =>
    both.flatMap((side) => literalsOf(side)),
  ) as [Literal[], Literal[]];
  const fresh = literals.filter((literal) => !copied.some(({ value }) => value.equals(literal.value)));
  const { memo, text } = link.claim;
  return (
    memo.derive(repairCoefficient, sides, fresh, text, scope, source.sides) ??
    memo.derive(repairCoefficient, sides, literals, text, scope, source.sides)
  );
}

/** A negative coefficient flips the sign that stands before it. */
function editFor(literal: Literal, value: Fraction, text: string): TextEdit | null {
  const rewrite = rewriteLiteral(literal, text, value.abs());
  if (!rewrite || value.s > 0n) return rewrite;
  const before = text.slice(Math.max(0, literal.span.start - 4), literal.span.start);
  const [written, opening = '', sign, space = ''] = /([=(] ?)?([-+−])?( ?)$/.exec(before) ?? [''];
  if (!opening && !sign) return null;
  const flipped = sign === '+' || !sign ? `-${space}` : opening ? '' : `+${space}`;
  return {
    span: { start: literal.span.start - written.length + opening.length, end: literal.span.end },
    newText: flipped + rewrite.newText,
  };
}
