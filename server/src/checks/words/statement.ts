import type { Span, TextEdit } from '../../text/span';
import { textAt } from '../../text/span';
import type { Finding, Place } from '../../trace/finding';
import type { Check, Rule, Signal } from '../check';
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
  /** Set where the fault is likely but not proved. It then gives only a signal. */
  readonly isDoubt?: boolean;
}

/** Called on each step in order and then on the closing answer, so it may keep state. */
export type StatementReader = (text: string, place: Place) => readonly Statement[];

export interface StatementRule extends Rule {
  /** What to change in the prompt so that the slip does not come back. */
  readonly advice: string;
  /** Null where the rule does not apply to the trace. */
  readerFor(subject: Subject): StatementReader | null;
}

export function statementCheck(rule: StatementRule): Check {
  return {
    rule,
    run(subject) {
      const findings: Finding[] = [];
      const signals: Signal[] = [];
      const read = rule.readerFor(subject);
      if (!read) return { findings, signals };
      const places: [Place, string][] = subject.steps.map(({ text }, index) => [index, text]);
      if (subject.answer) places.push(['answer', subject.answer.text]);
      for (const [place, text] of places) {
        for (const { span, fault } of read(text, place)) {
          const step = place === 'answer' ? subject.steps.length - 1 : place;
          if (!fault) signals.push({ name: 'statement-holds', step, span, detail: textAt(text, span) });
          else if (fault.isDoubt) signals.push({ name: `${rule.id}-doubt`, step, span, detail: fault.message });
          else findings.push({ rule: rule.id, severity: 'error', place, span, message: fault.message, directive: rule.advice, fix: null });
        }
      }
      return { findings, signals };
    },
  };
}
