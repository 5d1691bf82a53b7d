import { existsSync } from 'node:fs';
import { access, constants, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import { z } from 'zod';
import { replaceBytes } from './replace-bytes';
import { writeWhole, type WriteOptions } from './write-whole';

/**
 * A file that we keep among the user's own, and that they may commit: a header line, then one JSON entry a line.
 * It is never written unless all of it could be read.
 */
export interface SidecarFormat<Entry> {
  /** What the header calls the content, such as "labels". */
  readonly kind: string;
  readonly version: number;
  /** Use strict objects: a field that parsing drops would be lost on the next write. */
  readonly entry: z.ZodType<Entry>;
}

const headerSchema = z.object({ steplint: z.string(), version: z.int() });
const LINE_END = /\r\n?|\n/;
const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |$)/;
const UNTOUCHED = 'It was left as it is.';

/** A lock outlives a killed process by this long, so a writer waits for longer than that. */
const STALE_LOCK_MS = 10_000;
const LOCK_RETRIES = { retries: 200, minTimeout: 5, maxTimeout: 150, factor: 1.3, randomize: true };

/** No entries if there is no file. Throws, with the cause, if any of it cannot be read. */
export async function readSidecar<Entry>(file: string, format: SidecarFormat<Entry>): Promise<Entry[]> {
  return parse((await contentOf(file)).text, file, format);
}

/** Applies `change` to the present entries under a lock, so that no other process's change is lost. */
export async function updateSidecar<Entry>(
  file: string,
  format: SidecarFormat<Entry>,
  change: (entries: Entry[]) => readonly Entry[],
  options: Pick<WriteOptions, 'quotes'> = {},
): Promise<void> {
  const lost = new AbortController();
  const release = await locked(file, () =>
    lost.abort(new Error(`Another program took over ${file}, so it was not saved.`)),
  );
  try {
    const { bytes, text: before } = await contentOf(file);
    const entries = change(parse(before, file, format)).map((entry) => format.entry.parse(entry));
    const lineEnd = LINE_END.exec(before)?.[0] ?? '\n';
    const after = [{ steplint: format.kind, version: format.version }, ...entries]
      .map((line) => JSON.stringify(line) + lineEnd)
      .join('');
    lost.signal.throwIfAborted();
    if (entries.length === 0) await rm(file, { force: true });
    else if (!existsSync(file)) await writeWhole(file, after, options);
    else if (after !== before)
      await replaceBytes(file, { start: 0, before: bytes, after: Buffer.from(after) }, options);
  } finally {
    if (!lost.signal.aborted) await release();
  }
}

async function locked(file: string, onCompromised: () => void): Promise<() => Promise<void>> {
  try {
    // The lock would try again for half a minute, whatever the cause.
    await access(path.dirname(file), constants.W_OK);
    return await lock(file, { realpath: false, stale: STALE_LOCK_MS, retries: LOCK_RETRIES, onCompromised });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'ELOCKED' ? `another program holds ${file}.lock` : message;
    throw new Error(`${file} could not be saved: ${cause}.`, { cause: error });
  }
}

async function contentOf(file: string): Promise<{ bytes: Buffer; text: string }> {
  try {
    const bytes = await readFile(file);
    return { bytes, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ENAMETOOLONG')
      return { bytes: Buffer.alloc(0), text: '' };
    const cause = code === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not saved as UTF-8' : message;
    throw new Error(`${file} could not be read: ${cause}. ${UNTOUCHED}`, { cause: error });
  }
}

function parse<Entry>(text: string, file: string, format: SidecarFormat<Entry>): Entry[] {
  const lines = text
    .split(LINE_END)
    .map((line, index) => ({ line, place: `${file}:${index + 1}` }))
    .filter(({ line }) => line.trim() !== '');
  const conflict = lines.find(({ line }) => CONFLICT_MARKER.test(line));
  if (conflict) throw new Error(`${conflict.place} holds a merge conflict. Resolve it first. ${UNTOUCHED}`);
  const [header] = lines;
  if (!header) return [];
  requireHeader(header.line, file, format);
  // A merge of two new files keeps the header of each.
  const entries = lines.filter(({ line }) => line !== header.line);
  return entries.map(({ line, place }) => {
    const value = jsonOf(line);
    const entry = format.entry.safeParse(value);
    if (entry.success) return entry.data;
    const [issue] = entry.error.issues;
    const fault =
      value === undefined ? 'not valid JSON' : [...(issue?.path ?? []), issue?.message].join(': ');
    throw new Error(`${place} is damaged (${fault}). Repair or remove that line. ${UNTOUCHED}`);
  });
}

function requireHeader(line: string, file: string, { kind, version }: SidecarFormat<unknown>): void {
  const header = headerSchema.safeParse(jsonOf(line)).data;
  if (header?.steplint !== kind) {
    throw new Error(`${file} does not start with {"steplint":"${kind}","version":${version}}. ${UNTOUCHED}`);
  }
  if (header.version !== version) {
    throw new Error(
      `${file} has version ${header.version}, and this steplint reads only version ${version}. ${UNTOUCHED}`,
    );
  }
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
