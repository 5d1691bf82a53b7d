import { Analysis, type AnalysisOptions } from '../../analysis/analysis';
import { inputOf, type Files, type RunFile } from '../../analysis/input';
import { reportOf } from '../../analysis/items';
import type { CheckOptions } from '../../analysis/job';
import { OpenDocument } from '../../analysis/open-document';
import { scorerNamed, type ChosenScorer, type ScorerOptions } from '../../analysis/scorers/scorer-choice';
import { reportAt } from '../../analysis/target';
import { applyEdits } from '../../core/text/span';
import type { Scorer } from '../../core/verdict/scorer';
import { auditFiles, type AuditOptions } from '../../features/audit/audit';
import { compareFiles, type CompareOptions } from '../../features/compare/compare';
import { creditFiles, type Credit } from '../../features/credit/credit';
import { findFaults, type FaultOptions } from '../../features/faults/find-faults';
import { fixFile, type FileFix, type FileFixOptions } from '../../features/fix/fix-file';
import { planFixes, type FixCounts, type FixOptions } from '../../features/fix/fix-records';
import { evaluate } from '../../features/labels/evaluate';
import type { LabelOptions } from '../../features/labels/labelled-batches';
import { Labels } from '../../features/labels/labels';
import { runPrompt, type RunPromptOptions } from '../../features/prompts/run-prompt';
import { exportPicks, type ExportedPicks } from '../../features/rank/export-picks';
import { rankFiles, type RankOptions } from '../../features/rank/rank-files';
import { LocalModels } from '../../models/catalog/local-models';
import type { Audit } from '../../protocol/audit';
import type { ChatBackend } from '../../protocol/chat';
import type { Comparison } from '../../protocol/comparison';
import type { Faults } from '../../protocol/faults';
import { BUILTIN_MODEL } from '../../protocol/models';
import type { RunPrompt } from '../../protocol/prompts';
import type { Ranking } from '../../protocol/ranking';
import type { RecordPlace } from '../../protocol/records';
import type { Report, ReportItem, TraceReport } from '../../protocol/report';
import type { Evaluation } from '../../protocol/trust';
import { Critic, type CriticOptions } from './critic';

export interface EngineOptions extends Omit<ScorerOptions, 'signal'>, AnalysisOptions {
  /** The scorer: `builtin`, `reader`, a hub id, a model's folder, or one of your own. */
  readonly model?: string | Scorer;
}

export type Runs = Engine['runs'];

export interface TextFix extends FixCounts {
  readonly text: string;
}

const UNNAMED_TEXT = '<text>';

/** The one way in for the editor, the command line and the library. Bad input is a `Failure`, not a rejection. */
export class Engine {
  /** For steplint's own adapters. It may change in any release. */
  readonly analysis: Analysis;
  readonly labels: Labels;
  /** Work on whole runs. A run is one file or several, and what cannot be read is among the result's `problems`. */
  readonly runs = {
    compare: (oldFiles: Files, newFiles: Files, options: CompareOptions = {}): Promise<Comparison> =>
      compareFiles(this.analysis, oldFiles, newFiles, options),
    /** Groups the failed traces by cause. */
    faults: (files: Files, options: FaultOptions = {}): Promise<Faults> =>
      findFaults(this.analysis, files, options),
    /** The system prompt that a run was made with. */
    prompt: (files: Files, options: RunPromptOptions = {}): Promise<RunPrompt> =>
      runPrompt(this.analysis, files, options),
    /** Picks one sample for each problem. */
    rank: (files: Files, options: RankOptions = {}): Promise<Ranking> =>
      rankFiles(this.analysis, files, options),
    /** The full report on a trace that a comparison or a ranking lists. Rejects if it is no longer there. */
    trace: (file: RunFile, place: RecordPlace, options: CheckOptions = {}): Promise<TraceReport> =>
      reportAt(this.analysis, file, place, options),
    /** `files` and `options` are those that were ranked. A failure leaves `target` as it was. */
    exportPicks: (
      files: Files,
      ranking: Pick<Ranking, 'groups'>,
      target: string,
      options: Pick<CheckOptions, 'map' | 'force'> = {},
    ): Promise<ExportedPicks> => exportPicks(this.analysis, files, ranking, target, options),
  };
  readonly localModels = new LocalModels();
  readonly #lifetime = new AbortController();
  readonly #scorer: ChosenScorer;

  constructor({ model = BUILTIN_MODEL, ...options }: EngineOptions = {}) {
    this.analysis = new Analysis(options);
    const { runner, builtin } = this.analysis;
    const runtime = { runner, builtin, languageModels: this.localModels.languageModels };
    const { signal } = this.#lifetime;
    this.#scorer = typeof model === 'string' ? scorerNamed(model, runtime, { ...options, signal }) : model;
    this.analysis.scorer = this.#scorer;
    this.labels = new Labels(this.analysis);
  }

  get scorerId(): string {
    return this.#scorer.id;
  }

  /** Gets the scorer's model now, not at the first trace. Rejects with the reason if it cannot be had. */
  async prepare(): Promise<void> {
    await this.#scorer.prepare?.();
  }

  async checkText(text: string, options: CheckOptions = {}): Promise<Report> {
    const source = await this.analysis.open({ text, name: options.name ?? UNNAMED_TEXT }, options);
    const items: ReportItem[] = [];
    for await (const item of this.analysis.reports(source)) items.push(item);
    return reportOf(items, source.job);
  }

  /** Streams the results, so files of any size take little memory. */
  async *checkFile(files: Files, options: CheckOptions = {}): AsyncGenerator<ReportItem> {
    for await (const source of this.analysis.openAll(files, options)) yield* this.analysis.reports(source);
  }

  /** `file` is a path, whose workspace then applies, or any other name. `origin` is the file that such a text came from. */
  openDocument(file: string, origin?: string | null): OpenDocument {
    return new OpenDocument(this.analysis, file, origin);
  }

  async fixText(text: string, options: CheckOptions & FixOptions = {}): Promise<TextFix> {
    const { job, records } = await this.analysis.open({ text, name: options.name ?? UNNAMED_TEXT }, options);
    const { edits, ...counts } = await planFixes(records(), { ...job, unsafeFixes: options.unsafeFixes });
    return { text: applyEdits(text, edits), ...counts };
  }

  async fixFile(path: string, options: CheckOptions & FileFixOptions = {}): Promise<FileFix> {
    return fixFile(path, await this.analysis.open(inputOf(path, options.name), options), options);
  }

  evaluate(files: Files, options: LabelOptions = {}): Promise<Evaluation> {
    return evaluate(this.analysis, files, options);
  }

  /** Values steps by the outcomes of the samples that share them. It runs no check and no scorer. */
  credit(files: Files, options: CheckOptions = {}): Promise<Credit> {
    return creditFiles(this.analysis, files, options);
  }

  audit(files: Files, options: AuditOptions = {}): Promise<Audit> {
    return auditFiles(this.analysis, files, options);
  }

  /** Nothing is sent to the judge until one of the critic's methods asks. */
  critic(backend: ChatBackend, options: CriticOptions = {}): Critic {
    return new Critic(this.analysis, backend, options);
  }

  /** Frees the model process and threads now. They never keep a program alive, and end with it anyway. */
  dispose(): void {
    this.analysis.dispose();
    this.localModels.dispose();
    this.#lifetime.abort(new Error('The engine was disposed.'));
  }
}
