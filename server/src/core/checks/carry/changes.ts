import Fraction from 'fraction.js';
import { readMaths } from '../../maths/read/statements';
import type { Literal } from '../../maths/expression';
import { decimalPlaces, plainMaths } from '../../maths/write/print';
import { rewriteLiteral } from '../../maths/write/rewrite';
import { unitNamed } from '../../maths/units';
import { textAt, type TextEdit } from '../../text/span';

/** A number as it is written: one literal, or the two of a fraction. */
export interface Written {
  readonly parts: readonly Fraction[];
  readonly isNegative: boolean;
}

/** A number that a fix replaces, wherever the trace uses it again. */
export interface Change {
  readonly from: Written;
  readonly to: Written;
}

const fractionBar = /^(?:\/|\}\{)$/;
const attachedMinus = /(?<![\w)}\]])[-−](?:\\?[$€£]|\\[dt]?frac\{)?$/;
const currency = /[$€£] ?$/;
const afterOperator = /(?:[-+*/×·÷^]|\\times|\\cdot|\\div) ?$/;

/** The change that an edit makes, if it puts one number in place of another. */
export function changeOf(text: string, edit: TextEdit): Change | null {
  const lead = attachedMinus.exec(text.slice(Math.max(0, edit.span.start - 12), edit.span.start))?.[0] ?? '';
  const [from, to] = [textAt(text, edit.span), edit.newText].map((number) => writtenIn(lead + number));
  return from && to ? { from, to } : null;
}

export function valueOf({ parts }: Written): Fraction {
  return parts.reduce((top, bottom) => (bottom.n === 0n ? top : top.div(bottom)));
}

/** How a new result is another kind of number than the old one, in words that follow "Step 2"; or null. */
export function changeOfKind(text: string, { span, newText }: TextEdit, { from, to }: Change): string | null {
  const [before, after] = [valueOf(from), valueOf(to)];
  if (from.isNegative !== to.isNegative || (before.n === 0n) !== (after.n === 0n))
    return `would get ${plainMaths(newText)}, which has another sign`;
  const isMeasured =
    currency.test(text.slice(Math.max(0, span.start - 3), span.start)) ||
    unitNamed(/^ ([a-z]+)/i.exec(text.slice(span.end, span.end + 20))?.[1] ?? '') !== null;
  // A whole result that would turn into a repeating decimal shows that the trace meant something else.
  const places = decimalPlaces(after);
  const staysAlike = isMeasured ? places !== null && places <= 2 && newText.length < 12 : places === 0;
  return before.d === 1n && !textAt(text, span).includes('.') && !staysAlike
    ? `would get ${plainMaths(newText)} where it has a whole number`
    : null;
}

/** The literals from `index` on that write a number again, if they do. */
export function mentionAt(
  text: string,
  numbers: readonly Literal[],
  index: number,
  from: Written,
): Literal[] | null {
  const literals = numbers.slice(index, index + from.parts.length);
  const [first, second] = literals;
  const matches = from.parts.every((part, at) => literals[at]?.value.equals(part));
  return matches && (!first || !second || fractionBar.test(text.slice(first.span.end, second.span.start)))
    ? literals
    : null;
}

export interface Replacement extends TextEdit {
  readonly literal: Literal;
  /** What the literal must stand for so that the old expression gives the new value. */
  readonly value: Fraction;
}

/** Null where the new number does not fit the place: it needs another sign or another form. */
export function replaceMention(
  text: string,
  mention: readonly Literal[],
  { from, to }: Change,
): Replacement[] | null {
  const [first, second] = mention;
  if (!first) return null;
  const before = text.slice(Math.max(0, first.span.start - 12), first.span.start);
  const minus = attachedMinus.exec(before)?.[0];
  const flips = from.isNegative !== to.isNegative;
  if (flips && (second || (minus !== undefined) !== from.isNegative || (minus?.length ?? 1) > 1)) return null;
  if (second && to.parts.length < 2) return null;
  const values = second ? to.parts : [valueOf(to)];
  const replacements = mention.flatMap((literal, at) => {
    const rewrite = rewriteLiteral(literal, text, values[at] ?? literal.value);
    return rewrite?.change ? [{ span: rewrite.span, newText: rewrite.newText, ...rewrite.change }] : [];
  });
  const [only] = replacements;
  if (!flips || !only) return replacements;
  const needsBrackets = afterOperator.test(before) || text.charAt(first.span.end) === '^';
  const edit = from.isNegative
    ? { span: { start: first.span.start - 1, end: first.span.end }, newText: only.newText }
    : { span: first.span, newText: needsBrackets ? `(-${only.newText})` : `-${only.newText}` };
  return [{ ...edit, literal: first, value: only.value.neg() }];
}

export function writtenIn(text: string): Written | null {
  // A long carry meets hundreds of plain integers, which need no parser.
  if (/^[1-9]\d{0,8}$/.test(text)) return { parts: [new Fraction(Number(text))], isNegative: false };
  if (!/^[-−]?(?:\\?[$€£])?(?:\\[dt]?frac)?[\d.,{}\\!/ ]+$/.test(text)) return null;
  const parts = readMaths(text.replace(/^[-−]/, '')).numbers.map((literal) => literal.value);
  return parts.length === 1 || parts.length === 2 ? { parts, isNegative: /^[-−]/.test(text) } : null;
}
