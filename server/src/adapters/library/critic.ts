import { gatherEvidence } from '../../core/checks/evidence';
import { Caller, type CallLimits } from '../../models/judges/calls/caller';
import { Consultation, type Watching } from '../../models/judges/calls/consultation';
import { estimateCalls, judgeTrace } from '../../models/judges/judge-trace';
import { lessonOf, lessonsThatFit, promptChangeQuestion } from '../../models/judges/prompt-change';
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
import { fileRecords } from '../../formats/files/file-records';
import { reasonOf } from '../../core/errors';
import { defaultCacheFolder } from '../../models/store/cache-folder';
import { ReplyCache } from '../../analysis/reply-cache';
import { eitherSignal } from '../../core/signals';
import type { Scorer } from '../../core/verdict/scorer';
import { withoutRepeats } from '../../analysis/check-records';
import { configured } from '../../workspace/config';
import { critiqueRecords } from '../../features/critique/critique-records';
import { critiqueTrace, planFor, planOf } from '../../features/critique/critique-trace';
import { estimateRecords } from '../../features/critique/estimate';
import { judgeScorer } from '../../features/critique/judge-scorer';
import { rewriteTrace, type RewriteOrder } from '../../features/critique/rewrite';
import { findTrace, type FoundTrace, type TraceTarget } from '../../analysis/target';
import { labelledBatches, type Files, type LabelOptions } from '../../features/labels/labelled-batches';
import type { CheckOptions, Job } from '../../analysis/options';
import { Rollouts } from '../../features/rollouts/rollouts';

export type { TraceTarget };

export interface CriticOptions extends CallLimits {
  /** Where replies are kept; null keeps none. The default is `STEPLINT_CACHE_DIR`, or the user's cache folder. */
  readonly cacheFolder?: string | null;
}

export interface CritiqueOptions extends CritiqueChoices, Watching {}

interface EngineAccess {
  jobFor(options: CheckOptions, source: string): Job;
  evaluate(files: Files, options: LabelOptions, scorer: Scorer): Promise<Evaluation>;
}

/** A judge at work on the engine's traces. A judge that fails leaves steps unjudged, and rejects nothing. */
export class Critic {
  readonly rollouts = new Rollouts({
    jobFor: (options, source) => this.#engine.jobFor(options, source),
    caller: () => new Caller(this.#backend, this.#limits),
    consult: (watching, caller) => this.#consult(watching, caller),
  });
  readonly #backend: ChatBackend;
  readonly #limits: CallLimits;
  readonly #engine: EngineAccess;
  readonly #cache: ReplyCache | null;

  constructor(backend: ChatBackend, options: CriticOptions, engine: EngineAccess) {
    const { cacheFolder = defaultCacheFolder() } = options;
    this.#backend = backend;
    this.#limits = options;
    this.#engine = engine;
    this.#cache = cacheFolder === null ? null : new ReplyCache(cacheFolder);
  }

  /** Why replies could not be cached; null if all were. */
  get cacheFailure(): string | null {
    return this.#cache?.failure ?? null;
  }

  async estimate(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CallEstimate> {
    const found = await this.#find(target);
    return estimateCalls(found.trace, planFor(found, choices));
  }

  /** When cancelled, it resolves with what it has. Steps that were not asked for get what the cache holds. */
  async critique(target: TraceTarget, options: CritiqueOptions = {}): Promise<CritiquedTrace> {
    const found = await this.#find(target);
    return critiqueTrace(found, found.job, planFor(found, options), this.#consult(options));
  }

  /** The critiques in the cache. Makes no call. */
  async known(target: TraceTarget, choices: CritiqueChoices = {}): Promise<CritiquedTrace> {
    const found = await this.#find(target);
    return critiqueTrace(found, found.job, planOf([], choices), this.#consult({}));
  }

  /** Changes nothing itself. If the step's critique by `method` has a rewrite, one step costs no call. */
  async rewrite(target: TraceTarget, options: RewriteOrder & Watching): Promise<Rewrite | Declined> {
    const found = await this.#find(target);
    return orDeclined(rewriteTrace(found, options, this.#consult(options)), options);
  }

  /** From the errors and warnings of one trace or many, in one call. */
  async suggestPrompt(
    traces: readonly CritiquedTrace[],
    watching: Watching = {},
  ): Promise<PromptSuggestion | Declined> {
    const consultation = this.#consult(watching);
    const lessons = lessonsThatFit(traces.map(lessonOf), consultation.room);
    if (lessons.length === 0) return { declined: 'There is no error or warning to learn from.' };
    const faults = lessons.reduce((sum, lesson) => sum + lesson.faults.length, 0);
    const suggestion = consultation
      .ask(promptChangeQuestion(lessons))
      .then(({ value }) => ({ changes: value, faults, traces: lessons.length, usage: consultation.usage }));
    return orDeclined(suggestion, watching);
  }

  async estimateFile(file: string, options: CheckOptions & CritiqueChoices = {}): Promise<CallEstimate> {
    const { job } = await configured(this.#engine.jobFor(options, file), file);
    return estimateRecords(fileRecords(file, job), job, options);
  }

  /** Streams the results in the file's order. A step that the judge failed on is also a problem. */
  critiqueFile(file: string, options: CheckOptions & CritiqueOptions = {}): AsyncGenerator<CritiqueItem> {
    return this.critiqueFiles([{ path: file, name: options.name }], options);
  }

  /** As one job, so that a judge that is down is not tried anew for each file. */
  async *critiqueFiles(
    files: readonly { readonly path: string; readonly name?: string }[],
    options: Omit<CheckOptions, 'name'> & CritiqueOptions = {},
  ): AsyncGenerator<CritiqueItem> {
    const caller = new Caller(this.#backend, this.#limits);
    const left = new AbortController();
    const watching = { ...options, signal: eitherSignal(left.signal, options.signal) };
    try {
      for (const { path, name } of files) {
        const { job, problems } = await configured(this.#engine.jobFor({ ...options, name }, path), path);
        yield* problems.map((problem) => ({ problem }));
        const items = critiqueRecords(fileRecords(path, job), job, caller.limits.concurrency, (placed) =>
          critiqueTrace(placed, job, planFor(placed, options), this.#consult(watching, caller)),
        );
        yield* withoutRepeats(items);
      }
    } finally {
      // A reader who stops early pays for no more calls.
      left.abort();
    }
  }

  /** Measures the judge in the scorer's place, with the checks. */
  evaluate(files: Files, options: LabelOptions & Omit<CritiqueOptions, 'steps'> = {}): Promise<Evaluation> {
    const caller = new Caller(this.#backend, this.#limits);
    const scorer = judgeScorer(this.#backend.name, (input) =>
      judgeTrace(
        { ...input, check: gatherEvidence },
        planOf(input.reasoning.steps.keys(), options),
        this.#consult(options, caller),
      ),
    );
    return this.#engine.evaluate(files, { ...options, rawScores: true }, scorer);
  }

  /** Only labelled traces are sent to the judge. */
  async estimateEvaluation(
    files: Files,
    options: LabelOptions & CritiqueChoices = {},
  ): Promise<CallEstimate> {
    const total = { fewest: 0, most: 0 };
    for await (const { labelled } of labelledBatches(files, options, (...args) =>
      this.#engine.jobFor(...args),
    )) {
      for (const { trace } of labelled) {
        const { fewest, most } = estimateCalls(trace, planOf(trace.steps.keys(), options));
        total.fewest += fewest;
        total.most += most;
      }
    }
    return total;
  }

  /** For a job of another service, such as ranking. Its questions share one queue and one count of usage. */
  consult(watching: Watching): Consultation {
    return this.#consult(watching);
  }

  #find(target: TraceTarget): Promise<FoundTrace> {
    return findTrace(target, this.#engine.jobFor(target, target.file));
  }

  #consult(watching: Watching, caller = new Caller(this.#backend, this.#limits)): Consultation {
    return new Consultation(caller, this.#cache, watching);
  }
}

function orDeclined<T>(offer: Promise<T>, { signal }: Watching): Promise<T | Declined> {
  return offer.catch((error: unknown) => ({ declined: signal?.aborted ? 'Cancelled.' : reasonOf(error) }));
}
