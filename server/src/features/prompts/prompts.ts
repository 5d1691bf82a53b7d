import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { Judge } from '../../analysis/judge';
import type { RunOptions } from '../../analysis/runs/read-run';
import type { Comparison } from '../../protocol/comparison';
import type {
  ImproveChoices,
  Improvement,
  PromptEstimate,
  TryChoices,
  TryResult,
} from '../../protocol/prompts';
import type { Reading } from './cases';
import { improve, planImprovement, type ImproveOptions } from './improve';
import { planTry, tryPrompt, type TryOptions } from './try-prompt';

type CompareRuns = (
  analysis: Analysis,
  old: Files,
  now: Files,
  options: RunOptions & { readonly only?: readonly string[] },
) => Promise<Comparison>;

/** A policy at work on a run's problems. What cannot be done rejects before any call, and a failed call rejects nothing. */
export class Prompts {
  readonly #analysis: Analysis;
  readonly #policy: Judge;
  readonly #compare: CompareRuns;

  constructor(analysis: Analysis, policy: Judge, compare: CompareRuns) {
    this.#analysis = analysis;
    this.#policy = policy;
    this.#compare = compare;
  }

  async estimateTry(files: Files, options: TryChoices & Reading): Promise<PromptEstimate> {
    return (await planTry(this.#analysis, this.#policy, files, options)).estimate;
  }

  try(files: Files, options: TryOptions): Promise<TryResult> {
    const { map, force, scorer, critiquesBy, inBackground } = options;
    const reading = { map, force, scorer, critiquesBy, inBackground };
    return tryPrompt(this.#analysis, this.#policy, files, options, (output, only) =>
      this.#compare(this.#analysis, files, output, { ...reading, only }),
    );
  }

  async estimateImprove(files: Files, options: ImproveChoices & Reading = {}): Promise<PromptEstimate> {
    return (await planImprovement(this.#analysis, this.#policy, files, options)).estimate;
  }

  improve(files: Files, options: ImproveOptions): Promise<Improvement> {
    return improve(this.#analysis, this.#policy, files, options);
  }
}
