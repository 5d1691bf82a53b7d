/** Aborts with the first of the two that does. */
export function eitherSignal(own: AbortSignal, given: AbortSignal | undefined): AbortSignal {
  return AbortSignal.any(given ? [own, given] : [own]);
}

/** Stops waiting, and leaves the work to others who need it. */
export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
