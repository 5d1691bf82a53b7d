import type { ReadOptions, SourceRecord } from '../../formats/record';
import { stepHashesOf, type RunTrace } from '../../analysis/run-trace';
import { fileRecords } from '../../formats/files/file-records';
import type { Reasoning, Trace } from '../../core/trace/trace';
import { configuredFieldMap } from '../../workspace/config';
import { readSafely } from '../../analysis/read-safely';
import { namedFile, type RunFile } from '../../analysis/read-run';

export interface RecordOfRun {
  /** What reports call its file. */
  readonly file: string;
  readonly record: SourceRecord;
  readonly traces: () => readonly Trace[];
}

export const CHANGED = 'The file has changed since it was read.';

/** The files' records once more, for the text that a run does not keep. None is parsed until it is asked for. */
export async function* reread(files: readonly RunFile[], options: ReadOptions): AsyncGenerator<RecordOfRun> {
  for (const { path, name } of files.map(namedFile)) {
    const map = options.map ?? (await configuredFieldMap(path).catch(() => undefined));
    const reading = { map, force: options.force };
    for await (const record of fileRecords(path, reading))
      yield { file: name, record, traces: () => readSafely(record, reading).traces };
  }
}

/** For a judge, who never gets a reference. */
export async function textsOf(
  files: readonly RunFile[],
  options: ReadOptions,
): Promise<(trace: RunTrace) => Reasoning> {
  const records = new Map<string, RecordOfRun>();
  for await (const each of reread(files, options)) records.set(recordKey(each.file, each.record.index), each);
  return ({ sample: { file, place }, stepHashes }) => {
    const trace = records.get(recordKey(file, place.record))?.traces()[place.trace];
    if (!trace || stepHashesOf(trace).join() !== stepHashes.join()) throw new Error(CHANGED);
    const { context, problem, steps, answer } = trace;
    return { context, problem, steps, answer };
  };
}

function recordKey(file: string, record: number): string {
  return `${record} ${file}`;
}
