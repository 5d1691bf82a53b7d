import { splitText } from '../../formats/read';
import type { Audit } from '../../protocol/audit';
import type { ChatBackend } from '../../protocol/chat';
import { BUILTIN_MODEL } from '../../protocol/models';
import type { Report, ReportItem } from '../../protocol/report';
import type { Evaluation } from '../../protocol/trust';
import { fileRecords } from '../../formats/files/file-records';
import { builtinModelFolder } from '../../models/onnx/installation';
import { ModelClient } from '../../models/onnx/model-client';
import { blindScorer } from '../../models/scorers/builtin';
import type { Scorer } from '../../core/verdict/scorer';
import { applyEdits } from '../../core/text/span';
import { auditFiles, type AuditOptions } from '../../features/audit/audit';
import { checkRecords, collectReport } from '../../analysis/check-records';
import { configured } from '../../workspace/config';
import { creditFiles, type Credit } from '../../features/credit/credit';
import { Critic, type CriticOptions } from './critic';
import { evaluate } from '../../features/labels/evaluate';
import { fixFile, NOT_FIXED, type FileFix, type FileFixOptions } from '../../features/fix/fix-file';
import { planFixes, type FixCounts, type FixOptions } from '../../features/fix/fix-records';
import { labelledBatches, type Files, type LabelOptions } from '../../features/labels/labelled-batches';
import { Labels } from '../../features/labels/labels';
import { LocalModels } from '../../models/catalog/local-models';
import { OpenDocument } from '../../analysis/open-document';
import type { CheckOptions, Job } from '../../analysis/options';
import { Runs, type RunFile } from './runs';
import { scorerNamed, type ChosenScorer, type ScorerOptions } from '../../models/catalog/scorer-choice';
import { WorkerPool } from '../../analysis/worker-pool';

export interface EngineOptions extends Omit<ScorerOptions, 'signal'> {
  /** The scorer: `builtin`, `reader`, a hub id, a model's folder, or one of your own. */
  readonly model?: string | Scorer;
}

export interface TextFix extends FixCounts {
  readonly text: string;
}

const UNNAMED_TEXT = '<text>';

/** The one way in for the editor, the command line and the library. Bad input is a `Problem`, not a rejection. */
export class Engine {
  readonly labels = new Labels((...args) => this.#jobFor(...args));
  /** Compares two runs, and ranks the samples of one. */
  readonly runs = new Runs({
    checkFile: (file, options) => this.checkFile(file, options),
    jobFor: (options, source) => this.#jobFor(options, source),
  });
  readonly localModels = new LocalModels();
  readonly #models = new ModelClient();
  readonly #lifetime = new AbortController();
  readonly #scorer: ChosenScorer;
  /** Only for the built-in scorer. Any other is slower than the checks, and must not be loaded once a thread. */
  readonly #pool: WorkerPool | null;

  constructor({ model = BUILTIN_MODEL, ...options }: EngineOptions = {}) {
    const runtime = { runner: this.#models, languageModels: this.localModels.languageModels };
    const { signal } = this.#lifetime;
    this.#scorer = typeof model === 'string' ? scorerNamed(model, runtime, { ...options, signal }) : model;
    this.#pool = model === BUILTIN_MODEL && !options.endpoint ? new WorkerPool(this.#models) : null;
  }

  get scorer(): Scorer {
    return this.#scorer;
  }

  get scorerId(): string {
    return this.#scorer.id;
  }

  /** Gets the scorer's model now, not at the first trace. Rejects with the reason if it cannot be had. */
  async prepare(): Promise<void> {
    await this.#scorer.prepare?.();
  }

  checkText(text: string, options: CheckOptions = {}): Promise<Report> {
    const job = this.#jobFor(options);
    return collectReport(checkRecords(splitText(text, job.name, job), job, this.#pool), job);
  }

  /** Streams the results, so a file of any size takes little memory. */
  async *checkFile(file: string, options: CheckOptions = {}): AsyncGenerator<ReportItem> {
    const { job, problems } = await configured(this.#jobFor(options, file), file);
    yield* problems.map((problem) => ({ problem }));
    yield* checkRecords(fileRecords(file, job), job, this.#pool);
  }

  /** `file` is a path, whose `steplint.jsonc` then applies, or any other name. */
  openDocument(file: string): OpenDocument {
    return new OpenDocument(file, (options) => this.#jobFor(options));
  }

  async fixText(text: string, options: CheckOptions & FixOptions = {}): Promise<TextFix> {
    const job = { ...this.#jobFor(options), unsafeFixes: options.unsafeFixes };
    const { edits, ...counts } = await planFixes(splitText(text, job.name, job), job);
    return { text: applyEdits(text, edits), ...counts };
  }

  async fixFile(file: string, options: CheckOptions & FileFixOptions = {}): Promise<FileFix> {
    const { job, problems } = await configured(this.#jobFor(options, file), file);
    const { output, dryRun, unsafeFixes } = options;
    // Without its field map, a file's fields are a guess, and a guess must not be written to.
    return problems.length > 0
      ? { ...NOT_FIXED, problems }
      : fixFile(file, { ...job, output, dryRun, unsafeFixes });
  }

  evaluate(files: Files, options: LabelOptions = {}): Promise<Evaluation> {
    return this.#evaluate(files, options, this.#scorer);
  }

  /** Values steps by the outcomes of the samples that share them. It runs no check and no scorer. */
  credit(files: readonly RunFile[], options: CheckOptions = {}): Promise<Credit> {
    return creditFiles(files, this.#jobFor(options));
  }

  audit(files: readonly RunFile[], options: AuditOptions = {}): Promise<Audit> {
    return auditFiles(files, this.#jobFor(options), options);
  }

  /** Nothing is sent to the judge until one of the critic's methods asks. */
  critic(backend: ChatBackend, options: CriticOptions = {}): Critic {
    return new Critic(backend, options, {
      jobFor: (checkOptions, source) => this.#jobFor(checkOptions, source),
      evaluate: (...args) => this.#evaluate(...args),
    });
  }

  /** Frees the model process and threads now. They never keep a program alive, and end with it anyway. */
  dispose(): void {
    this.#pool?.stop();
    this.#models.stop();
    this.localModels.dispose();
    this.#lifetime.abort(new Error('The engine was disposed.'));
  }

  #evaluate(files: Files, options: LabelOptions, scorer: Scorer): Promise<Evaluation> {
    const batches = labelledBatches(files, options, (...args) => ({ ...this.#jobFor(...args), scorer }));
    return evaluate(batches, scorer.id, blindScorer(this.#models, builtinModelFolder));
  }

  #jobFor(options: CheckOptions, source = UNNAMED_TEXT): Job {
    const { map, gates, rules, force, rawScores, showDismissed, skip, inBackground, onRead, signal } =
      options;
    const { aggregate = 'calibrated', name = source } = options;
    const reading = { map, force, skip, inBackground, onRead, name };
    return { ...reading, scorer: this.#scorer, gates, rules, rawScores, showDismissed, signal, aggregate };
  }
}
