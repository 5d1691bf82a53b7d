import { reasonOf } from '../../core/errors';
import { judgeOutcome, type Verdict } from '../../core/maths/answers/outcome';
import type { Trace } from '../../core/trace/trace';
import type { Consultation } from '../../models/judges/calls/consultation';
import type { ChatReply } from '../../protocol/chat';
import type { CallEstimate } from '../../protocol/critique';
import {
  DEFAULT_ROLLOUTS,
  DEFAULT_TEMPERATURE,
  type Probe,
  type RolloutChoices,
  type RolloutTarget,
} from '../../protocol/rollouts';
import { givenTarget, gradeReplies, majorityTarget, reaches } from './grading';
import { continuationPrompt } from './prompt';

/** What was measured before the work ended. */
export interface Probing {
  readonly verdict: Verdict;
  target: RolloutTarget | null;
  /** The trace's own answer is the target, which shows that each of its prefixes can reach it. */
  endsRight: boolean;
  /** By the number of steps in the prefix. */
  readonly probes: Map<number, Probe>;
  failure: string | null;
}

type Policy = Pick<Consultation, 'draw' | 'signal'>;

export function estimateRollouts(trace: Trace, choices: RolloutChoices): CallEstimate {
  const { rollouts = DEFAULT_ROLLOUTS, allSteps } = choices;
  const calls = (fewest: number, most = fewest): CallEstimate => ({
    fewest: fewest * rollouts,
    most: most * rollouts,
  });
  const verdict = judgeOutcome(trace);
  const prefixes = trace.steps.length + 1;
  if (obstacleIn(trace) !== null || (!allSteps && verdict.outcome === 'correct')) return calls(0);
  if (allSteps) return calls(prefixes);
  const depth = Math.log2(prefixes);
  return givenTarget(verdict)
    ? calls(Math.floor(depth), Math.floor(depth) + 1)
    : calls(1, Math.ceil(depth) + 1);
}

/** Never rejects: what was measured before a failure or a cancellation stands. */
export async function rollOut(trace: Trace, choices: RolloutChoices, policy: Policy): Promise<Probing> {
  const verdict = judgeOutcome(trace);
  const probing: Probing = {
    verdict,
    target: givenTarget(verdict),
    endsRight: verdict.outcome === 'correct',
    probes: new Map(),
    failure: obstacleIn(trace),
  };
  try {
    if (probing.failure === null) await measure(trace, choices, policy, probing);
  } catch (error) {
    probing.failure = policy.signal.aborted ? 'Cancelled.' : reasonOf(error);
  }
  return probing;
}

async function measure(
  trace: Trace,
  choices: RolloutChoices,
  policy: Policy,
  probing: Probing,
): Promise<void> {
  const { rollouts = DEFAULT_ROLLOUTS, temperature = DEFAULT_TEMPERATURE, prefill = false } = choices;
  const { verdict, probes } = probing;
  const continueFrom = async (length: number): Promise<ChatReply[]> => {
    const prompt = { messages: continuationPrompt(trace, length, prefill) };
    const draws = Array.from({ length: rollouts }, (_, sample) => policy.draw(prompt, temperature, sample));
    // After one fails, the others are already paid for and belong in the cache.
    await Promise.allSettled(draws);
    return Promise.all(draws);
  };
  if (probing.endsRight && !choices.allSteps) return;
  if (!probing.target) {
    const replies = await continueFrom(0);
    probing.target = majorityTarget(trace, verdict, replies);
    probing.endsRight = !trace.metadata.cutOff && reaches(trace, trace, probing.target);
    probes.set(0, gradeReplies(trace, 0, replies, probing.target));
  }
  const { target } = probing;
  const succeedsFrom = async (length: number): Promise<boolean> => {
    const probe = probes.get(length) ?? gradeReplies(trace, length, await continueFrom(length), target);
    probes.set(length, probe);
    return probe.right > 0;
  };
  if (choices.allSteps) {
    for (let length = 0; length <= trace.steps.length; length++) await succeedsFrom(length);
  } else if (!probing.endsRight) {
    await bisect(trace.steps.length, succeedsFrom);
  }
}

/** OmegaPRM's search. The bare problem is tried last, since a weak policy may fail there and still finish a good start. */
async function bisect(stepCount: number, succeedsFrom: (length: number) => Promise<boolean>): Promise<void> {
  let [alive, dead] = [0, stepCount + 1];
  while (dead - alive > 1) {
    const middle = Math.floor((alive + dead) / 2);
    if (await succeedsFrom(middle)) alive = middle;
    else dead = middle;
  }
  await succeedsFrom(alive);
}

function obstacleIn({ problem, steps }: Trace): string | null {
  if (steps.length === 0) return 'The trace has no steps to continue.';
  return problem ? null : 'The problem is missing, so the steps cannot be continued.';
}
