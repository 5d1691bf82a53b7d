import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { CheckOptions } from '../../analysis/job';
import { addCalls, type Judge } from '../../analysis/judge';
import { fileFailure } from '../../analysis/read';
import { inOrder } from '../../analysis/scheduler';
import { readTarget, type TraceTarget } from '../../analysis/target';
import type { Watching } from '../../models/judges/calls/consultation';
import type { CallEstimate } from '../../protocol/critique';
import type { Failure } from '../../protocol/report';
import {
  DEFAULT_ROLLOUTS,
  type RolloutChoices,
  type RolloutItem,
  type RolloutTrace,
} from '../../protocol/rollouts';
import { rolloutReport } from './report';
import { estimateRollouts } from './roll-out';

export interface RolloutOptions extends RolloutChoices, Watching {}

export interface FileRolloutOptions extends RolloutOptions, Pick<CheckOptions, 'map' | 'force'> {
  /** Only the traces with these ids. */
  readonly ids?: readonly string[];
}

/** A judge's model as a policy that continues traces. A policy that fails leaves a `failure`, and rejects nothing. */
export class Rollouts {
  readonly #analysis: Analysis;
  readonly #policy: Judge;

  constructor(analysis: Analysis, policy: Judge) {
    this.#analysis = analysis;
    this.#policy = policy;
  }

  async estimate(target: TraceTarget, choices: RolloutChoices = {}): Promise<CallEstimate> {
    return estimateRollouts((await readTarget(this.#analysis, target)).trace, choices);
  }

  /** When cancelled, it resolves with what it has. */
  async run(target: TraceTarget, options: RolloutOptions = {}): Promise<RolloutTrace> {
    return rolloutReport(await readTarget(this.#analysis, target), options, this.#policy.consult(options));
  }

  async estimateFiles(
    files: Files,
    options: FileRolloutOptions = {},
  ): Promise<CallEstimate & { readonly problems: readonly Failure[] }> {
    const problems: Failure[] = [];
    let total = { fewest: 0, most: 0 };
    for await (const item of this.#chosen(files, options)) {
      if ('problem' in item) problems.push(item.problem);
      else total = addCalls(total, estimateRollouts(item.trace, options));
    }
    return { ...total, problems };
  }

  /** Streams the results in the files' order. When cancelled, it ends with the traces that were under way. */
  runFiles(files: Files, options: FileRolloutOptions = {}): AsyncGenerator<RolloutItem> {
    return this.#policy.stream(options, ({ concurrency, consult }) => {
      const tracesAtOnce = Math.ceil(concurrency / (options.rollouts ?? DEFAULT_ROLLOUTS));
      return inOrder(this.#chosen(files, options), tracesAtOnce, async (item) =>
        'problem' in item ? item : { trace: await rolloutReport(item, options, consult()) },
      );
    });
  }

  async *#chosen(
    files: Files,
    { ids, map, force, signal }: FileRolloutOptions,
  ): ReturnType<Analysis['traces']> {
    const missing = new Set(ids);
    let file = '';
    for await (const item of this.#analysis.traces(files, { map, force })) {
      if (signal?.aborted) return;
      if ('problem' in item) yield item;
      else {
        file = item.job.name;
        missing.delete(item.trace.id);
        if (ids?.includes(item.trace.id) ?? true) yield item;
      }
    }
    if (file === '') return;
    for (const id of missing) yield { problem: fileFailure(file, `No trace has the id "${id}".`) };
  }
}
