import type { SourceRecord } from '../../formats/record';
import type { Encoding } from '../../formats/files/encoding';
import { ARCHIVE, encodingOf, fileChunks, packagingOf, readFailure } from '../../formats/files/file-bytes';
import { CHANGED_MEANWHILE, replaceBytes } from '../../workspace/files/replace-bytes';
import { writeExport } from '../../workspace/files/write-export';
import { reasonOf } from '../../core/errors';
import { applyEdits, textAt } from '../../core/text/span';
import { notFixed, planFixes, type FixCounts, type FixOptions } from './fix-records';
import type { Source } from '../../analysis/job';

export interface FileFixOptions extends FixOptions {
  /** Writes a corrected copy there, and leaves the file as it is. A data file needs this, or `dryRun`. */
  readonly output?: string;
  /** Writes nothing. */
  readonly dryRun?: boolean;
}

export interface FileFix extends FixCounts {
  /** The file's whole text before and after; null if nothing changes. */
  readonly change: { readonly before: string; readonly after: string } | null;
  /** The file that was written; null if none was. */
  readonly written: string | null;
}

const NOT_FIXED = { change: null, written: null, fixed: 0, graded: 0 };

/** The old and the new text are both held in memory. */
const MAX_MEGABYTES = 200;
const IS_EVIDENCE =
  'A data file is evidence, and may still be growing, so it is never changed in place. Write a corrected copy with --output NEW.';

/** Corrects a file's proved slips: all at once, or not at all. */
export async function fixFile(file: string, source: Source, options: FileFixOptions): Promise<FileFix> {
  const { job, failures } = source;
  // Without its field map, a file's fields are a guess, and a guess must not be written to.
  if (failures.length > 0) return { ...NOT_FIXED, problems: failures };
  try {
    return await fixOrThrow(file, source, options);
  } catch (error) {
    job.signal?.throwIfAborted();
    return { ...NOT_FIXED, problems: [notFixed(job, null, reasonOf(error))] };
  }
}

async function fixOrThrow(file: string, { job, records }: Source, options: FileFixOptions): Promise<FileFix> {
  const { output, dryRun, unsafeFixes } = options;
  const isInPlace = output === undefined && !dryRun;
  if (isInPlace && (await holdsData(records()))) throw new Error(IS_EVIDENCE);
  const { bytes, encoding } = await contentOf(file).catch((error: unknown) => {
    throw (error as NodeJS.ErrnoException).code ? new Error(readFailure(error), { cause: error }) : error;
  });
  const { edits, ...counts } = await planFixes(records(), { ...job, unsafeFixes });
  const before = encoding.decode(bytes);
  if (edits.length > 0 && !encoding.encode(before).equals(bytes))
    throw new Error(
      'The file has bytes that are no text, and saving it would change them. Save it as UTF-8.',
    );
  if (edits.some(({ span, oldText }) => textAt(before, span) !== oldText)) throw new Error(CHANGED_MEANWHILE);
  const change = edits.length === 0 ? null : { before, after: applyEdits(before, edits) };
  if (dryRun || (isInPlace && !change)) return { ...counts, change, written: null };
  const after = change ? encoding.encode(change.after) : bytes;
  if (output === undefined) await replaceBytes(file, { start: 0, before: bytes, after });
  else await writeExport(output, [after], [file]);
  return { ...counts, change, written: output ?? file };
}

/** Anything but a plain trace document. The first readable record tells. */
async function holdsData(records: AsyncIterable<SourceRecord>): Promise<boolean> {
  for await (const { kind, readOnly } of records)
    if (kind !== 'unreadable') return kind !== 'text' || readOnly !== null;
  return false;
}

/** Decompressed. */
async function contentOf(file: string): Promise<{ bytes: Buffer; encoding: Encoding }> {
  const packaging = await packagingOf(file);
  if (packaging === 'zip') throw new Error(ARCHIVE);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of fileChunks(file, packaging)) {
    if ((size += chunk.length) > MAX_MEGABYTES * 2 ** 20)
      throw new Error(`The file is over ${MAX_MEGABYTES} MB. Split it first.`);
    chunks.push(chunk);
  }
  return { bytes: Buffer.concat(chunks), encoding: await encodingOf(file, packaging) };
}
