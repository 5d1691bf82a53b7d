import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { TryOrder, TryOutcome } from '../../../server/src/protocol/prompting';
import { besideRun } from './beside-run';

const TRIES = 'tries.v1';
const MOST_REMEMBERED = 20;

export interface Try {
  readonly order: TryOrder;
  /** The URI of the new run. */
  readonly target: string;
  /** Absent until it has ended once. */
  readonly outcome?: TryOutcome;
}

/** The latest tries. Each keeps its file when it is resumed, and its page can come back in the next window. */
export class Tries {
  readonly #storage: vscode.Memento;
  readonly #changes = new vscode.EventEmitter<Try>();

  readonly onChange = this.#changes.event;

  constructor(storage: vscode.Memento) {
    this.#storage = storage;
  }

  /** The try that made the second run from the first. */
  between([old, now]: readonly vscode.Uri[]): Try | undefined {
    return this.#all.find(({ order, target }) => order.run === String(old) && target === String(now));
  }

  /** The same order as before gets the same file, and any other a name that is free. */
  targetFor(order: TryOrder): vscode.Uri {
    const same = this.#all.find((each) => JSON.stringify(each.order) === JSON.stringify(order));
    if (same) return vscode.Uri.parse(same.target);
    for (let number = 1; ; number++) {
      const uri = besideRun(vscode.Uri.parse(order.run), `try-${number}`, '.jsonl');
      // A try that is under way has not written its file yet.
      if (!existsSync(uri.fsPath) && this.#all.every(({ target }) => target !== String(uri))) return uri;
    }
  }

  async keep(latest: Try): Promise<void> {
    const others = this.#all.filter(({ target }) => target !== latest.target);
    const earlier = this.#all.find(({ target }) => target === latest.target);
    await this.#storage.update(TRIES, [{ ...earlier, ...latest }, ...others].slice(0, MOST_REMEMBERED));
    if (latest.outcome) this.#changes.fire(latest);
  }

  get #all(): Try[] {
    return this.#storage.get(TRIES, []);
  }
}
