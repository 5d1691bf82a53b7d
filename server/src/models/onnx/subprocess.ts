import { fork, type ChildProcess } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import { createBirpc, type BirpcReturn } from 'birpc';
import PQueue from 'p-queue';
import { unlessAborted } from '../../core/signals';
import { entryFor } from './installation';
import { channelTo, type ChildFunctions, type JobOptions, type Jobs, type ParentFunctions } from './jobs';

export interface SubprocessOptions {
  /** The program, as `entryFor` takes it. */
  readonly entry: string;
  /** What messages call the process. */
  readonly name: string;
  readonly args?: readonly string[];
  readonly nodeFlags?: readonly string[];
  /** How many jobs it gets at once. The others wait here, so its death does not fail them. */
  readonly concurrency: number;
  /** If it has work and finishes none for this long, it is taken for hung and killed. */
  readonly hungAfterMs?: number;
  /** If it has no work for this long, it is stopped. */
  readonly idleMs?: number;
  readonly onDeath?: (cause: string) => void;
}

export class ProcessDiedError extends Error {}

type ProgressOf<Job> = Job extends (input: never, options: JobOptions<infer P>) => unknown ? P : never;

interface Child {
  readonly process: ChildProcess;
  readonly rpc: BirpcReturn<ChildFunctions, ParentFunctions>;
  /** Who hears the progress of each job under way. */
  readonly jobs: Map<number, (progress: unknown) => void>;
}

/** Runs jobs in a child process that starts when needed, and never keeps this one alive while idle. */
export class Subprocess<Served extends Jobs> {
  readonly #options: SubprocessOptions;
  readonly #queue: PQueue;
  #child: Child | null = null;
  #stopping = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #nextId = 0;

  constructor(options: SubprocessOptions) {
    this.#options = options;
    this.#queue = new PQueue({ concurrency: options.concurrency });
  }

  /** Null while no process runs. */
  get pid(): number | null {
    return this.#child?.process.pid ?? null;
  }

  /** Rejects as soon as the signal aborts, though the process finishes the run that it is in. */
  run<Name extends keyof Served & string>(
    name: Name,
    input: Parameters<Served[Name]>[0],
    options: Partial<JobOptions<ProgressOf<Served[Name]>>>,
  ): ReturnType<Served[Name]> {
    const stopped = this.#stopping.signal;
    // One signal covers all the jobs of a batch.
    if (options.signal) setMaxListeners(0, options.signal);
    const job = this.#queue.add(() => {
      for (const signal of [stopped, options.signal]) signal?.throwIfAborted();
      return this.#send(name, input, options);
    });
    return unlessAborted(job, options.signal) as ReturnType<Served[Name]>;
  }

  /** Ends the process and every job. A later job starts another. */
  stop(): void {
    const reason = new Error(`${this.#options.name} was stopped.`);
    this.#stopping.abort(reason);
    this.#stopping = new AbortController();
    this.#end(reason);
  }

  async #send<P>(name: string, input: unknown, options: Partial<JobOptions<P>>): Promise<unknown> {
    const { signal, onProgress } = options;
    const child = (this.#child ??= this.#start());
    const id = this.#nextId++;
    const cancel = (): void => void child.rpc.cancel.asEvent(id).catch(() => undefined);
    signal?.addEventListener('abort', cancel);
    child.jobs.set(id, (progress) => signal?.aborted || onProgress?.(progress as P));
    if (child.jobs.size === 1) this.#watch(child);
    try {
      const outcome = await child.rpc.run(id, name, input);
      if ('result' in outcome) return outcome.result;
      throw Object.assign(new Error(outcome.failure.message), outcome.failure);
    } finally {
      signal?.removeEventListener('abort', cancel);
      child.jobs.delete(id);
      if (child === this.#child) this.#watch(child);
    }
  }

  #start(): Child {
    const { entry, args, nodeFlags = [] } = this.#options;
    const { file, execArgv } = entryFor(entry);
    const forked = fork(file, args, {
      execArgv: [...execArgv, ...nodeFlags],
      serialization: 'advanced',
      // Our own stdout carries results or the language server's protocol.
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // Inside VS Code, the executable is Electron.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ORT_DISABLE_TELEMETRY: '1' },
    });
    const jobs: Child['jobs'] = new Map();
    const functions: ParentFunctions = { progress: (id, progress) => jobs.get(id)?.(progress) };
    const child: Child = { process: forked, rpc: createBirpc(functions, channelTo(forked)), jobs };
    forked.on('error', ({ message }) => this.#died(child, message));
    forked.on('exit', (status, killer) => this.#died(child, killer ?? `exit status ${String(status)}`));
    return child;
  }

  #died(child: Child, cause: string): void {
    if (child !== this.#child) return;
    const hint = cause === 'SIGKILL' || cause === 'SIGABRT' ? ' The usual cause is too little memory.' : '';
    this.#end(new ProcessDiedError(`${this.#options.name} died (${cause}).${hint}`));
    this.#options.onDeath?.(cause);
  }

  #end(reason: Error): void {
    clearTimeout(this.#timer);
    this.#child?.process.kill('SIGKILL');
    this.#child?.rpc.$close(reason);
    this.#child = null;
  }

  /** A busy process keeps this one alive and must keep answering. An idle one does neither. */
  #watch(child: Child): void {
    const { hungAfterMs, idleMs } = this.#options;
    const isBusy = child.jobs.size > 0;
    for (const handle of [child.process, child.process.channel]) handle?.[isBusy ? 'ref' : 'unref']();
    clearTimeout(this.#timer);
    if (isBusy && hungAfterMs) this.#timer = setTimeout(() => this.#died(child, 'it hung'), hungAfterMs);
    if (!isBusy && idleMs) this.#timer = setTimeout(() => this.stop(), idleMs).unref();
  }
}
