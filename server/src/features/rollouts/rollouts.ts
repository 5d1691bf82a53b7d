import type { Caller } from '../../models/judges/calls/caller';
import type { Consultation, Watching } from '../../models/judges/calls/consultation';
import type { CallEstimate } from '../../protocol/critique';
import type { Failure } from '../../protocol/report';
import {
  DEFAULT_ROLLOUTS,
  type RolloutChoices,
  type RolloutItem,
  type RolloutTrace,
} from '../../protocol/rollouts';
import { conclusionOf, stepLabels } from './report';
import { estimateRollouts, rollOut } from './roll-out';
import { contextDigest } from '../../analysis/run-trace';
import { eitherSignal } from '../../core/signals';
import { sourceSpan } from '../../core/text/passage';
import { readTarget, type TraceTarget } from '../../analysis/target';
import type { CheckOptions, Job } from '../../analysis/options';
import { readTraces, type ReadTrace } from '../../analysis/read-traces';
import type { RunFile } from '../../analysis/read-run';
import { sourceOf } from '../../analysis/trace-report';

export interface RolloutOptions extends RolloutChoices, Watching {}

export interface FileRolloutOptions extends RolloutOptions, Pick<CheckOptions, 'map' | 'force'> {
  /** Only the traces with these ids. */
  readonly ids?: readonly string[];
}

interface CriticAccess {
  jobFor(options: CheckOptions, source: string): Job;
  caller(): Caller;
  consult(watching: Watching, caller: Caller): Consultation;
}

/** A judge's model as a policy that continues traces. A policy that fails leaves a `failure`, and rejects nothing. */
export class Rollouts {
  readonly #critic: CriticAccess;

  constructor(critic: CriticAccess) {
    this.#critic = critic;
  }

  async estimate(target: TraceTarget, choices: RolloutChoices = {}): Promise<CallEstimate> {
    return estimateRollouts((await this.#read(target)).trace, choices);
  }

  /** When cancelled, it resolves with what it has. */
  async run(target: TraceTarget, options: RolloutOptions = {}): Promise<RolloutTrace> {
    return this.#run(await this.#read(target), options, this.#critic.caller());
  }

  async estimateFiles(
    files: readonly RunFile[],
    options: FileRolloutOptions = {},
  ): Promise<CallEstimate & { readonly problems: readonly Failure[] }> {
    const total = { fewest: 0, most: 0, problems: new Array<Failure>() };
    for await (const item of this.#chosen(files, options)) {
      if ('problem' in item) {
        total.problems.push(item.problem);
        continue;
      }
      const { fewest, most } = estimateRollouts(item.trace, options);
      total.fewest += fewest;
      total.most += most;
    }
    return total;
  }

  /** Streams the results in the files' order. When cancelled, it ends with the traces that were under way. */
  async *runFiles(files: readonly RunFile[], options: FileRolloutOptions = {}): AsyncGenerator<RolloutItem> {
    const caller = this.#critic.caller();
    const left = new AbortController();
    const signal = eitherSignal(left.signal, options.signal);
    const tracesAtOnce = Math.ceil(caller.limits.concurrency / (options.rollouts ?? DEFAULT_ROLLOUTS));
    const underWay: Promise<RolloutItem>[] = [];
    try {
      for await (const item of this.#chosen(files, options)) {
        if (signal.aborted) break;
        underWay.push(
          'problem' in item
            ? Promise.resolve(item)
            : this.#run(item, { ...options, signal }, caller).then((trace) => ({ trace })),
        );
        yield* underWay.splice(0, underWay.length - tracesAtOnce + 1);
      }
      yield* underWay;
    } finally {
      // A reader who stops early pays for no more calls.
      left.abort();
    }
  }

  async *#chosen(
    files: readonly RunFile[],
    { ids, map, force }: FileRolloutOptions,
  ): ReturnType<typeof readTraces> {
    const missing = new Set(ids);
    let file = '';
    for await (const item of readTraces(files, this.#critic.jobFor({ map, force }, ''))) {
      if ('problem' in item) yield item;
      else {
        file = item.file;
        missing.delete(item.trace.id);
        if (ids?.includes(item.trace.id) ?? true) yield item;
      }
    }
    if (file === '') return;
    for (const id of missing)
      yield { problem: { file, line: null, message: `No trace has the id "${id}".` } };
  }

  async #read(target: TraceTarget): Promise<ReadTrace> {
    const { record, trace } = await readTarget(target, this.#critic.jobFor(target, target.file));
    return { file: target.file, trace, rangeOf: sourceOf(record, target.file).rangeOf };
  }

  async #run(
    { file, trace, rangeOf }: ReadTrace,
    options: RolloutOptions,
    caller: Caller,
  ): Promise<RolloutTrace> {
    const consultation = this.#critic.consult(options, caller);
    const probing = await rollOut(trace, options, consultation);
    const { verdict, target, probes, failure } = probing;
    return {
      file,
      id: trace.id,
      range: rangeOf(trace.span),
      problem: trace.problem?.text ?? null,
      contextDigest: contextDigest(trace),
      policy: consultation.judge,
      outcome: verdict.outcome,
      target,
      start: probes.get(0) ?? null,
      ...conclusionOf(probing),
      probes: probes.size,
      failure,
      steps: trace.steps.map((step, index) => ({
        text: step.text,
        range: rangeOf(sourceSpan(step)),
        ...stepLabels(probing, index),
      })),
      usage: consultation.usage,
    };
  }
}
