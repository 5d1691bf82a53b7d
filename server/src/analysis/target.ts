import type { SourcedTrace, SourceRecord } from '../formats/record';
import type { JudgeInput } from '../models/judges/methods/method';
import { comparePositions } from '../protocol/positions';
import type { TraceReport } from '../protocol/report';
import type { Analysis } from './analysis';
import type { Examined } from './examine';
import { documentInput } from './input';
import type { CheckOptions, Job } from './job';
import { readSafely, type ReadRecord } from './read';

/** One trace of a text. Give the options that the text was checked with. */
export interface TraceTarget extends Pick<CheckOptions, 'scorer' | 'aggregate' | 'map' | 'force'> {
  /** A path, whose `steplint.jsonc` then applies, or any other name. */
  readonly file: string;
  readonly text: string;
  /** For a text that is not on disk: the file that it was taken from, whose workspace then applies. */
  readonly origin?: string | null;
  /** As the check reported it. The default is the first trace. */
  readonly trace?: Pick<TraceReport, 'id' | 'range'>;
}

interface Found {
  readonly trace: SourcedTrace;
  readonly record: SourceRecord;
  readonly job: Job;
}

export type FoundTrace = Examined<SourcedTrace> & Found & Partial<Pick<JudgeInput, 'check'>>;

const NOT_HELD = 'The text does not hold this trace.';

/** Rejects if the text does not hold the trace. */
export async function findTrace(
  analysis: Analysis,
  target: TraceTarget,
  signal?: AbortSignal,
): Promise<FoundTrace> {
  const { record, trace, job } = await readTarget(analysis, target, signal);
  const examined = (await analysis.store.examine([record], job))[0]?.examined[trace.place.trace];
  if (!examined) throw new Error(NOT_HELD);
  return { ...examined, record, job, check: (reasoning) => analysis.store.checkJudge(reasoning) };
}

export async function readTarget(
  analysis: Analysis,
  target: TraceTarget,
  signal?: AbortSignal,
): Promise<Found> {
  const { file, text, origin, scorer, aggregate, map, force, trace: wanted } = target;
  const { job, records } = await analysis.open(
    { ...documentInput(file, origin), text },
    { scorer, aggregate, map, force, signal },
  );
  let record: SourceRecord | undefined;
  for await (const each of records()) {
    if (wanted ? comparePositions(each.start, wanted.range.start) > 0 : record) break;
    record = each;
  }
  const read: Partial<ReadRecord> = record ? readSafely(record, job) : {};
  const trace = read.traces?.find(({ id }) => !wanted || id === wanted.id);
  if (!record || !trace) throw new Error(read.failures?.[0]?.message ?? NOT_HELD);
  return { record, trace, job };
}
