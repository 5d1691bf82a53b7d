import Fraction from 'fraction.js';
import { nearlyEqual, sameValue, toReal, type Value } from '../../maths/compute/value';
import { hasPart, type Expression, type Literal } from '../../maths/expression';
import { printValue } from '../../maths/write/print';
import { contains, textAt, type Span, type TextEdit } from '../../text/span';
import type { Doubt, TraceEdit } from '../../trace/finding';
import type { Subject } from '../subject/subject';
import { changeOfKind, mentionAt, replaceMention, valueOf, type Change, type Written } from './changes';
import { isOrdinal, type Line } from './script';
import { givensOf, isEveryday, isImplied, isImpliedByProblem } from './sources';
import { isCompared, useOf, type Spot } from './uses';

/** A result that the fix has changed. */
interface Entry extends Change {
  readonly source: Spot;
  /** How many calculations have taken it in. */
  operands: number;
  /** The first equal number that was left as it is, for meaning something else. */
  lookalike?: Stop;
}

/** A number with no source, which may have been worked out silently from a changed one. */
export interface Unexplained extends Stop {
  readonly value: Written;
}

export interface Stop extends Spot {
  readonly reason: string;
}

const MOST_RECENT = 30;
/** So small a number follows from almost any two others by chance. */
const LARGEST_OF_A_FORMULA = 3;

/** Which numbers a fix has changed so far, and the edits that make their later uses follow. */
export class Ledger {
  readonly edits: TraceEdit[] = [];
  readonly dependents = new Set<number>();
  readonly doubts: Doubt[] = [];
  readonly replacements = new Map<Expression, Value>();
  readonly unexplained: Unexplained[] = [];
  stop: Stop | null = null;
  /** In the order of their results. One that changes twice takes its newer value. */
  private readonly entries: Entry[] = [];
  /** The same, by the first number that each replaces. Of equal changes, only the latest. */
  private readonly byNumber = new Map<number | undefined, Entry[]>();
  /** Numbers with a source that the slip does not touch. A changed number that is also one of these is ambiguous. */
  private readonly independent: Set<number>;
  /** The same, in order. */
  private readonly independentInOrder: number[];
  /** Each change of a value, as `changeKey` writes it. */
  private readonly changeKeys = new Set<string>();

  constructor(private readonly subject: Subject) {
    this.independent = new Set(givensOf(subject));
    this.independentInOrder = [...this.independent];
  }

  get changes(): readonly Change[] {
    return this.entries;
  }

  /** What the changed results were. */
  get oldValues(): Written[] {
    return this.entries.map(({ from }) => from);
  }

  /** Equal numbers that were passed over, although nothing else took up the result. */
  get unusedLookalikes(): Unexplained[] {
    return this.entries.flatMap(({ from, operands, lookalike }) =>
      lookalike && operands === 0 ? { ...lookalike, value: from } : [],
    );
  }

  remember(line: Line): void {
    for (const literal of line.numbers) {
      const value = toReal(literal.value);
      if (this.independent.has(value) || isOrdinal(line, literal)) continue;
      this.independent.add(value);
      this.independentInOrder.push(value);
    }
  }

  /** Notes an edit to a result: later uses follow it, and the side that it is in takes its value. */
  record(line: Line, edit: TextEdit, change: Change): void {
    const source = { line, span: edit.span };
    const { from, to } = change;
    const entry = { from, to, source, operands: 0 };
    const key = from.parts[0]?.valueOf();
    this.changeKeys.add(changeKey(valueOf(from), valueOf(to)));
    this.entries.push(entry);
    const others = (this.byNumber.get(key) ?? []).filter(
      (other) => !sameValue(other.from.parts, from.parts) || !sameValue(valueOf(other.to), valueOf(to)),
    );
    this.byNumber.set(key, [...others, entry]);
    const literals = line.numbers.filter((literal) => contains(edit.span, literal.span));
    const sign = from.isNegative === to.isNegative ? 1 : -1;
    literals.forEach((literal, at) =>
      this.replacements.set(literal, at === 0 ? valueOf(to).mul(sign) : new Fraction(1)),
    );
    const kind = changeOfKind(line.text, edit, change);
    if (kind) this.doubt(source, kind);
  }

  edit(line: Line, { span, newText }: TextEdit): void {
    this.dependents.add(line.step);
    if (newText !== textAt(line.text, span)) this.edits.push({ place: line.place, span, newText });
  }

  /** The fix goes on, but is no longer safe. */
  doubt({ line, span }: Spot, reason: string): void {
    this.doubts.push({ place: line.place, span, message: `${line.name} ${reason}.` });
  }

  halt(line: Line, reason: string, span: Span = line.span): void {
    this.stop ??= { line, span, reason };
  }

  isEdited(side: Expression): boolean {
    return hasPart(side, (part) => this.replacements.has(part));
  }

  hasChange(before: Fraction, after: Fraction): boolean {
    return this.changeKeys.has(changeKey(before.abs(), after.abs()));
  }

  isIndependent({ parts }: Written): boolean {
    return parts.length === 1 && parts.every((part) => this.independent.has(part.valueOf()));
  }

  replaceMentions(line: Line, numbers: readonly Literal[]): void {
    for (let index = 0; index < numbers.length && !this.stop; index++) {
      const literal = numbers[index] as Literal;
      if (this.replacements.has(literal) || isOrdinal(line, literal)) continue;
      const [entry, ...rivals] = (this.byNumber.get(toReal(literal.value)) ?? [])
        .filter(({ from }) => mentionAt(line.text, numbers, index, from))
        .reverse();
      const mention = entry && mentionAt(line.text, numbers, index, entry.from);
      if (!entry || !mention) {
        this.noteUnchanged(line, literal);
        continue;
      }
      const hasRival = rivals.some(({ to }) => !valueOf(to).equals(valueOf(entry.to)));
      const spot = { line, span: { start: literal.span.start, end: (mention.at(-1) ?? literal).span.end } };
      if (this.isUseOf(entry, spot, hasRival)) this.replace(line, mention, entry);
      index += mention.length - 1;
    }
  }

  /** Whether a number comes from the changed result that it equals. Where that cannot be told, the fix halts. */
  private isUseOf(entry: Entry, spot: Spot, hasRival: boolean): boolean {
    const value = valueOf(entry.from).valueOf();
    const written = textAt(spot.line.text, spot.span);
    const ambiguity = `uses ${written}, which may be the wrong value or another ${written}`;
    const use = useOf(this.subject, value, entry.source, spot);
    if (use === 'unrelated') {
      entry.lookalike ??= { ...spot, reason: ambiguity };
      this.doubt(spot, `has a ${written} that seems to mean something else, so it stays`);
      return false;
    }
    // A result is worked out to be used, but a second 2 or 12 may as well be a constant.
    const isReused = use === 'operand' && entry.operands++ > 0 && isEveryday(value);
    if (use === 'unclear' || isReused || hasRival || this.isIndependent(entry.from)) {
      this.halt(spot.line, ambiguity, spot.span);
      return false;
    }
    if (use === 'operand' && (entry.lookalike ?? isImpliedByProblem(value, this.subject)))
      this.doubt(spot, ambiguity);
    if (use === 'restated' && isCompared(spot, this.subject))
      this.doubt(spot, `says something about ${written} that may no longer hold`);
    return true;
  }

  private replace(line: Line, mention: readonly Literal[], change: Change): void {
    const replacements = replaceMention(line.text, mention, change);
    if (!replacements) {
      const written = printValue(valueOf(change.from));
      this.halt(line, `uses ${written} where the new value would not fit as written`, mention[0]?.span);
      return;
    }
    for (const replacement of replacements) {
      this.replacements.set(replacement.literal, replacement.value);
      this.edit(line, replacement);
    }
  }

  private noteUnchanged(line: Line, literal: Literal): void {
    const value = toReal(literal.value);
    if (this.independent.has(value)) return;
    const spot = { line, span: literal.span };
    const reason = `gives ${textAt(line.text, literal.span)} without its working`;
    this.unexplained.push({ ...spot, reason, value: { parts: [literal.value], isNegative: false } });
    if (value <= LARGEST_OF_A_FORMULA && isEveryday(value)) return;
    if (isImplied(value, line.text) || isImpliedByProblem(value, this.subject)) return;
    if (this.mayFollowSilently(value)) this.halt(line, reason, literal.span);
    else if (!isEveryday(value)) this.doubt(spot, reason);
  }

  /** Whether one operation on a changed result gives the value. */
  private mayFollowSilently(value: number): boolean {
    const olds = this.entries.slice(-MOST_RECENT).map(({ from }) => valueOf(from).valueOf());
    const others = [2, 3, 100, ...olds, ...this.independentInOrder.slice(-MOST_RECENT)];
    return olds.some((a) =>
      others.some((b) =>
        [a + b, Math.abs(a - b), a * b, a / b, b / a].some((result) => nearlyEqual(result, value)),
      ),
    );
  }
}

function changeKey(from: Fraction, to: Fraction): string {
  return `${from.toFraction()} ${to.toFraction()}`;
}
