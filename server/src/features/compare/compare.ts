import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import { fileFailure } from '../../analysis/read';
import { RunReader, type RunOptions } from '../../analysis/runs/read-run';
import type { RunTrace } from '../../analysis/runs/run-trace';
import type { FieldMap } from '../../formats/field-map';
import type { Comparison, Pair, Unpaired } from '../../protocol/comparison';
import { changesOf } from './changes';
import { joinRuns, reasonsAgainst } from './join';
import { graded, pairOf } from './pair';

export interface CompareOptions extends RunOptions {
  /** True by default: the old run is the baseline, and a list that hides a slip would hide its return too. */
  readonly showDismissed?: boolean;
  /** Takes the place of `map` for the new run. */
  readonly newMap?: FieldMap;
  /** Only the old run's traces with these digests count. */
  readonly only?: readonly string[];
  /** Only this trial of each task counts on each side. Both sides may be the same files. */
  readonly trials?: Readonly<Record<'old' | 'new', number>>;
}

const NOTHING_JOINED =
  'No trace shares an id or a problem with one of the other run, so nothing was compared.';

export async function compareFiles(
  analysis: Analysis,
  oldFiles: Files,
  newFiles: Files,
  options: CompareOptions,
): Promise<Comparison> {
  const reader = new RunReader(analysis, { ...options, showDismissed: options.showDismissed ?? true });
  const { trials, newMap } = options;
  const olds = await reader.readAll(oldFiles);
  const news = newFiles === oldFiles && !newMap ? olds : await reader.readAll(newFiles, newMap);
  const only = options.only && new Set(options.only);
  const chosen = only ? olds.filter(({ sample }) => only.has(sample.digest)) : olds;
  const runs = { old: ofTrial(chosen, trials?.old), new: ofTrial(news, trials?.new) };
  const { joined, left } = joinRuns(runs);
  if (joined.length === 0 && runs.old[0] && runs.new[0])
    reader.addFailure(fileFailure(runs.new[0].sample.file, NOTHING_JOINED));
  const gradedPairs = joined.map(graded);
  const pairAt = new Map(gradedPairs.map(pairOf).map(({ pair, shown }) => [shown, pair]));
  const inOrder = runs.new.flatMap((trace) => pairAt.get(trace) ?? []);
  const thatAre = (change: Pair['change']): Pair[] => inOrder.filter((pair) => pair.change === change);
  const unpaired = (['old', 'new'] as const).flatMap((run): Unpaired[] => {
    const reasonFor = reasonsAgainst(runs[run === 'old' ? 'new' : 'old']);
    return left[run].map((each) => ({ run, ...each.sample, problem: each.problem, reason: reasonFor(each) }));
  });
  const paired = new Set(joined.flatMap(({ old }) => old.map(({ problemKey }) => problemKey)));
  const lacking = left.old.filter(({ problemKey }) => !paired.has(problemKey));
  return {
    ...reader.header,
    critiques: reader.critiques,
    worse: thatAre('worse').map(({ id }) => id),
    better: thatAre('better').map(({ id }) => id),
    unmatched: [...new Set(unpaired.map(({ id }) => id))],
    lacking: [...new Map(lacking.map((each) => [each.problemKey, each.taskId ?? each.sample.id])).values()],
    ...changesOf(gradedPairs),
    pairs: [...thatAre('worse'), ...thatAre('better'), ...thatAre('same')],
    unpaired,
    problems: reader.failures,
  };
}

function ofTrial(traces: RunTrace[], trial: number | undefined): RunTrace[] {
  if (trial === undefined || traces.length === 0) return traces;
  const trials = [...new Set(traces.flatMap((each) => each.trial ?? []))].sort((a, b) => a - b);
  if (trials.includes(trial)) return traces.filter((each) => each.trial === trial);
  const held = trials.length > 0 ? `Its trials are ${trials.join(', ')}.` : 'It numbers no trials.';
  throw new Error(`The run has no trial ${trial}. ${held}`);
}

/** Whether the whole interval says that accuracy fell, or without references, that proved errors or lost answers rose. */
export function isWorseBeyondNoise({ changes }: Pick<Comparison, 'changes'>): boolean {
  const { accuracy, provedError, noAnswer, cutOff } = changes;
  if (accuracy) return (accuracy.interval?.high ?? 0) < 0;
  return [provedError, noAnswer, cutOff].some((change) => (change?.interval?.low ?? 0) > 0);
}
