import { clipped } from '../../core/text/brief';
import { examine } from '../../analysis/examine';
import { reportTrace } from '../../analysis/report';
import { causeOf, NO_KNOWN_CAUSE } from '../../analysis/runs/cause';
import { groupBy } from '../../core/text/group-by';
import type { TraceEvent } from '../../core/trace/trace';
import { faultText, UNEXPECTED } from '../../models/judges/prompt-change';
import { counted } from '../../protocol/figures';
import type { TraceReport } from '../../protocol/report';
import type { Graded } from './measure';
import { newStepIn } from './replay';

interface Fault {
  readonly title: string;
  readonly text: string;
}

const MOST_EXAMPLES = 4;
/** Of each end of a response in which no step is proved wrong. */
const SHOWN_END = 600;

/** The fault groups of some answers for the judge to read, the largest first. They hold no reference. */
export async function feedbackOn(answers: readonly Graded[], room: number): Promise<string[]> {
  const faults: Fault[] = [];
  const wrong = answers.filter(({ isRight }) => !isRight);
  for (const [job, alike] of groupBy(wrong, ({ of }) => of.job)) {
    const examined = await examine(
      alike.map((answer) => ({ ...answer.read, answer })),
      job,
    );
    for (const each of examined) faults.push(faultIn(reportTrace(each), each.answer));
  }
  const groups = [...groupBy(faults, ({ title }) => title)].sort(([, a], [, b]) => b.length - a.length);
  // Every group has its first example before any has its second.
  const shown = groups.map(([title, { length }]) => [
    `${title}: ${length} of ${counted(answers.length, 'answer')}`,
  ]);
  let left = room;
  for (let example = 0; example < MOST_EXAMPLES; example++)
    for (const [index, [, members]] of groups.entries()) {
      const text = members[example]?.text;
      if (text === undefined || (text.length > left && left < room)) continue;
      shown[index]?.push(clipped(text, left));
      left -= text.length;
    }
  return shown.map((parts) => parts.join('\n\n'));
}

function faultIn(report: TraceReport, { of, read }: Graded): Fault {
  if (of.replay) {
    const last = of.conversation.turns.at(-1);
    const saw =
      last?.calls?.map(({ name, result }) => `${name}: ${result ?? ''}`).join('\n') ?? last?.content;
    const { text } = newStepIn(read.turn, of.replay);
    const title =
      causeOf(report)?.kind === 'cut-off'
        ? 'Cut off'
        : `Goes wrong at ${report.steps.at(-1)?.call?.name ?? 'a reply'}`;
    return {
      title,
      text: faultText({ Problem: report.problem, 'Last saw': saw ?? null, Wrote: text, Fault: UNEXPECTED }),
    };
  }
  const cause = causeOf(report) ?? NO_KNOWN_CAUSE;
  const step = cause.rule === null ? undefined : report.steps[cause.step ?? -1];
  const isKnown = cause.kind !== 'unknown';
  const text = faultText({
    Problem: report.problem,
    Wrote: step?.text ?? null,
    Fault: isKnown ? cause.message : 'The final answer is not the right one.',
    Remedy: isKnown ? cause.directive : null,
  });
  return { title: cause.title, text: step ? text : `${text}\nWrote: ${endsOf(read.turn)}` };
}

function endsOf(turn: readonly TraceEvent[]): string {
  const characters = Array.from(turn.map(({ text }) => text.text).join('\n'));
  if (characters.length <= 2 * SHOWN_END) return characters.join('');
  return `${characters.slice(0, SHOWN_END).join('')} … ${characters.slice(-SHOWN_END).join('')}`;
}
