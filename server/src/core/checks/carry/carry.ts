import Fraction from 'fraction.js';
import { evaluate, type Scope } from '../../maths/compute/evaluate';
import { partialResultsOf } from '../../maths/compute/partials';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { sameValue, toReal, type Value } from '../../maths/compute/value';
import {
  isConstant,
  isPlainNumber,
  literalsOf,
  variablesOf,
  type Expression,
  type Literal,
} from '../../maths/expression';
import { inScaleOf, restate, rewriteLiteral } from '../../maths/write/rewrite';
import { solveLinear } from '../../maths/solve/linear';
import { contains, textAt, type TextEdit } from '../../text/span';
import type { Subject } from '../subject/subject';
import { changeOf } from './changes';
import { Ledger } from './ledger';
import { editsToNotes } from './notes';
import { outcomeOf, type Carried, type Slip } from './outcome';
import { scriptOf, type Line } from './script';
import type { Link } from '../subject/links';

/** Whether a later calculation is wrong by a slip that would be safe to correct. */
type IsPlainSlip = (link: Link) => boolean;

const LARGEST_ROUNDING = 0.2;

/** Recomputes what derives from a slip. */
export function carry(subject: Subject, slip: Slip, isPlainSlip: IsPlainSlip): Carried {
  return new Carrier(subject, slip, isPlainSlip).run();
}

/** Walks the lines in order, and works each equation out again from what has changed. */
class Carrier {
  private readonly ledger: Ledger;
  private readonly variablesBefore = new Map<string, Value>();
  private readonly variablesAfter = new Map<string, Value>();
  private readonly before: Scope = { variables: this.variablesBefore };
  private readonly after: Scope;

  constructor(
    private readonly subject: Subject,
    private readonly slip: Slip,
    private readonly isPlainSlip: IsPlainSlip,
  ) {
    this.ledger = new Ledger(subject);
    this.after = { variables: this.variablesAfter, replacements: this.ledger.replacements };
  }

  run(): Carried {
    const script = scriptOf(this.subject);
    const slipEnd = Math.max(...this.slip.edits.map((edit) => edit.span.end));
    const later: Line[] = [];
    for (const line of script) {
      const holdsSlip =
        line.step === this.slip.step && this.slip.edits.some((edit) => contains(line.span, edit.span));
      const isEarlier =
        line.step < this.slip.step || (line.step === this.slip.step && line.span.start < slipEnd);
      if (!holdsSlip && !isEarlier) later.push(line);
      if (this.ledger.stop) continue;
      if (holdsSlip) this.take(line, () => this.takeSlip(line));
      else if (isEarlier) this.ledger.remember(line);
      else this.take(line, () => this.follow(line));
    }
    return outcomeOf(this.subject, this.ledger, this.slip, later);
  }

  /** A line is worked out again whole or not at all, since half of it would be a new slip. */
  private take(line: Line, rework: () => void): void {
    const editCount = this.ledger.edits.length;
    rework();
    if (this.ledger.stop) this.ledger.edits.length = editCount;
    else if (line.text.includes('<<')) this.mendNotes(line);
  }

  private mendNotes(line: Line): void {
    const made = this.ledger.edits;
    const edits = [
      ...(line.step === this.slip.step ? this.slip.edits : []),
      ...made.slice(made.findLastIndex(({ place }) => place !== line.place) + 1),
    ];
    this.ledger.edits.push(...editsToNotes(line, edits));
  }

  private takeSlip(line: Line): void {
    for (const edit of this.slip.edits.filter(({ span }) => contains(line.span, span))) {
      const change = changeOf(line.text, edit);
      if (!change) {
        const reason = 'is corrected in a way that later steps cannot simply take over';
        for (const { span, value } of line.numbers.filter((literal) => contains(edit.span, literal.span)))
          this.ledger.unexplained.push({ line, span, reason, value: { parts: [value], isNegative: false } });
        this.ledger.halt(line, reason);
        return;
      }
      if (this.ledger.isIndependent(change.from))
        this.ledger.doubt(
          { line, span: edit.span },
          'has a value that also stands earlier, and may be meant',
        );
      this.ledger.record(line, edit, change);
    }
    const operands = line.numbers.filter(
      (literal) => literal.span.end <= (this.slip.edits[0]?.span.start ?? 0),
    );
    this.ledger.remember({ ...line, numbers: operands });
    for (const link of line.links) {
      if (this.slip.edits.some((edit) => contains(link.right.span, edit.span))) this.solveFor(link, line);
      else if (
        link.right.span.start > (this.slip.edits[0]?.span.start ?? 0) &&
        !this.ledger.stop &&
        !this.mendsLink(link)
      )
        this.followLink(link, line);
    }
    // "x = 6 * 14 = 86" also gives x a value.
    this.bindName(line);
  }

  /** A miscopied operand, once mended, leaves its result as it was. */
  private mendsLink(link: Link): boolean {
    return this.ledger.isEdited(link.left) && holds(link, this.after) === true;
  }

  private follow(line: Line): void {
    const derived = line.links.map((link) => link.right);
    this.ledger.replaceMentions(
      line,
      line.numbers.filter((literal) => !derived.some((side) => contains(side.span, literal.span))),
    );
    for (const link of line.links) if (!this.ledger.stop) this.followLink(link, line);
    this.bindName(line);
  }

  private followLink(link: Link, line: Line): void {
    const { left, right, relation } = link;
    const isEquality = relation === '=' || relation === '≈';
    const held = isEquality ? holds(link, this.before) : null;
    if (held === true) {
      if (this.hasChanged(left)) this.derive(link, line);
      else this.ledger.remember({ ...line, numbers: literalsOf(right) });
      return;
    }
    // Two slips can cancel, and then the second result is right as it stands.
    if (held === false && this.hasChanged(left) && holds(link, this.after)) {
      this.ledger.remember({ ...line, numbers: literalsOf(right) });
      return;
    }
    if (held === false && (this.hasChanged(left) ? this.isPlainSlip(link) : this.repeatsSlip(link))) {
      this.derive(link, line);
      return;
    }
    // Whatever is wrong with it, its result is no use of the slip.
    if (held === false && !this.hasChanged(left) && isConstant(left)) {
      this.ledger.remember({ ...line, numbers: literalsOf(right) });
      return;
    }
    this.ledger.replaceMentions(line, literalsOf(right));
    if (this.ledger.stop || !(this.ledger.isEdited(left) || this.ledger.isEdited(right))) return;
    if (held === false) this.ledger.halt(line, 'does not add up as it stands');
    else if (!isEquality)
      this.ledger.halt(line, 'compares the changed value, and its conclusion may change too');
    else this.solveFor(link, line);
  }

  /** A reply or a recap makes the same slip again. */
  private repeatsSlip({ left, right }: Link): boolean {
    const [value, result] = [evaluate(left), evaluate(right)];
    return value instanceof Fraction && result instanceof Fraction && this.ledger.hasChange(result, value);
  }

  /** Rewrites the right side of a link that held, so that it follows from the changed left side. */
  private derive(link: Link, line: Line): void {
    const { left, right } = link;
    const value = evaluate(left, this.after);
    if (isPlainNumber(right) && !holdsAsUsuallyRead(link, this.before) && holds(link, this.before))
      this.ledger.doubt(
        { line, span: right.span },
        'holds only under another reading, such as in another unit',
      );
    const edits =
      value === null
        ? []
        : isPlainNumber(right)
          ? [restate(right, line.text, inScaleOf(right, value, evaluate(left, this.before) ?? value))]
          : this.rework(link, line);
    for (const edit of edits) {
      const change = edit && changeOf(line.text, edit);
      if (
        !edit ||
        !change ||
        edit.newText === textAt(line.text, edit.span) ||
        (this.ledger.isEdited(right) && isPlainNumber(right))
      )
        continue;
      this.ledger.record(line, edit, change);
      this.ledger.edit(line, edit);
    }
    if (!isPlainNumber(right))
      this.ledger.replaceMentions(
        line,
        literalsOf(right).filter(
          (literal) =>
            !this.ledger.replacements.has(literal) && !keeps(left, literal, this.ledger.replacements),
        ),
      );
    if (!this.ledger.stop && holds(link, this.after) !== true)
      this.ledger.halt(line, 'cannot be recomputed from the new value');
  }

  /** In "86 - 9 + 2 = 77 + 2", each new number on the right is a partial result of the left. */
  private rework({ left, right }: Link, line: Line): (TextEdit | null)[] {
    const partials = partialResultsOf(left).map((part) => ({
      from: evaluate(part, this.before),
      to: evaluate(part, this.after),
    }));
    return literalsOf(right)
      .filter((literal) => !keeps(left, literal, this.ledger.replacements))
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
    const [from, to] = [{}, { replacements: this.ledger.replacements }].map((scope) =>
      unknown && others.length === 0 ? solveLinear(left, right, unknown, scope) : null,
    );
    if (!unknown || !from || !to) {
      this.ledger.halt(line, 'puts the changed value in an equation that would have to be solved again');
      return;
    }
    this.variablesBefore.set(unknown, from);
    this.variablesAfter.set(unknown, to);
  }

  private bindName({ sides }: Line): void {
    const [name] = sides;
    const last = sides.at(-1);
    if (name?.kind !== 'variable' || !last || !isConstant(last) || !this.ledger.isEdited(last)) return;
    const [from, to] = [evaluate(last), evaluate(last, this.after)];
    if (from === null || to === null) return;
    this.variablesBefore.set(name.name, from);
    this.variablesAfter.set(name.name, to);
  }

  private hasChanged(side: Expression): boolean {
    if (this.ledger.isEdited(side)) return true;
    const [from, to] = [evaluate(side, this.before), evaluate(side, this.after)];
    return from === null || to === null || !sameValue(from, to);
  }
}

function holds({ left, right, relation }: Link, scope: Scope): boolean | null {
  const isEqual = areEqual(left, right, scope);
  return isEqual === false ? agreeWhenRounded(left, right, relation === '≈', scope) : isEqual;
}

function holdsAsUsuallyRead({ left, right }: Link, scope: Scope): boolean {
  const [value, result] = [evaluate(left, scope), toReal(evaluate(right, scope))];
  const gap = value === null ? NaN : Math.abs(toReal(inScaleOf(right, value)) - result);
  return gap <= LARGEST_ROUNDING * Math.abs(result);
}

/** Whether a number on the right is only copied from an unchanged one on the left. */
function keeps(left: Expression, literal: Literal, replaced: ReadonlyMap<Expression, Value>): boolean {
  return literalsOf(left).some((other) => !replaced.has(other) && other.value.equals(literal.value));
}
