import path from 'node:path';
import type { FieldMap } from '../../formats/field-map';
import { looksLikeTraces } from '../../formats/sniff';
import { configuredFieldMap } from '../config';

/** Whether to check a file that was merely opened. `file` is a path, or any other name. */
export async function holdsTraces(text: string, file: string): Promise<boolean> {
  // A broken config is reported on the files that are checked, not on every file beside it.
  return looksLikeTraces(text, file) || (await fieldMapOf(file).catch(() => undefined)) !== undefined;
}

async function fieldMapOf(file: string): Promise<FieldMap | undefined> {
  return path.isAbsolute(file) ? configuredFieldMap(file) : undefined;
}
