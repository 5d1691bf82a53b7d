import type { ReadOptions } from '../../formats/record';
import { groupBy } from '../../labels/statistics';
import type { Ranking } from '../../protocol/ranking';
import type { Sample } from '../../protocol/runs';
import { writtenText } from '../../trace/written-text';
import { exportRecords, refuseToReplace, writeExport } from '../records/export-records';
import { namedFile, type RunFile } from './read-run';
import { CHANGED, recordKey, reread } from './reread';

export interface ExportedPicks {
  readonly count: number;
  /** False if the picks were written anew, as JSON lines. */
  readonly areUnchanged: boolean;
}

const LINES_NAME = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;

/** Copies the picks' records, unless that would bring their rivals along or mix the formats of several files. */
export async function exportPicks(
  files: readonly RunFile[],
  { groups }: Pick<Ranking, 'groups'>,
  target: string,
  options: ReadOptions,
): Promise<ExportedPicks> {
  const paths = files.map((file) => namedFile(file).path);
  for (const path of paths) await refuseToReplace(path, target);
  const picks = groups.flatMap(({ best, samples }) => (best === null ? [] : samples.slice(0, 1)));
  const [only] = paths;
  const sharesRecords = groups.some(({ samples }) => samples.some(({ place }) => place.trace > 0));
  if (only !== undefined && paths.length === 1 && !sharesRecords) {
    await exportRecords(only, new Set(picks.map(({ place }) => place.record)), target, options.map);
    return { count: picks.length, areUnchanged: true };
  }
  if (!LINES_NAME.test(target)) {
    const cause = sharesRecords ? 'A record holds several samples' : 'The run has several files';
    throw new Error(`${cause}, so the picks are written as JSON lines. Give a name that ends in .jsonl.`);
  }
  await writeExport(target, linesOf(files, picks, options));
  return { count: picks.length, areUnchanged: false };
}

async function* linesOf(
  files: readonly RunFile[],
  picks: readonly Sample[],
  options: ReadOptions,
): AsyncGenerator<string> {
  const waiting = groupBy(picks, ({ file, place }) => recordKey(file, place.record));
  for await (const { file, record, traces } of reread(files, options)) {
    const key = recordKey(file, record.index);
    for (const { id, place, reference } of waiting.get(key) ?? []) {
      const trace = traces()[place.trace];
      if (trace?.id !== id) throw new Error(CHANGED);
      const [thinking, response] = [writtenText(trace, 'thinking'), writtenText(trace, 'reply')];
      const fields = { id, problem: trace.problem?.text, thinking: thinking || undefined, response };
      yield `${JSON.stringify({ ...fields, reference: reference ?? undefined })}\n`;
    }
    waiting.delete(key);
  }
  if (waiting.size > 0) throw new Error(CHANGED);
}
