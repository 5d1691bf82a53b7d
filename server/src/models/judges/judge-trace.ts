import PQueue from 'p-queue';
import { NOT_ASKED, type Review } from '../../protocol/critique';
import type { Consultation } from './calls/consultation';
import { judgeGroup, type JudgedGroup } from './judge-group';
import { CANCELLED, stoppedAt, type StepJudgement } from './judgement';
import type { JudgeInput, Method } from './methods/method';
import { passesOf, type Group, type Plan } from './plan';
import { SAMPLES } from './poll';

export interface Judged extends Pick<Review, 'rubric' | 'tracks'> {
  /** One for each step. */
  readonly steps: readonly StepJudgement[];
}

/** Never rejects: whatever goes wrong leaves steps unjudged, with the cause. */
export async function judgeTrace(
  input: JudgeInput,
  plan: Plan,
  consultation: Consultation,
  onStep: (step: number, judgement: StepJudgement) => void = () => {},
): Promise<Judged> {
  const budget = plan.budget ?? (await consultation.budget(plan.wanted.size > 0));
  const judgements: StepJudgement[] = input.reasoning.steps.map(() => NOT_ASKED);
  const earlierReplies = new Map<number, string>();
  const results = new Map<Group, JudgedGroup>();
  /** What the cache holds from another method does not replace what these steps were given now. */
  const asked = new Set<number>();
  let firstError = Infinity;

  const record = (step: number, judgement: StepJudgement): void => {
    if (judgement === NOT_ASKED || plan.dismissed.includes(step)) return;
    const wasStopped = consultation.signal.aborted && 'kind' in judgement && judgement.kind === 'failed';
    judgements[step] = wasStopped ? CANCELLED : judgement;
    onStep(step, judgements[step]);
  };
  const judge = async (method: Method, steps: Group, mayCall: boolean): Promise<void> => {
    const ask = mayCall ? consultation.ask : consultation.recall;
    const inquiry = { ...input, steps, room: budget.room, earlierReplies, ask };
    const result = await judgeGroup(method, inquiry, mayCall ? plan.effort : null);
    results.set(steps, result);
    firstError = Math.min(firstError, ...result.lasting.filter((step) => !plan.dismissed.includes(step)));
    for (const [step, judgement] of result.judgements) {
      if (result.reply !== undefined) earlierReplies.set(step, result.reply);
      const isFuller = judgements[step] === NOT_ASKED || votesIn(judgement) > votesIn(judgements[step]);
      if (mayCall || (isFuller && !asked.has(step))) record(step, judgement);
      if (mayCall) asked.add(step);
    }
  };
  const isOpen = (step: number): boolean =>
    plan.wanted.has(step) && votesIn(judgements[step]) < SAMPLES[plan.effort].fewest;

  for (const { method, groups, wanted } of passesOf(input.reasoning, plan, budget)) {
    // An error is the first only once all before it is judged, so it ends the judging of later groups alone.
    for (let waiting = method.hindsight ? [...wanted] : []; waiting.length > 0;) {
      // Waves start small, since calls beyond an error are wasted.
      const wave = waiting.splice(0, Math.max(1, Math.min(results.size, consultation.concurrency)));
      await Promise.all(wave.map((steps) => judge(method, steps, true)));
      waiting = waiting.filter(([first = 0]) => first < firstError);
    }
    const toAsk = new Set(method.hindsight ? [] : wanted.filter((steps) => steps.some(isOpen)));
    const others = groups.filter((steps) => !steps.every((step) => asked.has(step)));
    const queue = new PQueue({ concurrency: method.isSequential ? 1 : consultation.concurrency });
    await queue.addAll(others.map((steps) => () => judge(method, steps, toAsk.has(steps))));
  }
  for (let step = firstError + 1; step < judgements.length; step++)
    if (judgements[step] === NOT_ASKED) record(step, stoppedAt(firstError));

  const [{ rubric = null, tracks = null } = {}] = results.values();
  return { steps: judgements, rubric, tracks };
}

function votesIn(judgement: StepJudgement = NOT_ASKED): number {
  if (!('votes' in judgement)) return 0;
  return judgement.votes.correct + judgement.votes.neutral + judgement.votes.incorrect;
}
