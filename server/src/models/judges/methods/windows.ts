import { clipped } from '../../../core/text/brief';
import { countWhile } from '../../../core/text/sorted';
import { sentenceSteps } from '../../../core/trace/passages';
import type { Reasoning } from '../../../core/trace/trace';
import { isRun } from '../../../core/trace/turns';
import { materialLengths, traceMaterial } from '../prompts/material';
import { tagged } from '../prompts/tags';
import { paragraphs } from '../replies/thinking';
import { longestMaterial } from './history';
import type { Hindsight, Method } from './method';
import { named, verdictQuestion } from './verdict-question';
import { IN_ORDER } from './whole';

/** In characters. In a small context, a window takes a third of the steps' room. */
const LONGEST_WINDOW = 12_000;
const WINDOW_SHARE = 1 / 3;
/** For the line that says which steps are left out. */
const GAP_LENGTH = 100;
const LONGEST_REASON = 300;

const IN_HINDSIGHT =
  'Decide only whether the fault lasts. The verdict is neutral if a later step shown here corrects it, or gives up that line of work so that nothing rests on it; name that step in the reason. Otherwise it stays incorrect, as does an action or a broken rule that cannot be taken back.';

/** Runs of up to `size` steps, each judged after as many of the steps before it as fit. */
export function windows(reasoning: Reasoning, wholeRoom: number, size: number): Method {
  // With room for the window and for one stride, no step has less before it than `stepwise` would show.
  const room = Math.min(wholeRoom, longestMaterial(reasoning) + 2 * LONGEST_WINDOW);
  const { setting, steps: lengths } = materialLengths(reasoning, room);
  const free = Math.max(1, room - setting - GAP_LENGTH);
  const windowRoom = Math.min(LONGEST_WINDOW, free * WINDOW_SHARE);
  const historyRoom = free - windowRoom;
  let end = 0;
  const starts = lengths.map((length) => (end += length) - length);
  // The steps shown start at fixed strides, so that neighbouring prompts begin alike and a server can cache them.
  const historyOf = (step: number): number => {
    const earliest = Math.ceil(((starts[step] ?? 0) - historyRoom) / windowRoom) * windowRoom;
    return countWhile(starts, (start) => start < earliest);
  };
  const hindsight: Hindsight = {
    pagesAfter: (step) => runsOf(lengths, step + 1, historyRoom, Infinity),
    question(inquiry, page, reasons) {
      const { steps } = inquiry;
      const shown = [...new Set([...steps, ...page])].sort((a, b) => a - b);
      const faults = steps.map(
        (step, at) => `Step ${step + 1}: ${clipped(reasons[at] ?? '', LONGEST_REASON)}`,
      );
      const material = paragraphs(
        traceMaterial(reasoning, { room, steps: shown, from: shown[0] }),
        `A first look found these faults. Of what follows them, you now see ${named(page)}.\n${tagged('notes', faults.join('\n'))}`,
      );
      return verdictQuestion(inquiry, { material, approach: IN_HINDSIGHT });
    },
  };
  // Each sentence of an answer from documents stands or falls alone, so no error ends the judging.
  const areIndependent = !isRun(reasoning) && sentenceSteps(reasoning).length > 0;
  return {
    groups: () => runsOf(lengths, 0, windowRoom, size),
    question(inquiry) {
      const { steps } = inquiry;
      const material = traceMaterial(reasoning, { room, steps, from: historyOf(steps[0] ?? 0) });
      return verdictQuestion(inquiry, { material, approach: IN_ORDER });
    },
    ...(!areIndependent && { hindsight }),
  };
}

/** The steps from `first` on, in runs within both limits. A step that is longer than a run stands alone. */
function runsOf(lengths: readonly number[], first: number, longest: number, most: number): number[][] {
  const runs: number[][] = [];
  let length = 0;
  for (let step = first; step < lengths.length; step++) {
    const [run, own] = [runs.at(-1), lengths[step] ?? 0];
    const isJoined = run !== undefined && run.length < most && length + own <= longest;
    if (isJoined) run.push(step);
    else runs.push([step]);
    length = own + (isJoined ? length : 0);
  }
  return runs;
}
