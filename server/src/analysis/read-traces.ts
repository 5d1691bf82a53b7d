import { rangeFinder } from '../formats/record';
import type { Failure, Range } from '../protocol/report';
import { fileRecords } from '../formats/files/file-records';
import type { Span } from '../core/text/span';
import type { Trace } from '../core/trace/trace';
import { inBatches } from './batches';
import { configured } from '../workspace/config';
import type { Job } from './options';
import { readSafely } from './read-safely';
import { namedFile, type RunFile } from './read-run';

export interface ReadTrace {
  readonly file: string;
  readonly trace: Trace;
  readonly rangeOf: (span: Span) => Range;
}

/** The traces of some files, neither checked nor scored. */
export async function* readTraces(
  files: readonly RunFile[],
  plainJob: Job,
): AsyncGenerator<ReadTrace | { readonly problem: Failure }> {
  for (const given of files) {
    const { path, name: file } = namedFile(given);
    const { job, problems } = await configured({ ...plainJob, name: file }, path);
    yield* problems.map((problem) => ({ problem }));
    for await (const batch of inBatches(fileRecords(path, job), job.signal)) {
      for (const { record, traces, failures: unread } of batch.map((each) => readSafely(each, job))) {
        const rangeOf = rangeFinder(record);
        yield* unread.map((problem) => ({ problem: { file, ...problem } }));
        yield* traces.map((trace) => ({ file, trace, rangeOf }));
      }
    }
  }
}
