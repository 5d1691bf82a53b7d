import { readFile } from 'node:fs/promises';
import { reasonOf } from '../../../core/errors';

/** A text file of a model folder; null if it is not there. */
export async function readOptionalText(file: string): Promise<string | null> {
  try {
    return new TextDecoder().decode(await readFile(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return null;
    throw error;
  }
}

/** A JSON file of a model folder. One that is missing is an error, unless there is a `fallback`. */
export async function readJsonFile(file: string, fallback?: object): Promise<unknown> {
  const text = await readOptionalText(file);
  if (text === null && fallback) return fallback;
  if (text === null) throw new Error(`${file} is missing.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${file} is not valid JSON: ${reasonOf(error)}`, { cause: error });
  }
}
