import type { ReadTrace } from '../../analysis/read';
import { changeInterval } from '../../core/statistics/success-rate';
import { sourceSpan } from '../../core/text/passage';
import { contextDigest } from '../../core/trace/identity';
import type { Consultation } from '../../models/judges/calls/consultation';
import {
  probeText,
  type Probe,
  type RelativeLabel,
  type RolloutChoices,
  type RolloutTrace,
} from '../../protocol/rollouts';
import { rollOut, type Probing } from './roll-out';

/** StepWiser's threshold for its ratio label. */
const KEPT_SHARE = 0.8;

export async function rolloutReport(
  { job, trace, rangeOf }: ReadTrace,
  choices: RolloutChoices,
  consultation: Consultation,
): Promise<RolloutTrace> {
  const probing = await rollOut(trace, choices, consultation);
  const { verdict, target, probes, failure } = probing;
  const deadEnd = deadEndOf(probing);
  return {
    file: job.name,
    id: trace.id,
    range: rangeOf(trace.span),
    problem: trace.problem?.text ?? null,
    contextDigest: contextDigest(trace),
    policy: consultation.judge,
    outcome: verdict.outcome,
    target,
    start: probes.get(0) ?? null,
    deadEnd,
    summary: summaryOf(probing, deadEnd),
    probes: probes.size,
    failure,
    steps: trace.steps.map((step, index) => {
      const [before, soft = null] = [probes.get(index), probes.get(index + 1)];
      const [hard, relative] = [soft && soft.right > 0, before && soft ? relativeLabel(before, soft) : null];
      return { text: step.text, range: rangeOf(sourceSpan(step)), soft, hard, relative };
    }),
    usage: consultation.usage,
  };
}

function summaryOf(probing: Probing, deadEnd: number | null): string {
  const { target, probes, failure } = probing;
  const cutOff = [...probes.values()].reduce((sum, probe) => sum + probe.cutOff, 0);
  const sentences = [
    failure ?? findingOf(probing, deadEnd),
    target?.basis === 'majority' &&
      `There is no reference, so "right" means the policy's majority, ${target.answer}.`,
    cutOff > 0 && `Continuations cut off at the token limit count as wrong: ${cutOff}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** The step after the last prefix that succeeded. An earlier prefix that failed was only unlucky, as the later one shows. */
function deadEndOf({ probes, failure, endsRight }: Probing): number | null {
  const alive = lastAlive(probes);
  return failure === null && !endsRight && alive >= 0 && probes.has(alive + 1) ? alive : null;
}

function findingOf({ probes, endsRight }: Probing, deadEnd: number | null): string {
  const [before, after] = deadEnd === null ? [] : [probes.get(deadEnd), probes.get(deadEnd + 1)];
  if (deadEnd !== null && before && after) {
    const doubt =
      (changeInterval(before, after)?.high ?? 0) < 0 ? '' : ' That may be chance: try more rollouts.';
    return `Step ${deadEnd + 1} leads nowhere: ${probeText(after)} after it, ${probeText(before)} before it.${doubt}`;
  }
  if (endsRight) return 'The trace ends in the right answer, so no step leads nowhere.';
  if (lastAlive(probes) < 0)
    return 'No continuation was right, even from the bare problem, so no step can be blamed.';
  return 'The policy reaches the right answer even after the last step, so no step leads nowhere.';
}

function lastAlive(probes: Probing['probes']): number {
  return [...probes].reduce((last, [length, { right }]) => (right > 0 ? Math.max(last, length) : last), -1);
}

function relativeLabel(before: Probe, after: Probe): RelativeLabel | null {
  const interval = changeInterval(before, after);
  if (!interval || before.value === null || after.value === null) return null;
  const keepsChance =
    before.right === 0 ? null : after.right * before.count > KEPT_SHARE * before.right * after.count;
  return { change: after.value - before.value, interval, keepsChance };
}
