import type { Effort, Rubric, Tracks } from '../../protocol/critique';
import { mean } from '../../core/statistics/statistics';
import { stands } from '../../core/verdict/weighed-steps';
import { judgementOf, unjudgedBy, type StepCritique, type StepJudgement } from './judgement';
import type { Hindsight, Inquiry, Method, VerdictQuestion } from './methods/method';
import { poll, recallPoll, type Ballot, type Poll } from './poll';

/** What a judge says of the steps of one inquiry. */
export interface JudgedGroup {
  readonly judgements: ReadonlyMap<number, StepJudgement>;
  /** The faulted steps that the judge has followed to the end of the trace, and found uncorrected. */
  readonly lasting: readonly number[];
  readonly reply?: string;
  readonly rubric?: Rubric;
  readonly tracks?: Tracks;
}

type Put = (question: VerdictQuestion) => Promise<Poll>;

/** Without an effort, it gives whatever the cache holds. Never rejects. */
export async function judgeGroup(
  method: Method,
  inquiry: Inquiry,
  effort: Effort | null,
): Promise<JudgedGroup> {
  const { steps, ask } = inquiry;
  const put: Put = (question) =>
    effort === null ? recallPoll(question, inquiry, ask) : poll(question, inquiry, effort, ask);
  try {
    const question = await method.question(inquiry);
    const result = await put(question);
    const judgements = new Map(steps.map((step) => [step, judgementOf(step, result, inquiry)]));
    const second = method.hindsight && (await lookAgain(method.hindsight, inquiry, judgements, put));
    return {
      judgements: new Map([...judgements, ...(second?.corrected ?? [])]),
      lasting: second?.lasting ?? [],
      reply: result.ballots[0]?.text,
      rubric: rubricOf(result.ballots),
      tracks: question.tracks,
    };
  } catch (error) {
    return { judgements: new Map(steps.map((step) => [step, unjudgedBy(error)])), lasting: [] };
  }
}

/** A fault that gets no clear second verdict keeps its first, and is not known to last. */
async function lookAgain(
  hindsight: Hindsight,
  inquiry: Inquiry,
  judgements: ReadonlyMap<number, StepJudgement>,
  put: Put,
): Promise<{ corrected: Map<number, StepCritique>; lasting: number[] }> {
  const corrected = new Map<number, StepCritique>();
  let faults = [...judgements].flatMap(([step, judged]) => {
    const relations = inquiry.evidence.steps[step];
    const isFault = 'verdict' in judged && judged.verdict === 'incorrect';
    return isFault && (!relations || stands(relations)) ? { step, reason: judged.reason } : [];
  });
  for (const page of faults[0] ? hindsight.pagesAfter(faults[0].step) : []) {
    const [steps, reasons] = [faults.map(({ step }) => step), faults.map(({ reason }) => reason)];
    const result = await put(hindsight.question({ ...inquiry, steps }, page, reasons));
    faults = faults.filter(({ step }) => {
      const judged = judgementOf(step, result, inquiry);
      if (!('verdict' in judged)) return false;
      if (judged.verdict === 'neutral') corrected.set(step, judged);
      return judged.verdict === 'incorrect';
    });
    if (faults.length === 0) break;
  }
  return { corrected, lasting: faults.map(({ step }) => step) };
}

/** The first ballot's principles, with the mean of all the scores. */
function rubricOf(ballots: readonly Ballot[]): Rubric | undefined {
  const rubrics = ballots.flatMap(({ rubric }) => rubric ?? []);
  const score = mean(rubrics.flatMap((each) => each.score ?? []));
  return rubrics[0] && { ...rubrics[0], score };
}
