import { mean } from '../../core/statistics/statistics';
import type { Change, Comparison } from '../../protocol/comparison';
import type { Interval, Sample } from '../../protocol/runs';
import { groupBy } from '../../core/text/group-by';
import { meanInterval, scoreChangeInterval, shareChangeInterval } from '../../core/statistics/intervals';
import { compareText, type RunTrace } from '../../analysis/runs/run-trace';
import { faultChanges } from './fault-changes';
import type { Graded } from './pair';

/** Null where the trace has no such figure. */
type Measure = (trace: RunTrace, pair: Graded) => number | null;

export function changesOf(pairs: readonly Graded[]): Pick<Comparison, 'changes' | 'errorKinds' | 'faults'> {
  // The samples of one problem rise and fall together, so the problem is the unit of evidence.
  const problems = [...groupBy(pairs, (pair) => pair.new[0]?.problemKey).values()];
  const shareThat = (holds: (sample: Sample) => boolean): Change | null =>
    changeIn(problems, ({ sample }) => Number(holds(sample)), shareChangeInterval);
  const meanOf = (figure: (sample: Sample) => number | null): Change | null =>
    changeIn(problems, ({ sample }) => figure(sample), meanInterval);
  const rules = new Set(
    pairs.flatMap((pair) => [...pair.old, ...pair.new].flatMap(({ sample }) => sample.rules)),
  );
  // Where only proofs give scores, as in agents' runs, all are 0 whatever has changed.
  const isScored = pairs.some((pair) => [...pair.old, ...pair.new].some(({ sample }) => sample.score));
  return {
    changes: {
      accuracy: changeIn(
        problems,
        (trace, { right }) => right && Number(right.has(trace)),
        shareChangeInterval,
      ),
      score: isScored ? changeIn(problems, ({ sample }) => sample.score, scoreChangeInterval) : null,
      provedError: shareThat(({ severity }) => severity === 'error'),
      cutOff: shareThat(({ outcome }) => outcome === 'cut-off'),
      noAnswer: shareThat(({ outcome }) => outcome === 'no-answer'),
      steps: meanOf(({ stepCount }) => stepCount),
      characters: meanOf(({ characters }) => characters),
    },
    errorKinds: [...rules]
      .flatMap((rule) => {
        const change = shareThat((sample) => sample.rules.includes(rule));
        return change ? { rule, ...change } : [];
      })
      .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference) || compareText(a.rule, b.rule)),
    faults: faultChanges(problems),
  };
}

function changeIn(
  problems: readonly (readonly Graded[])[],
  measure: Measure,
  intervalOf: (differences: readonly number[]) => Interval | null,
): Change | null {
  const means = problems.flatMap((pairs) => {
    const [before = null, after = null] = (['old', 'new'] as const).map((run) =>
      mean(pairs.flatMap((pair) => pair[run].flatMap((trace) => measure(trace, pair) ?? []))),
    );
    return before === null || after === null ? [] : { before, after };
  });
  const [before, after] = [mean(means.map((each) => each.before)), mean(means.map((each) => each.after))];
  if (before === null || after === null) return null;
  const interval = intervalOf(means.map((each) => each.after - each.before));
  return { old: before, new: after, difference: after - before, interval, problemCount: means.length };
}
