import type { SourceRecord } from '../formats/record';
import { comparePositions } from '../protocol/positions';
import type { RecordPlace } from '../protocol/records';
import type { TraceReport } from '../protocol/report';
import type { Analysis } from './analysis';
import type { FoundTrace } from './examine';
import { knownCritique } from './known-critiques';
import { documentInput, inputOf, type RunFile } from './input';
import type { CheckOptions } from './job';
import { readTraces, type ReadTrace } from './read';
import { reportTrace } from './report';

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

export const CHANGED = 'The file has changed since it was read.';
const NOT_HELD = 'The text does not hold this trace.';

/** Rejects if the text does not hold the trace. */
export async function findTrace(
  analysis: Analysis,
  target: TraceTarget,
  signal?: AbortSignal,
): Promise<FoundTrace> {
  const { record, trace, job } = await readTarget(analysis, target, signal);
  const examined = (await analysis.store.examine([record], job))[0]?.traces[trace.place.trace];
  if (!examined) throw new Error(NOT_HELD);
  return { ...examined, check: (reasoning) => analysis.store.checkJudge(reasoning) };
}

export async function readTarget(
  analysis: Analysis,
  { file, text, origin, trace: wanted, ...options }: TraceTarget,
  signal?: AbortSignal,
): Promise<ReadTrace> {
  const { job, records } = await analysis.open(documentInput(file, text, origin), { ...options, signal });
  let record: SourceRecord | undefined;
  for await (const each of records()) {
    if (wanted ? comparePositions(each.start, wanted.range.start) > 0 : record) break;
    record = each;
  }
  const read = record && readTraces(record, job);
  const found = read?.traces.find(({ trace }) => !wanted || trace.id === wanted.id);
  if (!found) throw new Error(read?.failures[0]?.message ?? NOT_HELD);
  return found;
}

/** Rejects if the trace is no longer there. */
export async function reportAt(
  analysis: Analysis,
  file: RunFile,
  place: RecordPlace,
  options: CheckOptions,
): Promise<TraceReport> {
  const { job, records } = await analysis.open(inputOf(file, options.name), options);
  for await (const record of records()) {
    job.signal?.throwIfAborted();
    if (record.index !== place.record) continue;
    const examined = (await analysis.store.examine([record], job))[0]?.traces[place.trace];
    if (!examined) break;
    const report = reportTrace(examined);
    const method = await job.critiquesBy?.methodUsedOn(report);
    return (method && (await knownCritique(examined, method))) ?? report;
  }
  throw new Error(`${job.name}: ${CHANGED}`);
}
