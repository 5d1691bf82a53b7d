import type { ReadOptions } from '../../formats/record';
import type { Ranking } from '../../protocol/ranking';
import type { Sample } from '../../protocol/runs';
import { contextDigest, sampleDigest } from '../../analysis/run-trace';
import { writeExport } from '../../workspace/files/write-export';
import type { Trace } from '../../core/trace/trace';
import { writtenText } from '../../core/trace/written-text';
import { runOutcomeChecker } from '../../analysis/examine';
import { exportByDigest, recordDigest } from '../../workspace/export-records';
import { namedFile, type RunFile } from '../../analysis/read-run';
import { CHANGED, reread, type RecordOfRun } from './reread';

export interface ExportedPicks {
  readonly count: number;
  /** False if the picks were written anew, as JSON lines. */
  readonly areUnchanged: boolean;
}

interface FoundPick extends Pick<RecordOfRun, 'record'> {
  readonly pick: Sample;
  readonly trace: Trace;
}

const LINES_NAME = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;

/** Copies the picks' records, unless that would bring their rivals along or mix the formats of several files. */
export async function exportPicks(
  files: readonly RunFile[],
  { groups }: Pick<Ranking, 'groups'>,
  target: string,
  options: ReadOptions,
): Promise<ExportedPicks> {
  const picks = groups.flatMap(({ best, samples }) => (best === null ? [] : samples.slice(0, 1)));
  if (picks.length === 0) throw new Error(`There is no pick, so ${target} was not written.`);
  const paths = files.map((file) => namedFile(file).path);
  const [only] = paths;
  const sharesRecords = groups.some(({ samples }) => samples.some(({ place }) => place.trace > 0));
  const found = findAgain(files, picks, options);
  if (only !== undefined && paths.length === 1 && !sharesRecords) {
    const digests: string[] = [];
    for await (const { record } of found) digests.push(recordDigest(record));
    await exportByDigest(only, digests, target, options.map);
    return { count: picks.length, areUnchanged: true };
  }
  if (!LINES_NAME.test(target)) {
    const cause = sharesRecords ? 'A record holds several samples' : 'The run has several files';
    throw new Error(`${cause}, so the picks are written as JSON lines. Give a name that ends in .jsonl.`);
  }
  await writeExport(target, linesOf(found), paths);
  return { count: picks.length, areUnchanged: false };
}

/** By what they say, since the files may have changed after they were ranked. Throws at the end if one is gone. */
async function* findAgain(
  files: readonly RunFile[],
  picks: readonly Sample[],
  options: ReadOptions,
): AsyncGenerator<FoundPick> {
  const waiting = new Map(picks.map((pick) => [pick.digest + pick.file, pick]));
  for await (const { file, record, traces } of reread(files, options)) {
    for (const trace of traces()) {
      const key = digestOf(trace) + file;
      const pick = waiting.get(key);
      if (pick) yield { pick, trace, record };
      waiting.delete(key);
    }
  }
  if (waiting.size > 0) throw new Error(CHANGED);
}

function digestOf(trace: Trace): string {
  return sampleDigest({
    ...trace,
    problem: trace.problem?.text ?? null,
    contextDigest: contextDigest(trace),
    answer: runOutcomeChecker(trace).verdict.answer?.text ?? null,
  });
}

async function* linesOf(found: AsyncIterable<FoundPick>): AsyncGenerator<string> {
  for await (const { pick, trace } of found) {
    const [thinking, response] = [writtenText(trace, 'thinking'), writtenText(trace, 'reply')];
    const fields = { id: pick.id, problem: trace.problem?.text, thinking: thinking || undefined, response };
    yield `${JSON.stringify({ ...fields, reference: pick.reference ?? undefined })}\n`;
  }
}
