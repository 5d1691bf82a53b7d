import Fraction from 'fraction.js';
import type { Value } from '../../maths/compute/value';
import { isPlainNumber, literalsOf, type Expression, type Literal } from '../../maths/expression';
import { printValue } from '../../maths/print';
import { contains, textAt, type Span, type TextEdit } from '../../text/span';
import type { TraceEdit } from '../../trace/finding';
import { mentionAt, replaceMention, valueOf, type Change } from './changes';
import type { Line } from './script';

/** "Step 3" and "week 12" count things off; they are not values. */
const countsOff = /(?:\b(?:step|case|part|equation|option|trial|week|day|month|year|round)s?|#|^|\n) ?$/i;

/** Which numbers a fix has changed so far, and the edits that make their later mentions follow. */
export class Ledger {
  readonly edits: TraceEdit[] = [];
  readonly dependents = new Set<number>();
  /** By the first number that they replace. One that changes twice takes its newer value. */
  private readonly changes = new Map<string, Change[]>();
  /** Numbers with a source that the slip does not touch. A changed number that is also one of these is ambiguous. */
  private readonly independent = new Set<string>();
  readonly replacements = new Map<Expression, Value>();
  stopped: string | null = null;
  /** Set by a result without working, which may or may not derive from the slip. */
  unexplained: string | null = null;

  /** A number that the problem gives. */
  give(value: Fraction): void {
    this.independent.add(value.toFraction());
  }

  remember(line: Line): void {
    for (const literal of line.numbers)
      if (!isOrdinal(line, literal)) this.independent.add(literal.value.toFraction());
  }

  /** Notes an edit to a result: later mentions follow it, and the side that it is in takes its value. */
  record(line: Line, edit: TextEdit, change: Change): void {
    const key = change.from.parts[0]?.toFraction() ?? '';
    this.changes.set(key, [...(this.changes.get(key) ?? []), change]);
    const literals = line.numbers.filter((literal) => contains(edit.span, literal.span));
    const sign = change.from.isNegative === change.to.isNegative ? 1 : -1;
    literals.forEach((literal, at) =>
      this.replacements.set(literal, at === 0 ? valueOf(change.to).mul(sign) : new Fraction(1)),
    );
  }

  edit(line: Line, { span, newText }: TextEdit): void {
    this.dependents.add(line.step);
    if (newText !== textAt(line.text, span)) this.edits.push({ place: line.place, span, newText });
  }

  stop(line: Line, reason: string): void {
    this.stopped ??= `${line.name} ${reason}, so the fix stops there.`;
  }

  isEdited(side: Expression): boolean {
    return literalsOf(side).some((literal) => this.replacements.has(literal));
  }

  replaceMentions(line: Line, numbers: readonly Literal[]): void {
    for (let index = 0; index < numbers.length && !this.stopped; index++) {
      const literal = numbers[index] as Literal;
      if (this.replacements.has(literal) || isOrdinal(line, literal)) continue;
      const change = this.changes
        .get(literal.value.toFraction())
        ?.findLast((candidate) => mentionAt(line.text, numbers, index, candidate));
      const mention = change && mentionAt(line.text, numbers, index, change);
      if (!change || !mention) {
        this.noteUnchanged(line, literal);
        continue;
      }
      const written = printValue(valueOf(change.from));
      const isAmbiguous = mention.length === 1 && this.independent.has(literal.value.toFraction());
      if (isAmbiguous) {
        this.stop(line, `uses ${written}, which may be the wrong value or another ${written}`);
        return;
      }
      this.dependents.add(line.step);
      const replacements = replaceMention(line.text, mention, change);
      if (!replacements) {
        this.stop(line, `uses ${written} where the new value would not fit as written`);
        return;
      }
      for (const replacement of replacements) {
        this.replacements.set(replacement.literal, replacement.value);
        this.edit(line, replacement);
      }
      index += mention.length - 1;
    }
  }

  private noteUnchanged(line: Line, { value }: Literal): void {
    if (
      line.links.length === 0 &&
      line.sides.every(isPlainNumber) &&
      !this.independent.has(value.toFraction())
    ) {
      this.unexplained ??= `${line.name} gives ${printValue(value)} without its working, so the fix cannot tell whether it changes.`;
    }
  }
}

function isOrdinal({ text, sides }: Line, { span }: { readonly span: Span }): boolean {
  const before = text.slice(Math.max(0, span.start - 12), span.start);
  return (
    sides.length === 0 &&
    countsOff.test(before) &&
    (/\w ?$|#$/.test(before) || /^[.)]\s/.test(text.slice(span.end, span.end + 2)))
  );
}
