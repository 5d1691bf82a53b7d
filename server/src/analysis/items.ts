// The streams that the analysis gives: for each record, its traces and what failed, in the source's order.
import { reasonOf } from '../core/errors';
import { rangeFinder, type SourcedTrace } from '../formats/record';
import type { Failure, Report, ReportItem, TraceReport } from '../protocol/report';
import type { Examined } from './examine';
import type { Job, Source } from './job';
import type { ReadRecord } from './read';
import { reportTrace } from './report';

export type Item<T> = { readonly trace: T } | { readonly problem: Failure };

export interface ExaminedRecord extends ReadRecord {
  readonly examined: readonly Examined<SourcedTrace>[];
}

export function failureItems(failures: readonly Failure[]): { problem: Failure }[] {
  return failures.map((problem) => ({ problem }));
}

/** A bug that shows on one trace costs that trace, not the rest of the file. */
export function reportItems({ record, examined, failures }: ExaminedRecord, job: Job): ReportItem[] {
  const rangeOf = rangeFinder(record);
  const itemsOf = (each: Examined): ReportItem[] => {
    const { line } = rangeOf(each.trace.span).start;
    try {
      return [
        { trace: reportTrace(each, record, job, rangeOf) },
        ...failureItems(failuresOf(each, job.name, line)),
      ];
    } catch (error) {
      return failureItems([crashOn(job.name, line, error)]);
    }
  };
  return [...failureItems(failures), ...examined.flatMap(itemsOf)];
}

export function crashOn(file: string, line: number, error: unknown): Failure {
  return { file, line, message: `steplint failed on this trace: ${reasonOf(error)}` };
}

/** A failed scorer is the whole source's failure, and failed checks are the trace's. */
export function failuresOf(
  { failures: { checks, scorer } }: Examined,
  file: string,
  line: number,
): Failure[] {
  return [
    ...(checks === null ? [] : [{ file, line, message: checks }]),
    ...(scorer === null ? [] : [{ file, line: null, message: scorer }]),
  ];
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
    yield {
      problem: { file: name, line: null, message: `No record has a reference at "${map.reference}".` },
    };
}

export function reportOf(items: readonly ReportItem[], { scorer, aggregate }: Job): Report {
  return {
    schema: 1,
    scorer: scorer.id,
    aggregate,
    traces: items.flatMap((item) => ('trace' in item ? item.trace : [])),
    problems: items.flatMap((item) => ('problem' in item ? item.problem : [])),
  };
}
