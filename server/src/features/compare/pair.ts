import { compareAnswers } from '../../core/maths/answers/compare';
import { agrees } from '../../core/maths/answers/comparison';
import { readOptions } from '../../core/maths/answers/options';
import { mean } from '../../core/statistics/statistics';
import type { Pair } from '../../protocol/comparison';
import { isJudgedWrong } from '../../protocol/runs';
import { inFixedOrder, isGraded, type RunTrace } from '../../analysis/runs/run-trace';
import { referenceOf, type Joined } from './join';
import type { Sides } from './sides';

/** Joined traces with those among them whose answer is right; null if that cannot be told for all. */
export interface Graded extends Joined {
  readonly right: ReadonlySet<RunTrace> | null;
}

/** Means of the same rewards in another order may differ by this. */
const ROUNDING = 1e-9;

/** A run without references borrows those of the other. */
export function graded(joined: Joined): Graded {
  const traces = [...joined.new, ...joined.old];
  if (!traces.some(isGraded)) return { ...joined, right: null };
  const reference = referenceOf(traces);
  const verdicts = traces.map((trace) => isRight(trace, reference));
  return {
    ...joined,
    right: verdicts.includes(null) ? null : new Set(traces.filter((_, index) => verdicts[index])),
  };
}

/** The pair, and the trace of the new run that stands for it. */
export function pairOf({ right, joinedBy, ...sides }: Graded): { pair: Pair; shown: RunTrace } {
  // A trace that stops before its answer has not mended its mistake, and is no match for one that got there.
  const needsAnswer = sides.old.some(({ fullAnswer }) => fullAnswer !== null);
  // A side that no judge has read would look better for it.
  const isJudged = [...sides.old, ...sides.new].every(({ sample }) => sample.isJudged);
  const isFaulty = ({ sample }: RunTrace): boolean =>
    sample.severity === 'error' || (isJudged && isJudgedWrong(sample));
  const isGood = (trace: RunTrace): boolean =>
    right?.has(trace) ?? (!isFaulty(trace) && !(needsAnswer && trace.fullAnswer === null));
  const tally = (traces: Sides['old']): Pair['samples']['old'] => ({
    count: traces.length,
    good: traces.filter(isGood).length,
  });
  const samples = { old: tally(sides.old), new: tally(sides.new) };
  const rewards = rewardsOf(sides);
  const gain = rewards
    ? rewards.new - rewards.old
    : samples.new.good * samples.old.count - samples.old.good * samples.new.count;
  const change = gain < -ROUNDING ? 'worse' : gain > ROUNDING ? 'better' : 'same';
  const before = exampleOf(sides.old, isGood, change !== 'better');
  const after = exampleOf(sides.new, isGood, change !== 'worse');
  const taskId = joinedBy === 'task' ? after.taskId : undefined;
  const pair: Pair = {
    id: taskId ?? after.sample.id,
    ...(taskId !== undefined && { taskId }),
    problem: after.problem ?? before.problem,
    joinedBy,
    problemDiffers:
      joinedBy !== 'task' &&
      before.problem !== null &&
      after.problem !== null &&
      before.textKey !== after.textKey,
    change,
    basis: (right ?? rewards) ? 'outcome' : isJudged ? 'critiques' : 'errors',
    old: before.sample,
    new: after.sample,
    samples,
    ...(rewards && { rewards }),
    partsAt: partingOf(before.stepHashes, after.stepHashes),
  };
  return { pair, shown: after };
}

function rewardsOf(sides: Sides): Pair['rewards'] {
  const [old = null, now = null] = [sides.old, sides.new].map((traces) =>
    traces.every(({ reward }) => reward !== undefined)
      ? mean(traces.flatMap(({ reward }) => reward ?? []))
      : null,
  );
  return old === null || now === null ? undefined : { old, new: now };
}

function isRight(trace: RunTrace, reference: string | null): boolean | null {
  if (isGraded(trace)) return trace.sample.outcome === 'correct';
  if (trace.fullAnswer === null) return false;
  if (reference === null) return null;
  const setting = { problem: trace.problem ?? '', tolerance: trace.tolerance };
  return agrees(compareAnswers(trace.fullAnswer, reference, readOptions(setting.problem), setting));
}

/** The best of the good samples, or the worst of the bad. */
function exampleOf(traces: Sides['old'], isGood: (trace: RunTrace) => boolean, wantsGood: boolean): RunTrace {
  const lead = (a: RunTrace, b: RunTrace): number =>
    (a.reward ?? 0) - (b.reward ?? 0) ||
    Number(isGood(a)) - Number(isGood(b)) ||
    (a.sample.score ?? 0) - (b.sample.score ?? 0) ||
    inFixedOrder(a, b);
  return traces.reduce((kept, trace) => (lead(trace, kept) * (wantsGood ? 1 : -1) > 0 ? trace : kept));
}

function partingOf(before: readonly number[], after: readonly number[]): number | null {
  const [shorter, longer] = before.length < after.length ? [before, after] : [after, before];
  const index = longer.findIndex((hash, step) => hash !== shorter[step]);
  return index < 0 ? null : index;
}
