import { rangeFinder, type SourceRecord } from '../formats/record';
import type { Problem, Report, ReportItem, TraceReport } from '../protocol/report';
import type { Trace } from '../trace/trace';
import { inBatches } from './batches';
import { examine, type Examined } from './examine';
import type { Job } from './options';
import { readSafely } from './read-safely';
import { reportTrace } from './trace-report';

export interface ExaminedRecord {
  readonly record: SourceRecord;
  readonly examined: readonly Examined[];
  readonly problems: readonly Omit<Problem, 'file'>[];
}

export const NO_TRACE = 'No trace found.';

/** The traces and problems of a source, in its order, holding one batch in memory at a time. */
export function checkRecords(
  records: AsyncIterable<SourceRecord> | Iterable<SourceRecord>,
  job: Job,
): AsyncGenerator<ReportItem> {
  async function* items(): AsyncGenerator<ReportItem> {
    for await (const batch of inBatches(records, job.signal)) {
      for (const examined of await examineRecords(batch, job)) yield* itemsOf(examined, job.name);
    }
  }
  return asOneSource(items(), job.name);
}

/** Reads the records and examines all their traces in one call to the scorer. */
export async function examineRecords(records: readonly SourceRecord[], job: Job): Promise<ExaminedRecord[]> {
  const readings = records.map((record) => readSafely(record, job));
  const traces = readings.flatMap((reading): readonly Trace[] => reading.traces);
  const examined = await examine(traces, job);
  return readings.map((reading) => ({ ...reading, examined: examined.splice(0, reading.traces.length) }));
}

export function itemsOf({ record, examined, problems }: ExaminedRecord, name: string): ReportItem[] {
  const source = { name, rangeOf: rangeFinder(record), isEditable: record.readOnly === null };
  return [
    ...problems.map((problem) => ({ problem: { file: name, ...problem } })),
    ...examined.flatMap((each): ReportItem[] => {
      const trace = reportTrace(each, source);
      return [{ trace }, ...failuresOf(each, name, trace.range.start.line).map((problem) => ({ problem }))];
    }),
  ];
}

/** A failed scorer is the whole source's problem, and failed checks are the trace's. */
function failuresOf({ examination }: Examined, file: string, line: number): Problem[] {
  const { checks, scorer } = examination.failures;
  return [
    ...(checks === null ? [] : [{ file, line, message: checks }]),
    ...(scorer === null ? [] : [{ file, line: null, message: scorer }]),
  ];
}

/** Tells each problem of the whole source once, and says so if the source gave nothing at all. */
export async function* asOneSource(
  items: AsyncIterable<ReportItem> | Iterable<ReportItem>,
  name: string,
): AsyncGenerator<ReportItem> {
  const told = new Set<string>();
  let isEmpty = true;
  for await (const item of items) {
    isEmpty = false;
    if ('problem' in item && item.problem.line === null) {
      if (told.has(item.problem.message)) continue;
      told.add(item.problem.message);
    }
    yield item;
  }
  if (isEmpty) yield { problem: { file: name, line: null, message: NO_TRACE } };
}

export async function collectReport(
  items: AsyncIterable<ReportItem> | Iterable<ReportItem>,
  { scorer, aggregate }: Job,
): Promise<Report> {
  const traces: TraceReport[] = [];
  const problems: Problem[] = [];
  for await (const item of items) {
    if ('trace' in item) traces.push(item.trace);
    else problems.push(item.problem);
  }
  return { schema: 1, scorer: scorer.id, aggregate, traces, problems };
}
