import type { Source } from '../../analysis/job';
import { inBatches } from '../../analysis/batches';
import { crashOn, failureItems, failuresOf, wholeSource } from '../../analysis/items';
import { addCalls, type JudgeJob } from '../../analysis/judge';
import { readSafely } from '../../analysis/read';
import { inOrder } from '../../analysis/scheduler';
import type { FoundTrace } from '../../analysis/target';
import { examineRecords } from '../../analysis/tasks';
import { estimateCalls } from '../../models/judges/judge-trace';
import type { CallEstimate, CritiqueChoices, CritiquedTrace, CritiqueItem } from '../../protocol/critique';
import type { Failure } from '../../protocol/report';
import { critiqueTrace, estimateFor, planFor } from './critique-trace';

/** With a few traces before the judge at a time. A bug that shows on one trace costs that trace, not the rest. */
export async function* critiqueFiles(
  sources: AsyncIterable<Source>,
  judge: JudgeJob,
  choices: CritiqueChoices,
): AsyncGenerator<CritiqueItem> {
  const critique = async (found: FoundTrace | Failure): Promise<CritiqueItem[]> => {
    if (!('trace' in found)) return [{ problem: found }];
    const { name } = found.job;
    try {
      const trace = await critiqueTrace(found, planFor(found, choices), judge.consult());
      return [
        { trace },
        ...failureItems([...failuresOf(found, name, trace.range.start.line), ...judgeFailures(trace)]),
      ];
    } catch (error) {
      return [{ problem: crashOn(name, found.record.start.line, error) }];
    }
  };
  for await (const source of sources)
    yield* wholeSource(inOrder(tracesOf(source), judge.concurrency, critique), source);
}

/** Only the choice of suspects needs the checks and the scorer to run. */
export async function estimateFiles(
  sources: AsyncIterable<Source>,
  choices: CritiqueChoices,
): Promise<CallEstimate> {
  let total = { fewest: 0, most: 0 };
  for await (const { job, records } of sources) {
    for await (const batch of inBatches(records(), job)) {
      const estimates =
        (choices.steps ?? 'all') === 'all'
          ? batch.flatMap((record) =>
              readSafely(record, job).traces.map((trace) => estimateFor(trace, choices)),
            )
          : (await examineRecords(batch, job)).flatMap(({ examined }) =>
              examined.map((each) => estimateCalls(each.trace, planFor(each, choices))),
            );
      total = estimates.reduce(addCalls, total);
    }
  }
  return total;
}

async function* tracesOf({ job, records }: Source): AsyncGenerator<FoundTrace | Failure> {
  for await (const batch of inBatches(records(), job)) {
    for (const { record, examined, failures } of await examineRecords(batch, job)) {
      yield* failures;
      for (const each of examined) {
        yield { ...each, record, job };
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
