import { stat } from 'node:fs/promises';
import type { Failure } from '../protocol/report';
import type { RunTrace } from './run-trace';

interface CheckedFile {
  readonly traces: RunTrace[];
  readonly problems: readonly Failure[];
}

interface Entry {
  readonly checked: CheckedFile | undefined;
  keep(checked: CheckedFile): void;
}

/** Keeps each file's results while the file stays as it is. Start a new one when the scorer or the config changes. */
export class RunCache {
  readonly #files = new Map<string, { readonly stamp: string; readonly checked: CheckedFile }>();

  /** `method` is all else that the results depend on. */
  async lookUp(path: string, method: unknown): Promise<Entry> {
    const stats = await stat(path).catch(() => null);
    const stamp = JSON.stringify([stats?.ino, stats?.size, stats?.mtimeMs, method]);
    const known = this.#files.get(path);
    return {
      checked: known?.stamp === stamp ? known.checked : undefined,
      keep: (checked) => {
        // A problem of the whole file, such as a scorer that failed, may not come again.
        if (checked.problems.every(({ line }) => line !== null)) this.#files.set(path, { stamp, checked });
      },
    };
  }
}
