import type { SourceRecord } from '../formats/record';
import type { Failure, ReportItem } from '../protocol/report';
import { reasonOf } from '../core/errors';
import type { Trace } from '../core/trace/trace';
import { examine, type Examined } from './examine';
import type { Job } from './options';
import { readSafely } from './read-safely';
import { withGates } from './with-gates';
import { reportTrace, sourceOf, type Source } from './trace-report';

export interface ExaminedRecord {
  readonly record: SourceRecord;
  readonly examined: readonly Examined[];
  readonly problems: readonly Omit<Failure, 'file'>[];
}

export async function checkBatch(records: readonly SourceRecord[], job: Job): Promise<ReportItem[]> {
  return (await examineRecords(records, job)).flatMap((examined) => itemsOf(examined, job));
}

/** Reads the records and examines all their traces in one call to the scorer. */
export async function examineRecords(records: readonly SourceRecord[], job: Job): Promise<ExaminedRecord[]> {
  const readings = records.map((record) => readSafely(record, job));
  const traces = readings.flatMap((reading): readonly Trace[] => reading.traces);
  const examined = await examine(traces, job);
  return readings.map((reading) => ({
    ...reading,
    problems: reading.failures,
    examined: examined.splice(0, reading.traces.length),
  }));
}

export function itemsOf({ record, examined, problems }: ExaminedRecord, job: Job): ReportItem[] {
  const { name } = job;
  const source = sourceOf(record, name);
  return [
    ...problems.map((problem) => ({ problem: { file: name, ...problem } })),
    ...examined.flatMap((each) => traceItems(each, source, job)),
  ];
}

/** A bug that shows on one trace costs that trace, not the rest of the file. */
function traceItems(examined: Examined, source: Source, job: Job): ReportItem[] {
  const { line } = source.rangeOf(examined.trace.span).start;
  try {
    const failures = failuresOf(examined, source.name, line).map((problem) => ({ problem }));
    return [{ trace: withGates(reportTrace(examined, source, job), examined, job.gates ?? []) }, ...failures];
  } catch (error) {
    return [
      { problem: { file: source.name, line, message: `steplint failed on this trace: ${reasonOf(error)}` } },
    ];
  }
}

/** A failed scorer is the whole source's problem, and failed checks are the trace's. */
export function failuresOf({ examination }: Examined, file: string, line: number): Failure[] {
  const { checks, scorer } = examination.failures;
  return [
    ...(checks === null ? [] : [{ file, line, message: checks }]),
    ...(scorer === null ? [] : [{ file, line: null, message: scorer }]),
  ];
}
