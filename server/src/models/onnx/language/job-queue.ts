import type { ChildProcess } from 'node:child_process';
import PQueue from 'p-queue';
import { forkEntry } from '../installation';
import { eitherSignal, unlessAborted } from '../../../core/signals';
import type { FromProcess, JobListener, JobRequest, Jobs, ToProcess } from './jobs';

/** A model that nobody has used for this long gives its memory back. */
const IDLE_MS = 15 * 60_000;

/** One model's jobs, in order, in a process that starts when needed and never keeps this one alive while idle. */
export class JobQueue {
  readonly #queue = new PQueue({ concurrency: 1 });
  #child: ChildProcess | null = null;
  #stopping = new AbortController();
  #idleTimer: NodeJS.Timeout | undefined;

  /** Null while no process runs. */
  get pid(): number | null {
    return this.#child?.pid ?? null;
  }

  /** Rejects as soon as the signal aborts, though the process finishes the run that it is in. */
  async run<Kind extends keyof Jobs>(
    request: JobRequest<Kind>,
    { signal: given, onNews }: JobListener<Kind>,
  ): Promise<Jobs[Kind]['result']> {
    const signal = eitherSignal(this.#stopping.signal, given);
    signal.throwIfAborted();
    const job = this.#queue.add(() => this.#perform(request, signal, onNews));
    return unlessAborted(job, signal);
  }

  /** Ends the process and every job. A later job starts another. */
  stop(): void {
    this.#stopping.abort(new Error("The language model's process was stopped."));
    this.#stopping = new AbortController();
    this.#child?.kill('SIGKILL');
    this.#child = null;
  }

  async #perform<Kind extends keyof Jobs>(
    request: JobRequest<Kind>,
    signal: AbortSignal,
    onNews: JobListener<Kind>['onNews'],
  ): Promise<Jobs[Kind]['result']> {
    signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    const child = (this.#child ??= this.#start());
    // A message to a dying process is lost; its exit is what reports that.
    const send = (message: ToProcess): void => void child.send(message, () => undefined);
    const cancel = (): void => send('cancel');
    let stopListening = (): void => undefined;
    try {
      return await new Promise((resolve, reject) => {
        const receive = (message: FromProcess<Kind>): void => {
          if ('result' in message) resolve(message.result);
          else if ('failure' in message) reject(Object.assign(new Error(), message.failure));
          else if (!signal.aborted) onNews(message.news);
        };
        const mourn = (status: number | null, killer: string | null): void => reject(deathBy(status, killer));
        child.on('message', receive).on('exit', mourn).on('error', reject);
        stopListening = () => void child.off('message', receive).off('exit', mourn).off('error', reject);
        signal.addEventListener('abort', cancel);
        for (const handle of [child, child.channel]) handle?.ref();
        send(request);
      });
    } finally {
      stopListening();
      signal.removeEventListener('abort', cancel);
      for (const handle of [child, child.channel]) handle?.unref();
      this.#idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
    }
  }

  #start(): ChildProcess {
    const child = forkEntry('models/onnx/language/language-process');
    const forget = (): void => {
      if (this.#child === child) this.#child = null;
    };
    return child.on('exit', forget).on('error', forget);
  }
}

function deathBy(status: number | null, killer: string | null): Error {
  const hint = killer === 'SIGKILL' || killer === 'SIGABRT' ? ' The usual cause is too little memory.' : '';
  return new Error(
    `The language model's process died (${killer ?? `exit status ${String(status)}`}).${hint}`,
  );
}
