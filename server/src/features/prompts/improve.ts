import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { Judge } from '../../analysis/judge';
import { fileFailure } from '../../analysis/read';
import { reasonOf } from '../../core/errors';
import { mean } from '../../core/statistics/statistics';
import { promptChangeQuestion, roomForFaults } from '../../models/judges/prompt-change';
import type { PromptChange } from '../../protocol/critique';
import { counted, percent } from '../../protocol/figures';
import {
  DEFAULT_BUDGET,
  type ImproveChoices,
  type Improvement,
  type PromptEstimate,
} from '../../protocol/prompts';
import { readRun, requireCases, type Case, type Reading } from './cases';
import { CALLS_FOR_A_PROPOSAL, experiment, type Finding, type Round } from './experiment';
import { feedbackOn } from './feedback';
import { measure, type Graded } from './measure';
import { inputTokensOf, Sampler, type Following } from './sampler';
import { callsFor, FEWEST_IN_A_PART, problemsOf, SMALLEST_BUDGET, split, type Split } from './split';

export interface ImproveOptions extends ImproveChoices, Reading, Following {
  /** Proposes the changes. */
  readonly judge: Judge;
}

interface Plan extends Split {
  readonly original: string;
  readonly estimate: PromptEstimate;
}

const UNGRADED =
  "No new answer could be graded. That needs references that answers can be compared with, or an agent's expected calls: a log's grades and rewards hold only for the old answers.";

export async function planImprovement(
  analysis: Analysis,
  policy: Judge,
  files: Files,
  options: ImproveChoices & Reading,
): Promise<Plan> {
  const { budget = DEFAULT_BUDGET, seed = 0 } = options;
  if (!(budget >= SMALLEST_BUDGET)) throw new Error(`The budget must be at least ${SMALLEST_BUDGET} calls.`);
  const run = await readRun(analysis, files, options, () => true);
  requireCases(run, policy);
  const readsReferences = run.cases.some(({ isGradable }) => isGradable);
  const canGrade = ({ replay, references }: Case): boolean =>
    replay ? replay.isGradable : readsReferences && references.length > 0;
  const cases = run.cases.filter(canGrade);
  if (cases.length === 0) throw new Error(UNGRADED);
  const problems = problemsOf(cases);
  if (problems.size < 2 * FEWEST_IN_A_PART)
    throw new Error(
      `The run has ${counted(problems.size, 'problem')} that can be graded. It takes ${2 * FEWEST_IN_A_PART} to learn from some and test on others, and many more to show a small gain.`,
    );
  const original = options.prompt ?? run.prompt ?? '';
  const parts = split(problems, budget, seed);
  const [learnt, tested] = [parts.training.problems.length, parts.heldOut.problems.length];
  const notes = [
    `It learns from ${learnt} of ${counted(problems.size, 'problem')}, and holds out ${tested}.`,
    ...run.notes,
    cases.length < run.cases.length &&
      `Left out, since a new answer could not be graded: ${counted(run.cases.length - cases.length, 'trace')}.`,
    original === '' && 'The run records no system prompt, so it starts from none.',
    cases.some(({ replay }) => replay) &&
      "No tool is run, so an agent's run counts as right if one step, sampled again, makes the expected call.",
  ].filter((note) => note !== false);
  const usual = mean(parts.heldOut.problems.flat().map((of) => inputTokensOf({ of, prompt: original }))) ?? 0;
  const cost = { fewest: callsFor(parts.training), most: budget, inputTokens: Math.round(budget * usual) };
  return { ...parts, original, estimate: { ...cost, notes, problems: run.problems } };
}

/** When cancelled, it resolves with what it has, and accepts nothing. */
export async function improve(
  analysis: Analysis,
  policy: Judge,
  files: Files,
  options: ImproveOptions,
): Promise<Improvement> {
  const { judge, seed = 0 } = options;
  const { original, estimate, ...parts } = await planImprovement(analysis, policy, files, options);
  await options.beforeCalls?.(estimate);
  const budget = estimate.most;
  const sampler = new Sampler(policy, options, budget);
  estimate.problems.forEach(sampler.addProblem);
  const finding = await experiment(original, parts, budget, {
    measure: (part, order) => measure(sampler, part, { ...order, name: `${order.name} ${seed}` }),
    propose: (round: Round<Graded>) => propose(judge, sampler, round),
    // Cached replies count, so that a job that is resumed takes the same course.
    spent: () => Math.max(sampler.done, sampler.usage.calls),
    isCancelled: () => sampler.isCancelled,
  });
  const { prompt, accepted, heldOut, changes } = finding;
  const { isCancelled, failedCalls, usage, problems } = sampler;
  const verdict = isCancelled ? 'Cancelled.' : summaryOf(finding);
  const summary =
    failedCalls === 0
      ? verdict
      : `${verdict} Not counted either way: ${counted(failedCalls, 'failed call')}.`;
  return {
    ...{ schema: 1, policy: policy.name, judge: judge.name, original, prompt, accepted, summary, heldOut },
    ...{ changes, budget, failedCalls, isCancelled, notes: estimate.notes, usage, problems },
  };
}

async function propose(judge: Judge, sampler: Sampler, round: Round<Graded>): Promise<PromptChange[] | null> {
  const { index, prompt, answers, vain, mostCalls } = round;
  sampler.tell('Asking the judge');
  sampler.done += CALLS_FOR_A_PROPOSAL;
  try {
    const consultation = judge.consult(sampler.watching(mostCalls));
    const { room } = await consultation.budget();
    const faults = await feedbackOn(answers, roomForFaults(room));
    return (await consultation.ask(promptChangeQuestion({ prompt, faults, vain, room }), index)).value;
  } catch (error) {
    const failure = fileFailure(answers[0]?.of.file ?? '', `The judge failed: ${reasonOf(error)}`);
    if (!sampler.isCancelled) sampler.addProblem(failure);
    return null;
  }
}

function summaryOf({ changes, obstacle, heldOut, accepted }: Finding): string {
  const { problems, before, after, interval } = heldOut;
  if (obstacle !== null) return `The prompt stays as it is. ${obstacle}`;
  if (!changes.some(({ isKept }) => isKept))
    return `The prompt stays as it is: of ${counted(changes.length, 'change')} tried, none helped.`;
  if (before === null || after === null || !interval || problems < FEWEST_IN_A_PART)
    return 'Not shown to be better: too few held-out problems were answered under both prompts.';
  const points = (share: number): string =>
    (100 * share).toLocaleString('en', {
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
      signDisplay: 'exceptZero',
    });
  const verdict = accepted ? 'Better' : interval.high < 0 ? 'Worse' : 'Not shown to be better';
  return `${verdict}: on ${counted(problems, 'held-out problem')}, accuracy went from ${percent(before, 0)} to ${percent(after, 0)} (95% interval of the change: ${points(interval.low)} to ${points(interval.high)} points).`;
}
