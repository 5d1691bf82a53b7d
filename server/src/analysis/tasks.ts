// The work on a batch of records that any thread can do. Each task gives one list of items for each record.
import type { SourceRecord } from '../formats/record';
import type { TraceReport } from '../protocol/report';
import { examineRecords, type Examined } from './examine';
import { reportItems, type Item } from './items';
import type { Job } from './job';
import type { ReadRecord } from './read';
import { summariser, type Summary } from './runs/summary';

interface Results {
  readonly report: TraceReport;
  readonly summarise: Summary;
}

export type Task = keyof Results;
export type ItemsOf<T extends Task> = Item<Results[T]>[];

const TASKS: { [T in Task]: (examined: ReadRecord<Examined>) => ItemsOf<T> } = {
  report: reportItems,
  summarise: (read) => {
    const summarise = summariser();
    return reportItems(read).map((item) =>
      'trace' in item ? { trace: summarise(item.trace, read.record) } : item,
    );
  },
};

export async function runTask<T extends Task>(
  task: T,
  records: readonly SourceRecord[],
  job: Job,
): Promise<ItemsOf<T>[]> {
  return (await examineRecords(records, job)).map(TASKS[task]);
}
