import { stat } from 'node:fs/promises';
import type { Problem } from '../../protocol/report';
import type { RunTrace } from '../../runs/run-trace';

export interface CheckedFile {
  readonly traces: RunTrace[];
  readonly problems: readonly Problem[];
}

/** Keeps each file's results while the file stays as it is. Start a new one when the scorer or the config changes. */
export class RunCache {
  readonly #files = new Map<string, { readonly stamp: string; readonly checked: CheckedFile }>();

  /** `method` is all else that the results depend on. */
  async of(path: string, method: unknown, check: () => Promise<CheckedFile>): Promise<CheckedFile> {
    const stats = await stat(path).catch(() => null);
    const stamp = JSON.stringify([stats?.ino, stats?.size, stats?.mtimeMs, method]);
    const known = this.#files.get(path);
    if (known?.stamp === stamp) return known.checked;
    const checked = await check();
    // A problem of the whole file, such as a scorer that failed, may not come again.
    if (checked.problems.every(({ line }) => line !== null)) this.#files.set(path, { stamp, checked });
    return checked;
  }
}
