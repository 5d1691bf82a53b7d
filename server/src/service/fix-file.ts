import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import type { Problem } from '../protocol/report';
import { fileRecords } from '../runtime/files/file-records';
import { isWritable, READ_ONLY } from '../runtime/files/is-writable';
import { reasonOf } from '../runtime/reason';
import { applyEdits, textAt } from '../text/span';
import { planFixes, type FixPlan } from './fix-records';
import type { Job } from './options';
import { writeWhole } from '../runtime/files/write-whole';

export interface FileFix {
  /** The file's whole text before and after; null if nothing changes. */
  readonly change: { readonly before: string; readonly after: string } | null;
  /** How many slips the change corrects. */
  readonly fixed: number;
  /** What could not be fixed, with the reason. */
  readonly problems: readonly Problem[];
}

/** The old and the new text are both held in memory. */
const MAX_MEGABYTES = 200;
const CHANGED_MEANWHILE = 'The file changed while it was being checked.';

/** Corrects a file's proved slips: all at once, or not at all. */
export async function fixFile(file: string, job: Job, write: boolean): Promise<FileFix> {
  const { edits, fixed, problems } = await planFixes(fileRecords(file, job), job);
  if (edits.length === 0) return { change: null, fixed, problems };
  try {
    return { change: await rewrite(file, edits, write), fixed, problems };
  } catch (error) {
    const refusal = { file: job.name, line: null, message: `Not fixed. ${reasonOf(error)}` };
    return { change: null, fixed: 0, problems: [...problems, refusal] };
  }
}

async function rewrite(file: string, edits: FixPlan['edits'], write: boolean): Promise<FileFix['change']> {
  const { size, mtimeMs } = await stat(file);
  if (size > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`The file is over ${MAX_MEGABYTES} MB. Split it first.`);
  const bytes = await readFile(file);
  if (!isUtf8(bytes)) throw new Error('The file is not UTF-8, so saving it would change other bytes.');
  const before = bytes.toString();
  if (edits.some(({ span, oldText }) => textAt(before, span) !== oldText)) throw new Error(CHANGED_MEANWHILE);
  const after = applyEdits(before, edits);
  if (write) {
    // An atomic write replaces the file, which its own permissions would not prevent.
    if (!(await isWritable(file))) throw new Error(READ_ONLY);
    if ((await stat(file)).mtimeMs !== mtimeMs) throw new Error(CHANGED_MEANWHILE);
    await writeWhole(file, after);
  }
  return { before, after };
}
