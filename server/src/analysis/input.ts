import { stat } from 'node:fs/promises';
import path from 'node:path';
import { BatchInput } from '../formats/files/batch-input';

/** A path, with perhaps another name for reports to call it by. */
export type RunFile = string | { readonly path: string; readonly name?: string };

export type Files = RunFile | readonly RunFile[];

export interface FileInput {
  readonly name: string;
  readonly path: string;
}

export interface TextInput {
  readonly name: string;
  readonly text: string;
  /** The file whose workspace applies; null for the working folder's. Without it, none does. */
  readonly origin?: string | null;
  /** Present if the text is that file's own: its field map then applies, and a batch's results find their requests. */
  readonly requests?: BatchInput;
}

export type Input = FileInput | TextInput;

const COMPRESSED = /\.(?:gz|eval)$/i;
const USUAL_COMPRESSION = 4;

/** `name` is for a lone path. */
export function inputsOf(files: Files, name?: string): FileInput[] {
  if (typeof files === 'string') return [{ path: files, name: name ?? files }];
  return 'path' in files
    ? [{ path: files.path, name: files.name ?? files.path }]
    : files.flatMap((file) => inputsOf(file));
}

/** An editor's text, but for the text itself. `file` is a path or any other name. */
export function documentInput(file: string, origin: string | null = null): Omit<TextInput, 'text'> {
  return path.isAbsolute(file)
    ? { name: file, origin: file, requests: new BatchInput(file) }
    : { name: file, origin };
}

/** A file that cannot be read has none, and says why when it is read. */
export async function lengthOf(input: Input): Promise<number> {
  if ('text' in input) return input.text.length;
  const { size = 0 } = (await stat(input.path).catch(() => null)) ?? {};
  return COMPRESSED.test(input.path) ? USUAL_COMPRESSION * size : size;
}
