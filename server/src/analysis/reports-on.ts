import type { SourceRecord } from '../formats/record';
import type { ReportItem } from '../protocol/report';
import type { Identity } from '../protocol/vocabulary';
import type { Analysis } from './analysis';
import type { Input } from './input';
import type { CheckOptions } from './job';
import { readSafely } from './read';
import { isCalled } from './runs/fault-groups';

/** Given an id, only the records that hold such a trace are checked, and it throws if none does. */
export async function* reportsOn(
  analysis: Analysis,
  inputs: readonly Input[],
  id: string | undefined,
  options: CheckOptions,
): AsyncGenerator<ReportItem> {
  let isFound = false;
  for (const input of inputs) {
    const source = await analysis.open(input, options);
    const isWanted = (trace: Identity): boolean =>
      id === undefined || isCalled(id, { ...trace, file: input.name });
    const skip = (record: SourceRecord): boolean => !readSafely(record, source.job).traces.some(isWanted);
    const job = id === undefined ? source.job : { ...source.job, skip };
    for await (const item of analysis.reports({ ...source, job })) {
      if ('trace' in item && !isWanted(item.trace)) continue;
      isFound ||= 'trace' in item;
      yield item;
    }
  }
  if (id !== undefined && !isFound) throw new Error(`No trace that can be read has the id "${id}".`);
}
