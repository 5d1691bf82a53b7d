import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { groupBy } from '../../labels/statistics';
import type { Exported } from '../../protocol/explorer';
import { fileRecords } from '../../runtime/files/file-records';
import { exportRecords, refuseToReplace, writeExport } from '../records/export-records';
import { digestOf, type KnownTrace, type RunFile } from './known-records';

type Traces = readonly KnownTrace[];

/** Writes the records that hold the chosen traces. Nothing is written if one of them has changed since it was listed. */
export async function exportRows(chosen: Traces, all: Traces, target: string): Promise<Exported> {
  const exports = [...groupBy(chosen, ({ file }) => file.path).values()].flatMap((traces) => {
    const file = traces[0]?.file;
    const digests = new Map(traces.map(({ listing, digest }) => [listing.place.record, digest]));
    return file ? { file, digests, copy: path.join(target, file.name) } : [];
  });
  for (const { file, digests, copy } of exports) {
    // The user has agreed to replace the target, but was never asked about the files within it.
    if (file.name !== '' && existsSync(copy)) throw new Error(`${copy} exists. Choose a new folder.`);
    await refuseIfChanged(file, digests);
  }
  for (const { file, digests, copy } of exports) {
    await mkdir(path.dirname(copy), { recursive: true });
    await exportRecords(file.path, new Set(digests.keys()), copy, file.map);
  }
  const written = new Set(chosen.map(({ digest }) => digest));
  return {
    traces: chosen.length,
    others: all.filter(({ digest }) => written.has(digest)).length - chosen.length,
  };
}

async function refuseIfChanged(file: RunFile, digests: ReadonlyMap<number, string>): Promise<void> {
  let unchanged = 0;
  for await (const record of fileRecords(file.path, file))
    if (digests.has(record.index) && digests.get(record.index) === digestOf(file, record)) unchanged++;
  if (unchanged < digests.size)
    throw new Error(
      `${path.basename(file.path)} has changed since it was listed. Export again once it is read.`,
    );
}

/** Where the list separator is a semicolon, a spreadsheet starts a cell after each, even within our quotes. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+\-@])/g;

/** One line for each trace, in the order given. No text in it reads as a formula. */
export async function exportCsv(chosen: Traces, all: Traces, target: string): Promise<Exported> {
  for (const source of new Set(all.map(({ file }) => file.path))) await refuseToReplace(source, target);
  const csv = stringify(chosen.map(cellsOf), {
    bom: true,
    header: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    cast: { string: (text) => text.replace(/\s+/g, ' ').trim().replace(FORMULA_AFTER_SEMICOLON, ";'") },
  });
  await writeExport(target, [csv]);
  return { traces: chosen.length, others: 0 };
}

function cellsOf({ file, listing, result }: KnownTrace): Record<string, string | number | null | undefined> {
  const fault = result?.fault;
  const rounded = (share?: number | null): number | null =>
    typeof share === 'number' ? Number(share.toFixed(4)) : null;
  return {
    file: file.name || path.basename(file.path),
    record: listing.place.record + 1,
    id: listing.id,
    outcome: result?.outcome,
    answer: result?.answer,
    reference: result?.reference,
    score: rounded(result?.score),
    first_error: fault && (fault.step === null ? 'answer' : fault.step + 1),
    severity: fault?.source,
    rule: fault?.kind,
    message: fault?.message,
    failed_gates: result?.failures.flatMap(({ source, kind }) => (source === 'gate' ? kind : [])).join(', '),
    steps: listing.stepCount,
    characters: listing.characters,
    share_after_answer: rounded(result?.afterAnswer),
    problem: listing.problem,
  };
}
