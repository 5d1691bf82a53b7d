import { textAt, type Span, type TextEdit } from '../../text/span';
import type { Finding, Place } from '../../trace/finding';
import type { Check, Rule, Signal } from '../check';
import { fixOf } from '../fix';
import type { Subject } from '../subject';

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

/** Called on each step in order and then on the closing answer, so it may keep state. */
export type StatementReader = (text: string, place: Place) => readonly Statement[];

export interface StatementRule extends Rule {
  /** What to change in the prompt so that the slip does not come back. */
  readonly advice: string;
  /** Each step copies a state from the one before, so all that follows the first fault is its consequence. */
  readonly isCumulative?: boolean;
  /** Null where the rule does not apply to the trace. */
  readerFor(subject: Subject): StatementReader | null;
}

const LONGEST_QUOTE = 60;

export function statementCheck(rule: StatementRule): Check {
  return {
    rule,
    run(subject) {
      const findings: Finding[] = [];
      const signals: Signal[] = [];
      for (const { place, text, span, fault } of statementsIn(subject, rule.readerFor(subject))) {
        const step = place === 'answer' ? subject.steps.length - 1 : place;
        if (!fault) {
          signals.push({
            name: 'statement-holds',
            step,
            span,
            detail: `Checked and true: ${shortened(textAt(text, span))}`,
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

function* statementsIn(
  subject: Subject,
  read: StatementReader | null,
): Generator<Statement & { place: Place; text: string }> {
  if (!read) return;
  const places: [Place, string][] = subject.steps.map(({ text }, index) => [index, text]);
  if (subject.answer) places.push(['answer', subject.answer.text]);
  for (const [place, text] of places) {
    for (const statement of read(text, place)) yield { place, text, ...statement };
  }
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
