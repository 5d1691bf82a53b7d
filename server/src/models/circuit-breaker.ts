/** How long a local model that keeps failing is left alone. */
export const REST_MS = 30_000;

/** Counts failures in a row, and after too many has every call fail at once for a while. */
export class CircuitBreaker {
  readonly #restMs: number;
  #failures = 0;
  #restsUntil = 0;
  #cause: unknown;

  constructor(restMs = REST_MS) {
    this.#restMs = restMs;
  }

  get isOpen(): boolean {
    return Date.now() < this.#restsUntil;
  }

  /** Throws the error that opened it. */
  throwIfOpen(): void {
    if (this.isOpen) throw this.#cause;
  }

  succeeded(): void {
    this.#failures = 0;
  }

  failed(error: unknown, mostInARow: number): void {
    if (this.isOpen || ++this.#failures < mostInARow) return;
    this.#cause = error;
    this.#restsUntil = Date.now() + this.#restMs;
  }
}
