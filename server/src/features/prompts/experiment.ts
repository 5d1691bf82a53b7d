// What `improve` decides, apart from how the models are asked.
import { shareChangeInterval } from '../../core/statistics/intervals';
import { mean, sum } from '../../core/statistics/statistics';
import { groupBy } from '../../core/text/group-by';
import type { PromptChange } from '../../protocol/critique';
import type { HeldOut, TriedChange } from '../../protocol/prompts';
import { callsFor, FEWEST_IN_A_PART, type Part, type Problem, type Split } from './split';

export interface Scored {
  readonly problem: Problem;
  readonly prompt: string;
  readonly isRight: boolean;
}

export interface Order {
  readonly stage: string;
  /** Draws of the same name have the same seeds, whatever their prompt. */
  readonly name: string;
  readonly prompts: readonly string[];
  /** Of the whole job, retries included. */
  readonly mostCalls: number;
}

export interface Round<Answer> {
  readonly index: number;
  readonly prompt: string;
  readonly answers: readonly Answer[];
  readonly vain: readonly PromptChange[];
  readonly mostCalls: number;
}

export interface Models<Answer extends Scored> {
  /** A call that fails gives no answer. */
  measure(part: Part, order: Order): Promise<Answer[]>;
  /** Null if the judge fails. */
  propose(round: Round<Answer>): Promise<readonly PromptChange[] | null>;
  /** The calls so far. */
  spent(): number;
  isCancelled(): boolean;
}

interface Found {
  readonly prompt: string;
  readonly changes: readonly TriedChange[];
  /** Why the search ended before any change was tried; null if one was. */
  readonly obstacle: string | null;
}

export interface Finding extends Found {
  readonly heldOut: HeldOut;
  readonly accepted: boolean;
}

/** An unclear reply is asked for once more. */
export const CALLS_FOR_A_PROPOSAL = 2;
/** The share of the budget that is left for retries. */
const SPARE = 0.05;
const MOST_ROUNDS = 5;
const MOST_VAIN_ROUNDS = 2;
const ROUNDING = 1e-9;
const NO_REPLY = 'No reply came from the policy.';

/** The held-out problems are used once, for one prompt, so that their interval keeps its level. */
export async function experiment<Answer extends Scored>(
  original: string,
  { training, heldOut: part }: Split,
  budget: number,
  models: Models<Answer>,
): Promise<Finding> {
  const most = budget - 2 * callsFor(part);
  const found = await search(
    original,
    training,
    { most, planned: most - Math.floor(SPARE * budget) },
    models,
  );
  const unmeasured = { problems: part.problems.length, before: null, after: null, interval: null };
  if (found.prompt === original || models.isCancelled())
    return { ...found, heldOut: unmeasured, accepted: false };
  const prompts = [original, found.prompt];
  const stage = 'Testing on the held-out problems';
  const answers = await models.measure(part, { stage, name: 'held out', prompts, mostCalls: budget });
  if (models.isCancelled()) return { ...found, heldOut: unmeasured, accepted: false };
  const [old = [], now = []] = prompts.map((own) => answers.filter(({ prompt }) => prompt === own));
  const { before, after, differences } = paired(old, now);
  const [problems, interval] = [differences.length, shareChangeInterval(differences)];
  const accepted = problems >= FEWEST_IN_A_PART && (interval?.low ?? 0) > 0;
  return { ...found, heldOut: { problems, before, after, interval }, accepted };
}

/** After GEPA: the judge reads what goes wrong under the best prompt so far, and each change of its is tried. */
async function search<Answer extends Scored>(
  original: string,
  training: Part,
  calls: Readonly<Record<'planned' | 'most', number>>,
  models: Models<Answer>,
): Promise<Found> {
  const changes: TriedChange[] = [];
  const tried = new Set([original]);
  const affords = (more: number): boolean => !models.isCancelled() && models.spent() + more <= calls.planned;
  const answersTo = (prompt: string, stage: string): Promise<Answer[]> =>
    models.measure(training, { stage, name: 'training', prompts: [prompt], mostCalls: calls.most });
  let best = { prompt: original, answers: await answersTo(original, 'Sampling the prompt') };
  const isFlawless = (): boolean => best.answers.every(({ isRight }) => isRight);
  const ended = (obstacle: string): Found => ({
    prompt: best.prompt,
    changes,
    obstacle: changes.length > 0 ? null : obstacle,
  });

  if (best.answers.length === 0) return ended(NO_REPLY);
  for (let index = 0, vainRounds = 0; index < MOST_ROUNDS && vainRounds < MOST_VAIN_ROUNDS; index++) {
    if (isFlawless()) return ended('Every fresh answer was right, so there is no fault to learn from.');
    if (!affords(CALLS_FOR_A_PROPOSAL + callsFor(training))) return ended('The budget ran out.');
    const vain = changes.filter(({ isKept }) => !isKept);
    const proposals = await models.propose({ ...best, index, vain, mostCalls: calls.most });
    if (!proposals) return ended('The judge failed.');
    vainRounds++;
    for (const change of proposals) {
      const prompt = withChange(best.prompt, change);
      if (tried.has(prompt) || isFlawless() || !affords(callsFor(training))) continue;
      tried.add(prompt);
      const answers = await answersTo(prompt, `Trying change ${changes.length + 1}`);
      const { before, after, differences } = paired(best.answers, answers);
      if (models.isCancelled() || before === null || after === null) return ended(NO_REPLY);
      const isKept = 2 * differences.length > training.problems.length && helps(differences);
      changes.push({ ...change, before, after, isKept });
      if (isKept) [best, vainRounds] = [{ prompt, answers }, 0];
    }
  }
  return ended('The judge proposed nothing new.');
}

/** Accuracy under two prompts, on the problems that have an answer under both. */
function paired(
  old: readonly Scored[],
  now: readonly Scored[],
): Pick<HeldOut, 'before' | 'after'> & { differences: number[] } {
  const later = groupBy(now, ({ problem }) => problem);
  const pairs = [...groupBy(old, ({ problem }) => problem)].flatMap(([problem, answers]) => {
    const [before = null, after = null] = [answers, later.get(problem) ?? []].map((each) =>
      mean(each.map(({ isRight }) => Number(isRight))),
    );
    return before === null || after === null ? [] : { before, after };
  });
  return {
    before: mean(pairs.map(({ before }) => before)),
    after: mean(pairs.map(({ after }) => after)),
    differences: pairs.map(({ before, after }) => after - before),
  };
}

/** By a standard error at least. Nearly half of all idle changes gain something, and they would clutter the prompt. */
function helps(differences: readonly number[]): boolean {
  const [gain, { length }] = [mean(differences) ?? 0, differences];
  const error = Math.sqrt(sum(differences.map((each) => (each - gain) ** 2)) / (length * (length - 1)));
  return gain > ROUNDING && gain >= error - ROUNDING;
}

function withChange(prompt: string, { instruction, replaces }: PromptChange): string {
  if (replaces !== null && prompt.includes(replaces))
    return prompt.replace(replaces, () => instruction).trim();
  if (prompt.includes(instruction)) return prompt;
  return prompt === '' ? instruction : `${prompt}\n${prompt.includes('\n\n') ? '\n' : ''}${instruction}`;
}
