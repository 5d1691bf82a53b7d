import path from 'node:path';
import { splitText } from '../formats/read';
import type { SourcedTrace, SourceRecord } from '../formats/record';
import type { TraceReport } from '../protocol/report';
import { BatchInput } from '../formats/files/batch-input';
import { configured, configuredForText } from '../workspace/config';
import { examine, type Examined } from './examine';
import type { CheckOptions, Job } from './options';
import { readSafely } from './read-safely';

/** One trace of a text. Give the options that the text was checked with. */
export interface TraceTarget extends Pick<CheckOptions, 'aggregate' | 'map' | 'force'> {
  /** A path, whose `steplint.jsonc` then applies, or any other name. */
  readonly file: string;
  readonly text: string;
  /** For a text that is not on disk: the file that it was taken from, whose calibration then applies. */
  readonly origin?: string | null;
  /** As the check reported it. The default is the first trace. */
  readonly trace?: Pick<TraceReport, 'id' | 'range'>;
}

export interface PlacedTrace extends Examined {
  readonly record: SourceRecord;
}

export interface FoundTrace extends PlacedTrace {
  readonly trace: SourcedTrace;
  /** Among the record's traces. */
  readonly position: number;
  readonly job: Job;
}

const NOT_HELD = 'The text does not hold this trace.';

/** Reads and examines the one trace. Rejects if the text does not hold it. */
export async function findTrace(target: TraceTarget, plainJob: Job): Promise<FoundTrace> {
  const found = await readTarget(target, plainJob);
  const [examined] = await examine([found.trace], found.job);
  if (!examined) throw new Error(NOT_HELD);
  return { ...found, examination: examined.examination };
}

export async function readTarget(
  { file, text, origin = null, trace: wanted }: TraceTarget,
  plainJob: Job,
): Promise<Omit<FoundTrace, 'examination'>> {
  const isOnDisk = path.isAbsolute(file);
  const { job } = await (isOnDisk ? configured(plainJob, file) : configuredForText(plainJob, origin));
  const records = splitText(text, job.name, job);
  const start = wanted?.range.start;
  const own = start
    ? records.findLast(
        (each) => (each.start.line - start.line || each.start.character - start.character) <= 0,
      )
    : records[0];
  const record = own && isOnDisk ? await new BatchInput(file).join(own) : own;
  const { traces = [], failures = [] } = record ? readSafely(record, job) : {};
  const position = wanted ? traces.findIndex(({ id }) => id === wanted.id) : 0;
  const trace = traces[position];
  if (!record || !trace) throw new Error(failures[0]?.message ?? NOT_HELD);
  return { record, trace, position, job };
}
