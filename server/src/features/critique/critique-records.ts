import type { SourceRecord } from '../../formats/record';
import type { CritiquedTrace, CritiqueItem } from '../../protocol/critique';
import type { Failure } from '../../protocol/report';
import { reasonOf } from '../../core/errors';
import { inBatches } from '../../analysis/batches';
import { examineRecords, failuresOf } from '../../analysis/check-batch';
import type { Job } from '../../analysis/options';
import type { PlacedTrace } from '../../analysis/target';

/** The traces and problems of a source in its order, with a few traces before the judge at a time. */
export async function* critiqueRecords(
  records: AsyncIterable<SourceRecord>,
  job: Job,
  atOnce: number,
  critique: (placed: PlacedTrace) => Promise<CritiquedTrace>,
): AsyncGenerator<CritiqueItem> {
  const underWay: Promise<CritiqueItem[]>[] = [];
  for await (const batch of inBatches(records, job.signal)) {
    for (const { record, examined, problems } of await examineRecords(batch, job)) {
      const unread = problems.map((problem) => ({ problem: { file: job.name, ...problem } }));
      if (unread.length > 0) underWay.push(Promise.resolve(unread));
      for (const each of examined) {
        underWay.push(itemsFor({ ...each, record }, job.name, critique));
        for (const earliest of underWay.splice(0, underWay.length - atOnce)) yield* await earliest;
        job.signal?.throwIfAborted();
      }
    }
  }
  for (const rest of underWay) yield* await rest;
}

/** A bug that shows on one trace costs that trace, not the rest of the file. */
async function itemsFor(
  placed: PlacedTrace,
  file: string,
  critique: (placed: PlacedTrace) => Promise<CritiquedTrace>,
): Promise<CritiqueItem[]> {
  try {
    const trace = await critique(placed);
    const problems = [...failuresOf(placed, file, trace.range.start.line), ...judgeFailures(trace)];
    return [{ trace }, ...problems.map((problem) => ({ problem }))];
  } catch (error) {
    const message = `steplint failed on this trace: ${reasonOf(error)}`;
    return [{ problem: { file, line: placed.record.start.line, message } }];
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
