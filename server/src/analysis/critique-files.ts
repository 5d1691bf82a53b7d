import type { Analysis } from './analysis';
import { examineRecords, type Examined } from './examine';
import type { Files } from './input';
import { crashOn, failureItems, failuresOf, wholeSource } from './items';
import type { CheckOptions, Source } from './job';
import { addCalls, type Judge, type JudgeJob } from './judge';
import { inBatches } from './read';
import { inOrder } from './scheduler';
import type { Budget } from '../models/judges/calls/context-size';
import { estimateCalls } from '../models/judges/plan';
import {
  NO_USAGE,
  type CallEstimate,
  type CritiqueChoices,
  type CritiquedTrace,
  type CritiqueItem,
} from '../protocol/critique';
import type { Failure } from '../protocol/report';
import { critiqueTrace, estimateFor, planFor, planOf, withJudgements } from './critique';

/** With a few traces before the judge at a time. */
export async function* critiqueFiles(
  sources: AsyncIterable<Source> | Iterable<Source>,
  judge: JudgeJob,
  choices: CritiqueChoices,
  isWanted: (found: Examined) => boolean = () => true,
): AsyncGenerator<CritiqueItem> {
  const critique = async (found: Examined | { problem: Failure }): Promise<CritiqueItem[]> => {
    if ('problem' in found) return [found];
    if (!isWanted(found)) return [];
    try {
      const trace = await critiqueTrace(found, planFor(found, choices), judge);
      return [{ trace }, ...failuresOf(found), ...failureItems(judgeFailures(trace))];
    } catch (error) {
      return [crashOn(found, error)];
    }
  };
  for await (const source of sources) {
    yield* wholeSource(inOrder(examinedIn(source), judge.concurrency, critique), source);
    source.job.signal?.throwIfAborted();
  }
}

/** Every trace, with the critiques that the judge's cache holds. Makes no call. */
export async function* knownCritiques(source: Source, judge: Judge): AsyncGenerator<CritiquedTrace> {
  const job = judge.begin({ signal: source.job.signal });
  const { method, effort } = planOf([], {});
  const noReview = { judge: judge.name, method, effort, rubric: null, tracks: null, usage: NO_USAGE };
  for await (const found of examinedIn(source)) {
    if ('problem' in found) continue;
    const { problem, steps } = found.trace;
    const used = await judge.methodUsedOn({ problem: problem?.text ?? null, steps });
    yield used === null
      ? withJudgements(found, [], noReview)
      : critiqueTrace(found, planOf([], { method: used }), job);
  }
}

/** Only the choice of suspects needs the checks and the scorer to run. */
export async function estimateFiles(
  analysis: Analysis,
  files: Files,
  options: CheckOptions & CritiqueChoices,
  budget: Budget,
): Promise<CallEstimate> {
  let total = { fewest: 0, most: 0 };
  if ((options.steps ?? 'all') === 'all') {
    for await (const item of analysis.traces(files, options))
      if ('trace' in item) total = addCalls(total, estimateFor(item.trace, options, budget));
    return total;
  }
  for await (const source of analysis.openAll(files, options))
    for await (const item of examinedIn(source))
      if ('trace' in item) total = addCalls(total, estimateCalls(item.trace, planFor(item, options), budget));
  return total;
}

async function* examinedIn({ job, records }: Source): AsyncGenerator<Examined | { problem: Failure }> {
  for await (const batch of inBatches(records(), job)) {
    for (const { traces, failures } of await examineRecords(batch, job)) {
      for (const item of [...failureItems(failures), ...traces]) {
        yield item;
        job.signal?.throwIfAborted();
      }
    }
  }
}

/** One for each cause, at the first step that it left unjudged. */
function judgeFailures({ file, steps }: CritiquedTrace): Failure[] {
  const lines = new Map<string, number>();
  for (const { unjudged, range } of steps) {
    if (unjudged?.kind === 'failed' && !lines.has(unjudged.cause))
      lines.set(unjudged.cause, range.start.line);
  }
  return Array.from(lines, ([cause, line]) => ({ file, line, message: `Unjudged: ${cause}` }));
}
