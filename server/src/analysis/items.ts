// The streams that the analysis gives: for each record, its traces and what failed, in the source's order.
import { reasonOf } from '../core/errors';
import type { Failure, Report, ReportItem, TraceReport } from '../protocol/report';
import type { Examined } from './examine';
import type { Job, Source } from './job';
import { failureOn, fileFailure, type ReadRecord, type ReadTrace } from './read';
import { reportTrace } from './report';

export type Item<T> = { readonly trace: T } | { readonly problem: Failure };

export function failureItems(failures: readonly Failure[]): { problem: Failure }[] {
  return failures.map((problem) => ({ problem }));
}

export function reportItems({ traces, failures }: ReadRecord<Examined>): ReportItem[] {
  const itemsOf = (examined: Examined): ReportItem[] => {
    try {
      return [{ trace: reportTrace(examined) }, ...failuresOf(examined)];
    } catch (error) {
      return [crashOn(examined, error)];
    }
  };
  return [...failureItems(failures), ...traces.flatMap(itemsOf)];
}

/** A bug that shows on one trace costs that trace, not the rest of the file. */
export function crashOn(read: ReadTrace, error: unknown): { problem: Failure } {
  return { problem: failureOn(read, `steplint failed on this trace: ${reasonOf(error)}`) };
}

/** A failed scorer is the whole source's failure, and failed checks are the trace's. */
export function failuresOf(examined: Examined): { problem: Failure }[] {
  const { checks, scorer } = examined.failures;
  return failureItems([
    ...(checks === null ? [] : [failureOn(examined, checks)]),
    ...(scorer === null ? [] : [fileFailure(examined.job.name, scorer)]),
  ]);
}

/**
 * Tells each failure of the whole source once. A record may lack its reference; if all do, the map is mistyped, and no
 * wrong answer would be noticed.
 */
export async function* wholeSource<T extends Pick<TraceReport, 'reference'>>(
  records: AsyncIterable<readonly Item<T>[]>,
  { job: { map, name, skip }, failures }: Source,
): AsyncGenerator<Item<T>> {
  yield* failureItems(failures);
  const told = new Set<string>();
  let [hasTraces, hasReference] = [false, false];
  for await (const items of records) {
    for (const item of items) {
      if ('trace' in item) [hasTraces, hasReference] = [true, hasReference || item.trace.reference !== null];
      else if (item.problem.line === null) {
        if (told.has(item.problem.message)) continue;
        told.add(item.problem.message);
      }
      yield item;
    }
  }
  if (map?.reference !== undefined && !skip && hasTraces && !hasReference)
    yield { problem: fileFailure(name, `No record has a reference at "${map.reference}".`) };
}

/** How every result of a job begins. */
export function headerOf({ scorer, aggregate }: Job): Pick<Report, 'schema' | 'scorer' | 'aggregate'> {
  return { schema: 1, scorer: scorer.id, aggregate };
}

export function reportOf(items: readonly ReportItem[], job: Job): Report {
  return {
    ...headerOf(job),
    traces: items.flatMap((item) => ('trace' in item ? item.trace : [])),
    problems: items.flatMap((item) => ('problem' in item ? item.problem : [])),
  };
}
