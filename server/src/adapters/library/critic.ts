import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { addCalls, Judge, type JudgeOptions } from '../../analysis/judge';
import { findTrace, type TraceTarget } from '../../analysis/target';
import { reasonOf } from '../../core/errors';
import { critiqueFiles, estimateFiles } from '../../features/critique/critique-files';
import { critiqueTrace, estimateFor, planFor, planOf } from '../../features/critique/critique-trace';
import { judgeScorer } from '../../features/critique/judge-scorer';
import { rewriteTrace, type RewriteOrder } from '../../features/critique/rewrite';
import { suggestPrompt } from '../../features/critique/suggest-prompt';
import { evaluate } from '../../features/labels/evaluate';
import { labelledBatches, type LabelOptions } from '../../features/labels/labelled-batches';
import { Rollouts } from '../../features/rollouts/rollouts';
import type { Watching } from '../../models/judges/calls/consultation';
import { estimateCalls } from '../../models/judges/judge-trace';
import type { ChatBackend } from '../../protocol/chat';
import type {
  CallEstimate,
  CritiqueChoices,
  CritiquedTrace,
  CritiqueItem,
  Declined,
  PromptSuggestion,
  Rewrite,
} from '../../protocol/critique';
import type { Evaluation } from '../../protocol/trust';

export type CriticOptions = JudgeOptions;

export interface CritiqueOptions extends CritiqueChoices, Watching {}

/** A judge at work on the engine's traces. A judge that fails leaves steps unjudged, and rejects nothing. */
export class Critic extends Judge {
  readonly rollouts: Rollouts;
  readonly #analysis: Analysis;

  constructor(analysis: Analysis, backend: ChatBackend, options: CriticOptions) {
    super(backend, options);
    this.#analysis = analysis;
    this.rollouts = new Rollouts(analysis, this);
  }

  async estimate(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CallEstimate> {
    const found = await findTrace(this.#analysis, target);
    return estimateCalls(found.trace, planFor(found, choices));
  }

  /** When cancelled, it resolves with what it has. Steps that were not asked for get what the cache holds. */
  async critique(target: TraceTarget, options: CritiqueOptions = {}): Promise<CritiquedTrace> {
    const found = await findTrace(this.#analysis, target);
    return critiqueTrace(found, planFor(found, options), this.consult(options));
  }

  /** The critiques in the cache. Makes no call. */
  async known(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CritiquedTrace> {
    return critiqueTrace(await findTrace(this.#analysis, target), planOf([], choices), this.consult({}));
  }

  /** Changes nothing itself. If the step's critique by `method` has a rewrite, one step costs no call. */
  async rewrite(target: TraceTarget, options: RewriteOrder & Watching): Promise<Rewrite | Declined> {
    const found = await findTrace(this.#analysis, target);
    return orDeclined(rewriteTrace(found, options, this.consult(options)), options);
  }

  /** From the errors and warnings of one trace or many, in one call. */
  suggestPrompt(
    traces: readonly CritiquedTrace[],
    watching: Watching = {},
  ): Promise<PromptSuggestion | Declined> {
    return orDeclined(suggestPrompt(traces, this.consult(watching)), watching);
  }

  estimateFile(files: Files, options: CheckOptions & CritiqueChoices = {}): Promise<CallEstimate> {
    return estimateFiles(this.#analysis, files, options);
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

  /** Measures the judge in the scorer's place, with the checks. */
  evaluate(files: Files, options: LabelOptions & Omit<CritiqueOptions, 'steps'> = {}): Promise<Evaluation> {
    const scorer = judgeScorer(this.name, this.begin(options), options);
    return evaluate(this.#analysis, files, { ...options, scorer, rawScores: true });
  }

  /** Only labelled traces are sent to the judge. */
  async estimateEvaluation(
    files: Files,
    options: LabelOptions & CritiqueChoices = {},
  ): Promise<CallEstimate> {
    let total = { fewest: 0, most: 0 };
    for await (const { labelled } of labelledBatches(this.#analysis, files, options))
      total = labelled.map(({ trace }) => estimateFor(trace, options)).reduce(addCalls, total);
    return total;
  }
}

function orDeclined<T>(offer: Promise<T>, { signal }: Watching): Promise<T | Declined> {
  return offer.catch((error: unknown) => ({ declined: signal?.aborted ? 'Cancelled.' : reasonOf(error) }));
}
