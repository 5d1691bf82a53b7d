// The work on a batch of records that any thread can do. Each task gives one list of items for each record.
import type { SourceRecord } from '../formats/record';
import type { TraceReport } from '../protocol/report';
import { examine } from './examine';
import { reportItems, type ExaminedRecord, type Item } from './items';
import type { Job } from './job';
import { readSafely } from './read';
import { summarise, type Summary } from './runs/summary';

interface Results {
  readonly report: TraceReport;
  readonly summarise: Summary;
}

export type Task = keyof Results;
export type ItemsOf<T extends Task> = Item<Results[T]>[];

const TASKS: { [T in Task]: (examined: ExaminedRecord, job: Job) => ItemsOf<T> } = {
  report: reportItems,
  summarise: (examined, job) =>
    reportItems(examined, job).map((item) =>
      'trace' in item ? { trace: summarise(item.trace, examined.record) } : item,
    ),
};

export async function runTask<T extends Task>(
  task: T,
  records: readonly SourceRecord[],
  job: Job,
): Promise<ItemsOf<T>[]> {
  return (await examineRecords(records, job)).map((examined) => TASKS[task](examined, job));
}

/** Reads the records and examines all their traces in one call to the scorer. */
export async function examineRecords(records: readonly SourceRecord[], job: Job): Promise<ExaminedRecord[]> {
  const reads = records.map((record) => readSafely(record, job));
  const examined = await examine(
    reads.flatMap(({ traces }) => traces),
    job,
  );
  return reads.map((read) => ({ ...read, examined: examined.splice(0, read.traces.length) }));
}
