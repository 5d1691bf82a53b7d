import { EXIT, exitWith, tell } from '../terminal/output';

/** From now on, a first Ctrl+C only aborts the signal, so that what was paid for is reported. A second ends the process. */
export function abortOnInterrupt(cancellation = new AbortController()): AbortSignal {
  const { signal } = cancellation;
  // With `once`, the cache's own handler would find itself alone and end the process.
  process.on('SIGINT', () => (signal.aborted ? process.exit(EXIT.incomplete) : cancellation.abort()));
  return signal;
}

export function endUnfinished({ cache }: { readonly cache: boolean }): void {
  if (cache) tell('Run the same command again to resume.');
  exitWith(EXIT.incomplete);
}
