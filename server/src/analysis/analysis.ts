import type { Scorer } from '../core/verdict/scorer';
import { builtinModelFolder } from '../models/onnx/installation';
import { ModelClient } from '../models/onnx/model-client';
import { builtinScorer } from '../models/scorers/builtin';
import type { Failure, ReportItem, TraceReport } from '../protocol/report';
import type { Folders } from '../workspace/locate';
import { Workspace } from '../workspace/workspace';
import { Cache } from './cache';
import { inputsOf, lengthOf, type Files, type Input } from './input';
import { failureItems, wholeSource, type Item } from './items';
import type { CheckOptions, Job, Source } from './job';
import { withKnownCritiques } from './known-critiques';
import { fileFailure, inBatches, readTraces, recordsOf, type ReadTrace } from './read';
import { summariser, type Summary } from './runs/summary';
import { Scheduler } from './scheduler';
import { Store } from './store';

export interface AnalysisOptions {
  /** How much memory may go to results that are asked for again. The default is 32. */
  readonly cacheMegabytes?: number;
  /** Where to look for a config, dismissals and a calibration if a file has none above it. The default is the working folder. */
  readonly folders?: Folders;
  /** The real path of a folder. No setting, and no neighbour of a given file, is read from outside it. */
  readonly within?: string;
  /** Is told, once each, of stored settings that have no effect. The default prints them on stderr. */
  readonly onNotice?: (message: string) => void;
}

/** What every feature asks, so that no two views can disagree. */
export class Analysis {
  readonly runner = new ModelClient();
  readonly builtin = builtinScorer(this.runner, builtinModelFolder);
  readonly scheduler = new Scheduler(this.runner, this.builtin);
  readonly cache: Cache;
  readonly store: Store;
  readonly workspace: Workspace;
  /** For a job that names none. */
  scorer: Scorer = this.builtin;

  constructor({ cacheMegabytes = 32, folders, within, onNotice }: AnalysisOptions = {}) {
    this.cache = new Cache(cacheMegabytes);
    this.store = new Store(this.cache);
    this.workspace = new Workspace(folders, onNotice ?? ((message) => console.warn(message)), within);
  }

  job(options: CheckOptions, name = ''): Job {
    const { critiquesBy, map, gates, rules, force, skip, inBackground, onRead, signal } = options;
    const { scorer = this.scorer, aggregate = 'calibrated' } = options;
    return {
      name,
      scorer,
      aggregate,
      critiquesBy,
      map,
      gates,
      rules,
      force,
      skip,
      inBackground,
      onRead,
      signal,
    };
  }

  /** A field map, gates or rule levels among the options go before the workspace's. */
  async open(input: Input, options: CheckOptions = {}): Promise<Source> {
    const [own, length] = [this.job(options, input.name), await lengthOf(input)];
    const file = 'origin' in input ? input.origin : input.path;
    if (file === undefined) return { job: own, length, failures: [], records: () => recordsOf(input, own) };
    const { settings, failures } = await this.workspace.resolve(file, {
      scorer: options.rawScores ? null : own.scorer.id,
      dismissals: !options.showDismissed,
      fieldMap: input.path !== undefined,
    });
    const job = {
      ...own,
      within: this.workspace.within,
      ...settings,
      map: own.map ?? settings.map,
      gates: own.gates ?? settings.gates,
      rules: { ...settings.rules, ...own.rules },
    };
    return {
      job,
      length,
      failures: failures.map((message) => fileFailure(job.name, message)),
      records: () => recordsOf(input, job),
    };
  }

  async *openAll(files: Files, options: CheckOptions = {}): AsyncGenerator<Source> {
    for (const input of inputsOf(files, options.name)) yield this.open(input, options);
  }

  /** Neither checked nor scored. */
  async *traces(files: Files, options: CheckOptions): AsyncGenerator<ReadTrace | { problem: Failure }> {
    for await (const { job, failures, records } of this.openAll(files, options)) {
      yield* failureItems(failures);
      for await (const batch of inBatches(records(), job))
        for (const read of batch.map((record) => readTraces(record, job)))
          yield* [...failureItems(read.failures), ...read.traces];
    }
  }

  /** They are too large to keep, so a source of any size takes little memory. */
  reports(source: Source): AsyncGenerator<ReportItem> {
    const lookUp = withKnownCritiques<TraceReport>(
      () => ({}),
      this.store,
      source.job,
      (report) => report,
    );
    return wholeSource(this.scheduler.run('report', source, lookUp), source);
  }

  /** Only the records that the store does not know are checked. */
  summaries(source: Source): AsyncGenerator<Item<Summary>> {
    const job = { ...source.job, aggregate: 'calibrated' } as const;
    const summarise = summariser();
    const lookUp = withKnownCritiques(this.store.summaries(job), this.store, job, async (report, record) => {
      const summary = summarise(report, record);
      return { ...summary, cause: (await job.critiquesBy?.kinds.known(summary.cause)) ?? null };
    });
    return wholeSource(this.scheduler.run('summarise', { ...source, job }, lookUp), source);
  }

  dispose(): void {
    this.scheduler.stop();
    this.runner.stop();
  }
}
