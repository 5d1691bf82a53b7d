// The files of a run once more, for the text that a summary does not keep.
import { stepHashesOf } from '../../core/trace/identity';
import type { Reasoning } from '../../core/trace/trace';
import type { SourceRecord } from '../../formats/record';
import type { RecordPlace } from '../../protocol/records';
import type { TraceReport } from '../../protocol/report';
import type { Analysis } from '../analysis';
import { reasoningOf } from '../examine';
import type { Files } from '../input';
import type { CheckOptions, Job } from '../job';
import { readSafely } from '../read';
import type { RunTrace } from './run-trace';

export const CHANGED = 'The file has changed since it was read.';

export interface RecordOfRun {
  readonly record: SourceRecord;
  readonly job: Job;
}

export async function* reread(
  analysis: Analysis,
  files: Files,
  options: CheckOptions,
): AsyncGenerator<RecordOfRun> {
  for await (const { job, records } of analysis.openAll(files, options)) {
    for await (const record of records()) {
      job.signal?.throwIfAborted();
      yield { record, job };
    }
  }
}

export async function reportAt(
  analysis: Analysis,
  file: Files,
  place: RecordPlace,
  options: CheckOptions,
): Promise<TraceReport> {
  for await (const { record, job } of reread(analysis, file, options)) {
    if (record.index !== place.record) continue;
    for (const item of (await analysis.store.report([record], job))[0]?.items ?? [])
      if ('trace' in item && item.trace.place.trace === place.trace) return item.trace;
    break;
  }
  throw new Error(CHANGED);
}

/** For a judge, who never gets a reference. No record is parsed until it is asked for. */
export async function textsOf(records: AsyncIterable<RecordOfRun>): Promise<(trace: RunTrace) => Reasoning> {
  const byPlace = new Map<string, RecordOfRun>();
  for await (const each of records) byPlace.set(`${each.record.index} ${each.job.name}`, each);
  return ({ sample: { file, place }, stepHashes }) => {
    const found = byPlace.get(`${place.record} ${file}`);
    const trace = found && readSafely(found.record, found.job).traces[place.trace];
    if (!trace || stepHashesOf(trace).join() !== stepHashes.join()) throw new Error(CHANGED);
    return reasoningOf(trace);
  };
}
