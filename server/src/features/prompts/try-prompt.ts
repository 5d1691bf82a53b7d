import type { Analysis } from '../../analysis/analysis';
import { inputsOf, type Files } from '../../analysis/input';
import type { Judge } from '../../analysis/judge';
import { fileFailure } from '../../analysis/read';
import { sum } from '../../core/statistics/statistics';
import type { Comparison } from '../../protocol/comparison';
import { counted } from '../../protocol/figures';
import type { PromptEstimate, TryChoices, TryResult } from '../../protocol/prompts';
import { requireFreeTarget, writeExport } from '../../workspace/files/write-export';
import { readRun, requireCases, type Case, type Reading } from './cases';
import { isEarlierResult } from './earlier-result';
import { readBack } from './record';
import { newStepIn, tallyOf, type NewStep } from './replay';
import { inputTokensOf, Sampler, type Draw, type Following } from './sampler';

export interface TryOptions extends TryChoices, Reading, Following {
  /** Where to write the new run, as JSON lines. */
  readonly output: string;
  /** Replace any file there but an input. Otherwise only an earlier result of `try` is replaced. */
  readonly overwrite?: boolean;
  /** Further inputs, such as the prompt's file. */
  readonly keep?: readonly string[];
}

/** Compares the old traces that have these digests, or all, with a new run. */
export type Compare = (output: Files, only: readonly string[] | undefined) => Promise<Comparison>;

interface Plan {
  readonly draws: readonly Draw[];
  readonly only: readonly string[] | null;
  readonly estimate: PromptEstimate;
}

/** One sample of a step says little of how often. */
const REPLAY_SAMPLES = 4;
const BY_CHANCE =
  'Failed traces improve by chance alone when they are run again. Try the old prompt on them too, or the new one on all.';

class NoReply extends Error {}

export async function planTry(
  analysis: Analysis,
  policy: Judge,
  files: Files,
  options: TryChoices & Reading,
): Promise<Plan> {
  const { prompt, failed, ids, digests, samples } = options;
  const [isPicked, wanted] = [(ids ?? digests) !== undefined, new Set([...(ids ?? []), ...(digests ?? [])])];
  const missing = new Set(ids);
  let passedRuns = 0;
  const run = await readRun(analysis, files, options, ({ id, digest, hasFailed, isReplay }) => {
    missing.delete(id);
    if ((isPicked && !wanted.has(id) && !wanted.has(digest)) || (failed && !hasFailed)) return false;
    if (!isReplay || hasFailed || isPicked) return true;
    passedRuns++;
    return false;
  });
  const [unknown] = missing;
  if (unknown !== undefined && run.traceCount > 0) throw new Error(`No trace has the id "${unknown}".`);
  const { cases } = run;
  requireCases(
    run,
    policy,
    failed || passedRuns > 0 ? 'No trace has failed, so there is nothing to try.' : undefined,
  );

  const drawn = new Map<string, number>();
  const draws = cases.flatMap((of) =>
    Array.from({ length: samples ?? (of.replay ? REPLAY_SAMPLES : 1) }, () => {
      // A run may hold the same trace twice, and each is a sample of its own.
      const count = drawn.get(of.digest) ?? 0;
      drawn.set(of.digest, count + 1);
      return { of, prompt, name: `try ${count}` };
    }),
  );
  const whole = cases.filter(({ replay }) => !replay);
  const notes = [
    ...run.notes,
    whole.length < cases.length &&
      "No tool is run, so only the faulty step of an agent's run is sampled again, after its recorded history.",
    passedRuns > 0 && `Left out, for want of a faulty step: ${counted(passedRuns, 'run')}.`,
    (failed === true || isPicked || whole.length < cases.length) &&
      cases.every(({ hasFailed }) => hasFailed) &&
      BY_CHANCE,
  ].filter((note) => note !== false);
  const [calls, inputTokens] = [draws.length, sum(draws.map(inputTokensOf))];
  return {
    draws,
    only: whole.length < run.traceCount ? whole.map(({ digest }) => digest) : null,
    estimate: { fewest: calls, most: calls, inputTokens, notes, problems: run.problems },
  };
}

/** When cancelled, it writes and compares the replies that it has. */
export async function tryPrompt(
  analysis: Analysis,
  policy: Judge,
  files: Files,
  options: TryOptions,
  compare: Compare,
): Promise<TryResult> {
  const sources = inputsOf(files).map(({ path }) => path);
  const inputs = [...sources, ...(options.keep ?? [])];
  await requireFreeTarget(
    options.output,
    inputs,
    () => options.overwrite === true || isEarlierResult(options.output),
  );
  const { draws, only, estimate } = await planTry(analysis, policy, files, options);
  await options.beforeCalls?.(estimate);
  const sampler = new Sampler(policy, options, draws.length);
  estimate.problems.forEach(sampler.addProblem);

  const steps = new Map<Case, (NewStep | null)[]>();
  let answered = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const { draw, reply, line } of sampler.sample('Trying the prompt', draws)) {
      const { of } = draw;
      try {
        const { turn } = readBack(line, of.job);
        if (of.replay)
          steps.set(of, [...(steps.get(of) ?? []), reply.isCutOff ? null : newStepIn(turn, of.replay)]);
      } catch (error) {
        sampler.fail(of, error);
        continue;
      }
      answered++;
      yield line;
    }
    if (answered === 0) throw new NoReply();
  }
  // The file is opened before the first call, so a place that cannot be written to costs nothing.
  const output = await writeExport(options.output, lines(), inputs).then(
    () => options.output,
    (error: unknown) => {
      if (error instanceof NoReply) return null;
      throw error;
    },
  );

  const comparison = await compare(output ?? [], only ?? undefined);
  const told = new Set(sampler.problems.map((problem) => JSON.stringify(problem)));
  comparison.problems.filter((problem) => !told.has(JSON.stringify(problem))).forEach(sampler.addProblem);
  if (output === null && !sampler.isCancelled)
    sampler.addProblem(fileFailure(options.output, 'No reply came, so it was not written.'));
  return {
    ...comparison,
    policy: policy.name,
    output,
    only,
    calls: { planned: draws.length, answered, failed: sampler.failedCalls },
    isCancelled: sampler.isCancelled && answered + sampler.failedCalls < draws.length,
    replays: [...steps].flatMap(([{ file, id, place, replay }, samples]) =>
      replay ? { file, id, place, ...tallyOf(replay, samples) } : [],
    ),
    notes: estimate.notes,
    usage: sampler.usage,
    problems: sampler.problems,
  };
}
