import type { Analysis } from '../../analysis/analysis';
import type { Files, Input } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { addCalls, Judge, type JudgeOptions } from '../../analysis/judge';
import { findTrace, type TraceTarget } from '../../analysis/target';
import { reasonOf } from '../../core/errors';
import { compareFiles } from '../../features/compare/compare';
import { critiqueFiles, estimateFiles, knownCritiques } from '../../analysis/critique-files';
import { critiqueTrace, estimateFor, planFor, planOf } from '../../analysis/critique';
import { rewriteTrace, type RewriteOrder } from '../../features/critique/rewrite';
import { suggestPrompt, type Traces } from '../../features/critique/suggest-prompt';
import { gradeTrial, TRIAL_TRACE } from '../../features/critique/trial';
import { evaluate } from '../../features/labels/evaluate';
import { labelledBatches, type LabelOptions } from '../../features/labels/labelled-batches';
import { Prompts } from '../../features/prompts/prompts';
import { Rollouts } from '../../features/rollouts/rollouts';
import type { Watching } from '../../models/judges/calls/consultation';
import { estimateCalls } from '../../models/judges/plan';
import type { ChatBackend } from '../../protocol/chat';
import type {
  CallEstimate,
  CritiqueChoices,
  CritiquedTrace,
  CritiqueItem,
  Declined,
  PromptSuggestion,
  Rewrite,
  Trial,
} from '../../protocol/critique';
import type { Evaluation } from '../../protocol/trust';

export type CriticOptions = JudgeOptions;

export interface CritiqueOptions extends CritiqueChoices, Watching {}

/** A judge at work on the engine's traces. A judge that fails leaves steps unjudged, and rejects nothing. */
export class Critic extends Judge {
  readonly rollouts: Rollouts;
  readonly prompts: Prompts;
  readonly #analysis: Analysis;

  constructor(analysis: Analysis, backend: ChatBackend, options: CriticOptions) {
    super(backend, options);
    this.#analysis = analysis;
    this.rollouts = new Rollouts(analysis, this);
    this.prompts = new Prompts(analysis, this, compareFiles);
  }

  /** An estimate sends no text, but asks the server for the size of its context. */
  async estimate(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CallEstimate> {
    const found = await findTrace(this.#analysis, target);
    return estimateCalls(found.trace, planFor(found, choices), await this.consult({}).budget());
  }

  /** When cancelled, it resolves with what it has. Steps that were not asked for get what the cache holds. */
  async critique(target: TraceTarget, options: CritiqueOptions = {}): Promise<CritiquedTrace> {
    const found = await findTrace(this.#analysis, target);
    return critiqueTrace(found, planFor(found, options), this.begin(options));
  }

  /** Has the judge critique a short built-in trace with a known slip. A cache would answer in its place. */
  async trial(options: Pick<CritiqueChoices, 'method'> & Watching = {}): Promise<Trial> {
    const found = await findTrace(this.#analysis, TRIAL_TRACE);
    const began = Date.now();
    const critiqued = await critiqueTrace(found, planFor(found, options), this.begin(options));
    return gradeTrial(critiqued, (Date.now() - began) / 1000);
  }

  /** The critiques in the cache. Makes no call. */
  async known(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CritiquedTrace> {
    return critiqueTrace(await findTrace(this.#analysis, target), planOf([], choices), this.begin({}));
  }

  /** Every trace of a file or a text, with the critiques in the cache. Makes no call. */
  async *knownIn(input: Input, options: CheckOptions = {}): AsyncGenerator<CritiquedTrace> {
    yield* knownCritiques(await this.#analysis.open(input, options), this);
  }

  /** Changes nothing itself. The judge is asked about the new step, and for a draft unless the critique has one. */
  async rewrite(target: TraceTarget, options: RewriteOrder & Watching): Promise<Rewrite | Declined> {
    const found = await findTrace(this.#analysis, target);
    return orDeclined(rewriteTrace(found, options, this.consult(options)), options);
  }

  /** From the errors and warnings of one trace or many, in one call. */
  suggestPrompt(traces: Traces, watching: Watching = {}): Promise<PromptSuggestion | Declined> {
    return orDeclined(suggestPrompt(traces, this.consult(watching)), watching);
  }

  async estimateFile(files: Files, options: CheckOptions & CritiqueChoices = {}): Promise<CallEstimate> {
    return estimateFiles(this.#analysis, files, options, await this.consult(options).budget());
  }

  critiqueFile(file: string, options: CheckOptions & CritiqueOptions = {}): AsyncGenerator<CritiqueItem> {
    return this.critiqueFiles(file, options);
  }

  /** Streams the results in the files' order. A step that the judge failed on is also among the failures. */
  critiqueFiles(files: Files, options: CheckOptions & CritiqueOptions = {}): AsyncGenerator<CritiqueItem> {
    return this.stream(options, (judge) =>
      critiqueFiles(this.#analysis.openAll(files, options), judge, options),
    );
  }

  /** Measures the verdict with this judge among its evidence. */
  evaluate(files: Files, options: LabelOptions & Omit<CritiqueOptions, 'steps'> = {}): Promise<Evaluation> {
    const judge = { name: this.name, job: this.begin(options), choices: options };
    return evaluate(this.#analysis, files, { ...options, rawScores: true }, judge);
  }

  /** Only labelled traces are sent to the judge. */
  async estimateEvaluation(
    files: Files,
    options: LabelOptions & CritiqueChoices = {},
  ): Promise<CallEstimate> {
    const budget = await this.consult(options).budget();
    let total = { fewest: 0, most: 0 };
    for await (const { labelled } of labelledBatches(this.#analysis, files, options))
      total = labelled.map(({ trace }) => estimateFor(trace, options, budget)).reduce(addCalls, total);
    return total;
  }
}

function orDeclined<T>(offer: Promise<T>, { signal }: Watching): Promise<T | Declined> {
  return offer.catch((error: unknown) => ({ declined: signal?.aborted ? 'Cancelled.' : reasonOf(error) }));
}
