import PQueue from 'p-queue';
import {
  NOT_ASKED,
  type CallEstimate,
  type Effort,
  type MethodName,
  type Review,
  type Rubric,
  type Tracks,
} from '../../protocol/critique';
import { mean } from '../../core/statistics/statistics';
import type { Reasoning } from '../../core/trace/trace';
import type { Consultation } from './calls/consultation';
import { CANCELLED, judgementOf, unjudgedBy, type StepJudgement } from './judgement';
import type { JudgeInput } from './methods/method';
import { poll, recallPoll, SAMPLES, type Ballot } from './poll';
import { methods } from './registry';

export interface Plan {
  readonly method: MethodName;
  readonly effort: Effort;
  /** The steps that may cost a call. The others get what the cache holds. */
  readonly wanted: ReadonlySet<number>;
  readonly dismissed: readonly number[];
}

export interface Judged extends Pick<Review, 'rubric' | 'tracks'> {
  /** One for each step. */
  readonly steps: readonly StepJudgement[];
}

export function estimateCalls(reasoning: Reasoning, plan: Plan): CallEstimate {
  const method = methods[plan.method];
  const count = method.groups(reasoning).filter((group) => isWanted(group, reasoning, plan)).length;
  const { fewest, most } = SAMPLES[plan.effort];
  const { preparingCalls = 0 } = method;
  return { fewest: count * (preparingCalls + fewest), most: count * (preparingCalls + most) };
}

/** Never rejects: whatever goes wrong leaves steps unjudged, with the cause. */
export async function judgeTrace(
  input: JudgeInput,
  plan: Plan,
  consultation: Consultation,
  onStep: (step: number, judgement: StepJudgement) => void = () => {},
): Promise<Judged> {
  const method = methods[plan.method];
  const judgements: StepJudgement[] = input.reasoning.steps.map(() => NOT_ASKED);
  const earlierReplies = new Map<number, string>();
  let rubric: Rubric | null = null;
  let tracks: Tracks | null = null;

  const room = await consultation.room(plan.wanted.size > 0);

  const judgeGroup = async (steps: readonly number[], mayCall: boolean): Promise<StepJudgement[]> => {
    const ask = mayCall ? consultation.ask : consultation.recall;
    const question = await method.question({ ...input, steps, room, earlierReplies, ask });
    const result = await (mayCall
      ? poll(question, input, plan.effort, ask)
      : recallPoll(question, input, ask));
    rubric ??= rubricOf(result.ballots);
    tracks ??= question.tracks ?? null;
    for (const step of steps) if (result.ballots[0]) earlierReplies.set(step, result.ballots[0].text);
    return steps.map((step) => judgementOf(step, result, input));
  };

  const queue = new PQueue({ concurrency: method.isSequential ? 1 : consultation.concurrency });
  const groups = method.groups(input.reasoning).filter((steps) => steps.length > 0);
  await queue.addAll(
    groups.map((steps) => async () => {
      const mayCall = isWanted(steps, input.reasoning, plan);
      const results = await judgeGroup(steps, mayCall).catch((error: unknown) =>
        steps.map(() => unjudgedBy(error)),
      );
      for (const [position, step] of steps.entries()) {
        const result = plan.dismissed.includes(step) ? NOT_ASKED : (results[position] ?? NOT_ASKED);
        const wasStopped = consultation.signal.aborted && 'kind' in result && result.kind === 'failed';
        judgements[step] = wasStopped ? CANCELLED : result;
        if (result !== NOT_ASKED) onStep(step, judgements[step]);
      }
    }),
  );
  return { steps: judgements, rubric, tracks };
}

function isWanted(group: readonly number[], reasoning: Reasoning, { wanted, dismissed }: Plan): boolean {
  return group.some(
    (step) => wanted.has(step) && !dismissed.includes(step) && reasoning.steps[step]?.text.trim() !== '',
  );
}

/** The first ballot's principles, with the mean of all the scores. */
function rubricOf(ballots: readonly Ballot[]): Rubric | null {
  const rubrics = ballots.flatMap(({ rubric }) => rubric ?? []);
  const score = mean(rubrics.flatMap((each) => each.score ?? []));
  return rubrics[0] ? { ...rubrics[0], score } : null;
}
