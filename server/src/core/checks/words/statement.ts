import { textAt, type Span, type TextEdit } from '../../text/span';
import { placeOrder } from '../../trace/edits';
import type { Finding, Place } from '../../trace/finding';
import type { Check, Rule, Signal } from '../report/check';
import { fixOf } from '../report/fix';
import { stepsWith, textOf, type Cue, type Subject } from '../subject/subject';

/** Something said in words that a rule could verify. */
export interface Statement {
  readonly span: Span;
  /** Null if it is true. */
  readonly fault: Fault | null;
}

export interface Fault {
  readonly message: string;
  readonly correction: TextEdit | null;
}

export interface PlacedStatement extends Statement {
  readonly place: Place;
}

/** Its results are kept by the text and the reader, so declare it once, in its module. */
export type StatementReader = (text: string) => readonly Statement[];

export interface StatementRule extends Rule {
  /** What to change in the prompt so that the slip does not come back. */
  readonly advice: string;
  /** Each step copies a state from the one before, so all that follows the first fault is its consequence. */
  readonly isCumulative?: boolean;
  readonly cue: Cue;
  /** Null where the rule does not apply to the trace. */
  readerFor(subject: Subject): StatementReader | null;
  /** What the final answer states, even as a bare word or number. */
  answerStatement?(subject: Subject): PlacedStatement | null;
}

const LONGEST_QUOTE = 60;

export function statementCheck(rule: StatementRule): Check {
  const stepsOf = stepsWith(rule.cue);
  return {
    rule,
    run(subject) {
      const findings: Finding[] = [];
      const signals: Signal[] = [];
      for (const { place, span, fault } of statementsIn(subject, rule, stepsOf)) {
        const step = place === 'answer' ? subject.steps.length - 1 : place;
        if (!fault) {
          signals.push({
            name: 'statement-holds',
            step,
            span,
            detail: `Checked and true: ${shortened(textAt(textOf(subject, place), span))}`,
          });
        } else {
          findings.push(findingOf(rule, place, span, fault));
          if (rule.isCumulative) break;
        }
      }
      return { findings, signals };
    },
  };
}

function statementsIn(
  subject: Subject,
  rule: StatementRule,
  stepsOf: (subject: Subject) => readonly number[],
): PlacedStatement[] {
  const read = rule.readerFor(subject);
  if (!read) return [];
  const places: Place[] = [...stepsOf(subject)];
  if (subject.answer && rule.cue.test(subject.answer.text)) places.push('answer');
  const statements = places.flatMap((place) =>
    subject.memo.derive(read, textOf(subject, place)).map(({ span, fault }) => ({ place, span, fault })),
  );
  const answered = rule.answerStatement?.(subject);
  if (!answered || statements.some(({ place, fault }) => place === answered.place && fault))
    return statements;
  return [...statements, answered].sort((a, b) => placeOrder(a.place) - placeOrder(b.place));
}

function findingOf(
  { id, severity, advice }: StatementRule,
  place: Place,
  span: Span,
  { message, correction }: Fault,
): Finding {
  const fix = correction && fixOf(`Use ${shortened(correction.newText)}`, [{ place, ...correction }]);
  return {
    rule: id,
    severity,
    place,
    span,
    message,
    directive: fix ? `${fix.title}. ${advice}` : advice,
    fix,
  };
}

function shortened(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
