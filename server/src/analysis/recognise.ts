import { looksLikeTraces } from '../formats/sniff';
import { fieldMapOf } from '../workspace/config';

/** Whether to check a file that was merely opened. `name` is a path, or any other name. */
export async function holdsTraces(text: string, name: string): Promise<boolean> {
  // A broken config is reported on the files that are checked, not on every file beside it.
  return looksLikeTraces(text, name) || (await fieldMapOf(name).catch(() => undefined)) !== undefined;
}
