import { brief } from '../core/text/brief';
import { sourceSpan } from '../core/text/passage';
import { textAt } from '../core/text/span';
import { isWorkedOut, passagesOf } from '../core/trace/passages';
import type { StepReport } from '../protocol/report';
import type { Examined } from './examine';

/** A passage without full stops is one long sentence. */
const LONGEST_QUOTE = 600;

/** Gives what to add to each step's report. */
export function supportReporter({
  trace,
  evidence,
  rangeOf,
}: Examined): (step: number) => Pick<StepReport, 'support'> {
  const passages = evidence.support ? passagesOf(trace) : [];
  // A calculation is meant to go beyond its passages.
  const calculates = passages.length > 0 && isWorkedOut(trace.steps);
  return (step) => {
    const support = evidence.support?.get(step);
    if (!support) return {};
    const [found, passage] = [support.source, passages[support.source?.passage ?? -1]];
    const source =
      found && passage
        ? {
            passage: found.passage,
            text: brief(textAt(passage.text, found.span), LONGEST_QUOTE),
            range: rangeOf(sourceSpan(passage, found.span)),
          }
        : null;
    return { support: { source, unseen: calculates ? [] : support.unseen } };
  };
}
