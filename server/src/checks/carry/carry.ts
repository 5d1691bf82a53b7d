import Fraction from 'fraction.js';
import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { partialResultsOf } from '../../maths/compute/partials';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { sameValue, type Value } from '../../maths/compute/value';
import {
  isConstant,
  isPlainNumber,
  literalsOf,
  variablesOf,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { printValue } from '../../maths/print';
import { restate, rewriteLiteral } from '../../maths/rewrite';
import { solveLinear } from '../../maths/solve/linear';
import { contains, textAt, type Span, type TextEdit } from '../../text/span';
import type { TraceEdit } from '../../trace/finding';
import type { Subject } from '../subject';
import { changeOf, mentionAt, replaceMention, valueOf, type Change } from './changes';
import { editsToNotes } from './notes';
import { scriptOf, type Line } from './script';
import type { Link } from '../links';

export interface Carried {
  readonly edits: readonly TraceEdit[];
  /** The later steps that use the wrong value, or one derived from it. */
  readonly dependents: readonly number[];
  /** Why it did not reach the end, as a sentence. */
  readonly stopped: string | null;
}

/** Recomputes what derives from a slip, given the edits that correct the slip in its own step. */
export function carry(subject: Subject, step: number, slip: readonly TextEdit[]): Carried {
  return new Carrier(subject, step, slip).run();
}

/** "Step 3" and "week 12" count things off; they are not values. */
const countsOff = /(?:\b(?:step|case|part|equation|option|trial|week|day|month|year|round)s?|#|^|\n) ?$/i;

class Carrier {
  private readonly edits: TraceEdit[] = [];
  private readonly dependents = new Set<number>();
  /** By the first number that they replace. One that changes twice takes its newer value. */
  private readonly changes = new Map<string, Change[]>();
  /** Numbers with a source that the slip does not touch. A changed number that is also one of these is ambiguous. */
  private readonly independent = new Set<string>();
  private readonly replacements = new Map<Expression, Value>();
  private readonly variablesBefore = new Map<string, Value>();
  private readonly variablesAfter = new Map<string, Value>();
  private readonly before: Scope = { variables: this.variablesBefore };
  private readonly after: Scope = { variables: this.variablesAfter, replacements: this.replacements };
  private stopped: string | null = null;
  /** Set by a result without working, which may or may not derive from the slip. */
  private unexplained: string | null = null;

  constructor(
    private readonly subject: Subject,
    private readonly slipStep: number,
    private readonly slip: readonly TextEdit[],
  ) {}

  run(): Carried {
    const script = scriptOf(this.subject);
    const slipEnd = Math.max(...this.slip.map((edit) => edit.span.end));
    for (const { value } of this.subject.problemMaths.numbers) this.independent.add(value.toFraction());
    for (const line of script) {
      const holdsSlip =
        line.step === this.slipStep && this.slip.some((edit) => contains(line.span, edit.span));
      if (holdsSlip) this.takeSlip(line);
      else if (line.step < this.slipStep || (line.step === this.slipStep && line.span.start < slipEnd))
        this.remember(line);
      else this.follow(line);
      if (line.text.includes('<<')) this.mendNotes(line);
      if (this.stopped) break;
    }
    const last = script.at(-1);
    const reachesEnd = this.edits.some(
      ({ place, span }) => place === last?.place && contains(last.span, span),
    );
    return {
      edits: this.edits,
      dependents: [...this.dependents].filter(
        (step) => step > this.slipStep && step < this.subject.steps.length,
      ),
      stopped: this.stopped ?? (reachesEnd ? null : this.unexplained),
    };
  }

  private mendNotes(line: Line): void {
    const edits = [
      ...(line.step === this.slipStep ? this.slip : []),
      ...this.edits.filter(({ place }) => place === line.place),
    ];
    this.edits.push(...editsToNotes(line, edits));
  }

  private remember(line: Line): void {
    for (const literal of line.numbers)
      if (!isOrdinal(line, literal)) this.independent.add(literal.value.toFraction());
  }

  private takeSlip(line: Line): void {
    for (const edit of this.slip.filter(({ span }) => contains(line.span, span))) {
      const change = changeOf(line.text, edit);
      if (!change) {
        this.stop(line, 'is corrected in a way that later steps cannot simply take over');
        return;
      }
      this.record(line, edit, change);
    }
    const operands = line.numbers.filter((literal) => literal.span.end <= (this.slip[0]?.span.start ?? 0));
    this.remember({ ...line, numbers: operands });
    for (const link of line.links) {
      if (this.slip.some((edit) => contains(link.right.span, edit.span))) this.solveFor(link, line);
      else if (
        link.right.span.start > (this.slip[0]?.span.start ?? 0) &&
        !this.stopped &&
        !this.mendsLink(link)
      )
        this.followLink(link, line);
    }
    // "x = 6 * 14 = 86" also gives x a value.
    this.bindName(line);
  }

  /** A miscopied operand, once mended, leaves its result as it was. */
  private mendsLink(link: Link): boolean {
    return this.isEdited(link.left) && holds(link, this.after) === true;
  }

  private follow(line: Line): void {
    const derived = line.links.map((link) => link.right);
    this.replaceMentions(
      line,
      line.numbers.filter((literal) => !derived.some((side) => contains(side.span, literal.span))),
    );
    for (const link of line.links) if (!this.stopped) this.followLink(link, line);
    this.bindName(line);
  }

  private followLink(link: Link, line: Line): void {
    const { left, right, relation } = link;
    const isEquality = relation === '=' || relation === '≈';
    const held = isEquality ? holds(link, this.before) : null;
    if (held === true) {
      if (this.hasChanged(left)) this.derive(link, line);
      else this.remember({ ...line, numbers: literalsOf(right) });
      return;
    }
    // Two slips can cancel, and then the second result is right as it stands.
    if (held === false && this.hasChanged(left) && holds(link, this.after)) {
      this.remember({ ...line, numbers: literalsOf(right) });
      return;
    }
    this.replaceMentions(line, literalsOf(right));
    if (this.stopped || !(this.isEdited(left) || this.isEdited(right))) return;
    if (held === false) this.stop(line, 'does not add up as it stands');
    else if (!isEquality) this.stop(line, 'compares the changed value, and its conclusion may change too');
    else this.solveFor(link, line);
  }

  /** Rewrites the right side of a link that held, so that it follows from the changed left side. */
  private derive(link: Link, line: Line): void {
    const { left, right } = link;
    const value = evaluate(left, this.after);
    const edits =
      value === null
        ? []
        : isPlainNumber(right)
          ? [restate(right, line.text, value)]
          : this.rework(link, line);
    for (const edit of edits) {
      const change = edit && changeOf(line.text, edit);
      if (
        !edit ||
        !change ||
        edit.newText === textAt(line.text, edit.span) ||
        (this.isEdited(right) && isPlainNumber(right))
      )
        continue;
      this.record(line, edit, change);
      this.edit(line, edit);
    }
    if (!isPlainNumber(right))
      this.replaceMentions(
        line,
        literalsOf(right).filter(
          (literal) => !this.replacements.has(literal) && !keeps(left, literal, this.replacements),
        ),
      );
    if (!this.stopped && holds(link, this.after) !== true)
      this.stop(line, 'cannot be recomputed from the new value');
  }

  /** In "86 - 9 + 2 = 77 + 2", each new number on the right is a partial result of the left. */
  private rework({ left, right }: Link, line: Line): (TextEdit | null)[] {
    const partials = partialResultsOf(left).map((part) => ({
      from: evaluate(part, this.before),
      to: evaluate(part, this.after),
    }));
    return literalsOf(right)
      .filter((literal) => !keeps(left, literal, this.replacements))
      .map((literal) => {
        const partial = partials.find(
          ({ from }) => from instanceof Fraction && from.abs().equals(literal.value),
        );
        return partial?.to instanceof Fraction ? rewriteLiteral(literal, line.text, partial.to.abs()) : null;
      });
  }

  /** An edited equation in one unknown gives that unknown another value. */
  private solveFor({ left, right, claim }: Link, line: Line): void {
    if (isConstant(left) && isConstant(right)) return;
    // A name that cannot be evaluated, such as `f(3)`, only labels the value.
    if (left === claim.sides[0] && isConstant(right) && left.kind === 'call') return;
    if (left === claim.sides[0] && left.kind === 'variable' && claim.sides.some(isConstant)) return;
    const [unknown, ...others] = new Set([...variablesOf(left), ...variablesOf(right)]);
    const [from, to] = [{}, { replacements: this.replacements }].map((scope) =>
      unknown && others.length === 0 ? solveLinear(left, right, unknown, scope) : null,
    );
    if (!unknown || !from || !to) {
      this.stop(line, 'puts the changed value in an equation that would have to be solved again');
      return;
    }
    this.variablesBefore.set(unknown, from);
    this.variablesAfter.set(unknown, to);
  }

  private bindName({ sides }: Line): void {
    const [name] = sides;
    const last = sides.at(-1);
    if (name?.kind !== 'variable' || !last || !isConstant(last) || !this.isEdited(last)) return;
    const [from, to] = [evaluate(last), evaluate(last, this.after)];
    if (from === null || to === null) return;
    this.variablesBefore.set(name.name, from);
    this.variablesAfter.set(name.name, to);
  }

  private replaceMentions(line: Line, numbers: readonly Literal[]): void {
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

  /** Notes an edit to a result: later mentions follow it, and the side that it is in takes its value. */
  private record(line: Line, edit: TextEdit, change: Change): void {
    const key = change.from.parts[0]?.toFraction() ?? '';
    this.changes.set(key, [...(this.changes.get(key) ?? []), change]);
    const literals = line.numbers.filter((literal) => contains(edit.span, literal.span));
    const sign = change.from.isNegative === change.to.isNegative ? 1 : -1;
    literals.forEach((literal, at) =>
      this.replacements.set(literal, at === 0 ? valueOf(change.to).mul(sign) : new Fraction(1)),
    );
  }

  private edit(line: Line, { span, newText }: TextEdit): void {
    this.dependents.add(line.step);
    if (newText !== textAt(line.text, span)) this.edits.push({ place: line.place, span, newText });
  }

  private stop(line: Line, reason: string): void {
    this.stopped ??= `${line.name} ${reason}, so the fix stops there.`;
  }

  private isEdited(side: Expression): boolean {
    return literalsOf(side).some((literal) => this.replacements.has(literal));
  }

  private hasChanged(side: Expression): boolean {
    if (this.isEdited(side)) return true;
    const [from, to] = [evaluate(side, this.before), evaluate(side, this.after)];
    return from === null || to === null || !sameValue(from, to);
  }
}

function holds({ left, right, relation }: Link, scope: Scope): boolean | null {
  const isEqual = areEqual(left, right, scope);
  return isEqual === false ? agreeWhenRounded(left, right, relation === '≈', scope) : isEqual;
}

/** Whether a number on the right is only copied from an unchanged one on the left. */
function keeps(left: Expression, literal: Literal, replaced: ReadonlyMap<Expression, Value>): boolean {
  return literalsOf(left).some((other) => !replaced.has(other) && other.value.equals(literal.value));
}

function isOrdinal({ text, sides }: Line, { span }: { readonly span: Span }): boolean {
  const before = text.slice(Math.max(0, span.start - 12), span.start);
  return (
    sides.length === 0 &&
    countsOff.test(before) &&
    (/\w ?$|#$/.test(before) || /^[.)]\s/.test(text.slice(span.end, span.end + 2)))
  );
}
