import type * as vscode from 'vscode';
import { baseUrlOf } from '../../../server/src/protocol/endpoints';

const KEY_PREFIX = 'steplint.key.v1 ';
const ENDPOINTS = 'steplint.endpoints.v1';

/** The servers that the user has used, and their keys. A key is filed under its server's whole base address. */
export class Keys {
  readonly #secrets: Pick<vscode.SecretStorage, 'get' | 'store' | 'delete'>;
  readonly #state: vscode.Memento;

  constructor(secrets: Pick<vscode.SecretStorage, 'get' | 'store' | 'delete'>, state: vscode.Memento) {
    this.#secrets = secrets;
    this.#state = state;
  }

  /** The latest first. */
  get endpoints(): readonly string[] {
    return this.#state.get(ENDPOINTS, []);
  }

  async remember(endpoint: string): Promise<void> {
    await this.#state.update(ENDPOINTS, [...new Set([baseUrlOf(endpoint), ...this.endpoints])]);
  }

  async keyFor(endpoint: string): Promise<string | null> {
    return (await this.#secrets.get(KEY_PREFIX + baseUrlOf(endpoint))) ?? null;
  }

  /** An empty key removes the one that was saved. */
  async save(endpoint: string, key: string): Promise<void> {
    const name = KEY_PREFIX + baseUrlOf(endpoint);
    await this.remember(endpoint);
    await (key === '' ? this.#secrets.delete(name) : this.#secrets.store(name, key));
  }

  async forgetAll(): Promise<void> {
    for (const endpoint of this.endpoints) await this.#secrets.delete(KEY_PREFIX + endpoint);
    await this.#state.update(ENDPOINTS, undefined);
  }
}
