import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import { fileFailure } from '../../analysis/read';
import { RunReader, type RunOptions } from '../../analysis/runs/read-run';
import type { FieldMap } from '../../formats/field-map';
import type { Comparison, Pair, Unpaired } from '../../protocol/comparison';
import { changesOf } from './changes';
import { joinRuns, reasonsAgainst } from './join';
import { graded, pairOf } from './pair';

export interface CompareOptions extends RunOptions {
  /** Takes the place of `map` for the new run. */
  readonly newMap?: FieldMap;
}

const NOTHING_JOINED =
  'No trace shares an id or a problem with one of the other run, so nothing was compared.';

export async function compareFiles(
  analysis: Analysis,
  oldFiles: Files,
  newFiles: Files,
  options: CompareOptions,
): Promise<Comparison> {
  const reader = new RunReader(analysis, options);
  const runs = { old: await reader.readAll(oldFiles), new: await reader.readAll(newFiles, options.newMap) };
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
    lacking: [...new Map(lacking.map(({ problemKey, sample }) => [problemKey, sample.id])).values()],
    ...changesOf(gradedPairs),
    pairs: [...thatAre('worse'), ...thatAre('better'), ...thatAre('same')],
    unpaired,
    problems: reader.failures,
  };
}

/** Whether the whole interval says that accuracy fell, or without references, that proved errors or lost answers rose. */
export function isWorseBeyondNoise({ changes }: Pick<Comparison, 'changes'>): boolean {
  const { accuracy, provedError, noAnswer, cutOff } = changes;
  if (accuracy) return (accuracy.interval?.high ?? 0) < 0;
  return [provedError, noAnswer, cutOff].some((change) => (change?.interval?.low ?? 0) > 0);
}
