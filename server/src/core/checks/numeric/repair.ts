import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { partialResultsOf } from '../../maths/compute/partials';
import { areEqual } from '../../maths/compute/rounding';
import { isList, sameValue, type Value } from '../../maths/compute/value';
import {
  childrenOf,
  isPlainNumber,
  literalsOf,
  partsOf,
  type Expression,
  type Literal,
} from '../../maths/expression';
import type { WrittenMaths } from '../../maths/read/statements';
import { inScaleOf, restate, rewriteLiteral, type Rewrite } from '../../maths/write/rewrite';
import type { Link } from '../subject/links';
import { shared, type Subject } from '../subject/subject';

const MOST_CANDIDATES = 40;

const givenValuesOf = shared(({ problemMaths, memo }) => memo.derive(distinctValues, problemMaths));

/** The edits that make a false equality true, all in the step of its right side; or none if it is unclear which. */
export function repair(link: Link, subject: Subject): Rewrite[] {
  const miscopied = miscopiedOperand(link, subject);
  return miscopied ? [miscopied] : (repairRight(link.left, link.right, link.claim.text) ?? []);
}

function repairRight(left: Expression, right: Expression, text: string): Rewrite[] | null {
  const value = evaluate(left);
  if (value === null) return null;
  if (areEqual(left, right)) return [];
  if (right.kind === 'list' && isList(value)) return restateItems(right, value, text);
  const rewrite = isPlainNumber(right)
    ? restate(right, text, inScaleOf(right, value))
    : soleReplacement(
        literalsOf(right),
        partialResultsOf(left).map((part) => evaluate(part)),
        left,
        right,
        text,
      );
  return rewrite && [rewrite];
}

function restateItems(list: Expression, values: readonly Value[], text: string): Rewrite[] | null {
  const [items, wanted] = [
    partsOf(list)
      .filter((part) => part.kind === 'list')
      .flatMap(childrenOf)
      .filter((item) => item.kind !== 'list'),
    values.flat(),
  ];
  const rewrites = items.flatMap((item, index) => {
    const [written, value] = [evaluate(item), wanted[index]];
    return written === null || value === undefined || sameValue(written, value)
      ? []
      : [restate(item, text, value)];
  });
  return rewrites.every((rewrite) => rewrite !== null) ? rewrites : null;
}

/** In "85 - 9 = 75" after a step that found 84, the result is right and the operand is the slip. */
function miscopiedOperand({ left, right, leftClaim, claim }: Link, subject: Subject): Rewrite | null {
  if (leftClaim.step !== claim.step || left !== leftClaim.sides[0]) return null;
  const recent = subject.maths
    .slice(Math.max(0, claim.step - 5), claim.step)
    .flatMap(({ numbers }) => numbers)
    .concat(subject.maths[claim.step]?.numbers.filter(({ span }) => span.end <= left.span.start) ?? [])
    .map(({ value }) => value);
  const given = givenValuesOf(subject);
  const operands = literalsOf(left);
  const unexplained = operands.filter(
    ({ value }) => !given.has(value.toFraction()) && !recent.some((known) => sameValue(known, value)),
  );
  if (unexplained.length !== 1) return null;
  const latest = [...given.values()]
    .slice(-MOST_CANDIDATES - operands.length)
    .concat(recent)
    .reverse();
  const unused = latest.filter((value) => !operands.some((operand) => sameValue(operand.value, value)));
  return soleReplacement(unexplained, unused, left, right, claim.text);
}

/** Each value once, by its text, in the order of their last mentions. */
function distinctValues({ numbers }: WrittenMaths): ReadonlyMap<string, Fraction> {
  const latestFirst = new Map(numbers.map(({ value }) => [value.toFraction(), value] as const).reverse());
  return new Map([...latestFirst].reverse());
}

function soleReplacement(
  literals: readonly Literal[],
  values: readonly (Value | null)[],
  left: Expression,
  right: Expression,
  text: string,
): Rewrite | null {
  const candidates = new Map(
    values
      .filter((value) => value instanceof Fraction)
      .map((value) => [value.abs().toFraction(), value.abs()]),
  );
  const replacements = literals.slice(0, MOST_CANDIDATES).flatMap((literal) =>
    [...candidates.values()]
      .slice(0, MOST_CANDIDATES)
      .filter((value) => areEqual(left, right, { replacements: new Map([[literal, value]]) }))
      .map((value) => rewriteLiteral(literal, text, value)),
  );
  return replacements.length === 1 ? (replacements[0] ?? null) : null;
}
