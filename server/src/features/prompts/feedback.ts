import { clipped } from '../../core/text/brief';
import { examine } from '../../analysis/examine';
import { reportTrace } from '../../analysis/report';
import { causeOf, NO_KNOWN_CAUSE } from '../../analysis/runs/cause';
import { groupBy } from '../../core/text/group-by';
import { callsOf } from '../../core/trace/calls';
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
/** In characters, of each end of a long text. */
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
  const cause = causeOf(report) ?? NO_KNOWN_CAUSE;
  const Problem = report.problem && endsOf(report.problem);
  if (of.replay) {
    // The cause may lie in the recorded history, and its words may give the expected call away.
    const last = of.conversation.turns.at(-1);
    const saw = last?.calls?.map(({ name, result = '' }) => `${name}: ${result}`).join('\n') ?? last?.content;
    const { text: Wrote } = newStepIn(read.turn, of.replay);
    const tool = callsOf({ events: read.turn })[0]?.call.name;
    const deed = tool === undefined ? 'Replies where it should call a tool' : `Calls ${tool} wrongly`;
    return {
      title: report.outcome === 'cut-off' ? 'Cut off' : deed,
      text: faultText({ Problem, 'Last saw': endsOf(saw ?? ''), Wrote, Fault: UNEXPECTED }, Infinity),
    };
  }
  const step = cause.rule === null ? undefined : report.steps[cause.step ?? -1];
  const Wrote = endsOf(step?.text ?? read.turn.map(({ text }) => text.text).join('\n'));
  const why =
    cause.kind === 'unknown'
      ? { Fault: 'The final answer is not the right one.', Remedy: null }
      : { Fault: cause.message, Remedy: cause.directive };
  return { title: cause.title, text: faultText({ Problem, Wrote, ...why }, Infinity) };
}

/** A long problem asks at its end, and a long response answers there. */
function endsOf(text: string): string {
  const characters = Array.from(text);
  if (characters.length <= 2 * SHOWN_END) return text;
  return `${characters.slice(0, SHOWN_END).join('')} … ${characters.slice(-SHOWN_END).join('')}`;
}
