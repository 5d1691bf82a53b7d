import Fraction from 'fraction.js';
import { evaluate } from '../../maths/compute/evaluate';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { toReal } from '../../maths/compute/value';
import type { Expression, Literal } from '../../maths/expression';
import type { Link } from '../subject/links';
import type { Subject } from '../subject/subject';

/** One ordinary way of meaning a claim other than to the letter. */
export interface Reading {
  /** Completes "It may be meant …". */
  readonly as: string;
  /** It is fair only with such words beside the claim, */
  readonly near?: RegExp;
  /** and only in such a trace. */
  readonly about?: (subject: Subject) => boolean;
  /** It is a liberty of thinking and of running text, which no one takes in a typeset solution. */
  readonly isCasual?: true;
  readonly meanings: (claim: Worded) => Meanings;
}

/** What a claim says under a reading. `true` where that is nothing which arithmetic could refute. */
export type Meanings = readonly Meaning[] | boolean;

/** A claim as it may be meant. A side that is left out stays as written. */
export interface Meaning {
  readonly left?: Expression;
  readonly right?: Expression;
  /** It rests on a factor that people round, such as 2.2 pounds to the kilogram. */
  readonly isRough?: boolean;
  /** The numbers that stand for all values which round to them. */
  readonly isRounded?: (literal: Literal) => boolean;
}

/** A link with its words. */
export interface Worded extends Link {
  readonly subject: Subject;
  readonly leftText: string;
  readonly rightText: string;
  /** A line or two of the step on each side. */
  readonly before: string;
  readonly after: string;
  /** It is set in LaTeX, outside the thinking. */
  readonly isTypeset: boolean;
}

const NOWHERE = { start: 0, end: 0 };

/** A number that is meant and not written. */
export function constant(value: Fraction | number | bigint): Literal {
  const exact = typeof value === 'number' ? fractionOf(value) : new Fraction(value);
  return { kind: 'literal', value: exact, decimals: 0, span: NOWHERE };
}

/** By its decimal digits, since the library would round a float to a simple fraction. */
function fractionOf(value: number): Fraction {
  const [digits = '0', exponent = '0'] = (Number.isFinite(value) ? value : 0).toExponential(14).split('e');
  return new Fraction(digits).mul(new Fraction(10).pow(Number(exponent)));
}

export function times(side: Expression, factor: number, operator: 'times' | 'divide' = 'times'): Expression {
  const factors = [
    { operator: 'times', operand: side },
    { operator, operand: constant(factor) },
  ] as const;
  return { kind: 'product', span: side.span, factors };
}

export function plus(side: Expression, amount: number): Expression {
  const terms = [side, constant(amount)].map((operand) => ({ sign: '+' as const, operand }));
  return { kind: 'sum', span: side.span, terms };
}

/** The left side in a unit so many times smaller, or larger. */
export function scaledBy(left: Expression, factors: readonly number[]): Meaning[] {
  return factors.flatMap((factor) => [
    { left: times(left, factor) },
    { left: times(left, factor, 'divide') },
  ]);
}

/** The left side as standing for one of these. */
export function leftAs(...values: readonly (number | bigint)[]): Meaning[] {
  return values.flatMap((value) => (Number.isFinite(Number(value)) ? { left: constant(value) } : []));
}

/** NaN for a side with no real value. */
export function realOf(side: Expression): number {
  return toReal(evaluate(side));
}

export function agree(a: Expression, b: Expression): boolean {
  return areEqual(a, b) === true || agreeWhenRounded(a, b, false);
}

export function isLastSide({ right, claim }: Link): boolean {
  return right === claim.sides.at(-1) && !claim.isPartial;
}
