import { stat } from 'node:fs/promises';
import path from 'node:path';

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
  /** The file that the text stands for. Its workspace and field map apply, and a batch's results find their requests. */
  readonly path?: string;
  /** Else the file whose workspace applies; null for the working folder's. Without either, none does. */
  readonly origin?: string | null;
}

export type Input = FileInput | TextInput;

const COMPRESSED = /\.(?:gz|eval|parquet)$/i;
const USUAL_COMPRESSION = 4;

export function inputOf(file: RunFile, name?: string): FileInput {
  return typeof file === 'string' ? { path: file, name: name ?? file } : inputOf(file.path, file.name);
}

/** `name` is for a lone path. */
export function inputsOf(files: Files, name?: string): FileInput[] {
  return typeof files === 'string' || 'path' in files
    ? [inputOf(files, name)]
    : files.map((file) => inputOf(file));
}

/** An editor's text. `name` is a path or any other name. */
export function documentInput(name: string, text: string, origin: string | null = null): TextInput {
  return path.isAbsolute(name) ? { name, text, path: name } : { name, text, origin };
}

/** A file that cannot be read has none, and says why when it is read. */
export async function lengthOf(input: Input): Promise<number> {
  if ('text' in input) return input.text.length;
  const { size = 0 } = (await stat(input.path).catch(() => null)) ?? {};
  return COMPRESSED.test(input.path) ? USUAL_COMPRESSION * size : size;
}
