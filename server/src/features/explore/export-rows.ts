import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Exported } from '../../protocol/explorer';
import { exportName, writeExport } from '../../workspace/files/write-export';
import { groupBy } from '../../core/text/group-by';
import { exportByDigest } from '../../workspace/export-records';
import type { Row } from './rows';

type Traces = readonly Row[];

/** Writes the records that hold the chosen traces. Nothing is left behind if one of them has changed since it was listed. */
export async function exportRows(chosen: Traces, all: Traces, target: string): Promise<Exported> {
  const records = new Map(chosen.map((trace) => [recordOf(trace), trace]));
  const exports = [...groupBy([...records.values()], ({ file }) => file.path).values()].flatMap((traces) => {
    const file = traces[0]?.file;
    const digests = traces.map(({ digest }) => digest);
    return file ? { file, digests, copy: path.join(target, exportName(file.name)) } : [];
  });
  // The user has agreed to replace the target, but was never asked about the files within it.
  const taken = exports.find(({ file, copy }) => file.name !== '' && existsSync(copy));
  if (taken) throw new Error(`${taken.copy} exists. Choose a new folder.`);
  const written: string[] = [];
  try {
    for (const { file, digests, copy } of exports) {
      await exportByDigest(file.path, digests, copy);
      written.push(copy);
    }
  } catch (error) {
    for (const copy of written) await rm(copy);
    throw error;
  }
  return {
    traces: chosen.length,
    others: all.filter((trace) => records.has(recordOf(trace))).length - chosen.length,
  };
}

function recordOf({ file, listing }: Row): string {
  return `${listing.place.record} ${file.path}`;
}

/** Where the list separator is a semicolon, a spreadsheet starts a cell after each, even within our quotes. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[=+\-@])/g;

/** One line for each trace, in the order given. No text in it reads as a formula. */
export async function exportCsv(chosen: Traces, all: Traces, target: string): Promise<Exported> {
  const csv = stringify(chosen.map(cellsOf), {
    bom: true,
    header: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    cast: { string: (text) => text.replace(/\s+/g, ' ').trim().replace(FORMULA_AFTER_SEMICOLON, ";'") },
  });
  await writeExport(target, [csv], [...new Set(all.map(({ file }) => file.path))]);
  return { traces: chosen.length, others: 0 };
}

function cellsOf({ file, listing, result }: Row): Record<string, string | number | null | undefined> {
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
    task: listing.taskId,
    trial: listing.trial,
    reward: listing.reward,
    calls: listing.calls?.count,
    failed_calls: listing.calls?.failed,
    tokens: listing.tokens?.total,
    disputed_grade: result?.disputedGrade,
  };
}
