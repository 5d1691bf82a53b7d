import type { ChildProcess } from 'node:child_process';
import { setMaxListeners } from 'node:events';
import type { ModelRunner, Tensors } from './model-runner';
import { forkEntry } from './installation';
import type { ModelReply, ModelRequest } from './model-messages';

/** After this many deaths within the window, runs are refused until the window has passed. */
const MAX_DEATHS = 3;
export const DEATH_WINDOW_MS = 30_000;

/** A process that has work and says nothing for this long is taken for dead. */
const MAX_SILENCE_MS = 60_000;

interface PendingRun {
  readonly request: ModelRequest;
  /** A run that has seen one death gets one more try; it may itself be the cause. */
  readonly retried: boolean;
  readonly resolve: (outputs: Tensors) => void;
  readonly reject: (reason: unknown) => void;
}

/** Runs models in a child process that starts on first use and never keeps this one alive while idle. */
export class ModelClient implements ModelRunner {
  #child: ChildProcess | null = null;
  #deaths: { readonly time: number; readonly cause: string }[] = [];
  #nextId = 0;
  #watchdog: NodeJS.Timeout | undefined;
  readonly #pending = new Map<number, PendingRun>();

  /** Null while no process runs. */
  get pid(): number | null {
    return this.#child?.pid ?? null;
  }

  async run(modelFile: string, inputs: Tensors, signal?: AbortSignal): Promise<Tensors> {
    signal?.throwIfAborted();
    const request = { id: this.#nextId++, modelFile, inputs };
    const abort = (): void => this.#take(request.id)?.reject(signal?.reason);
    // One signal covers all the runs of a batch.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => this.#send({ request, retried: false, resolve, reject }));
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Ends the process. A later run starts another. */
  stop(): void {
    for (const id of this.#pending.keys())
      this.#take(id)?.reject(new Error('The model process was stopped.'));
    this.#child?.kill('SIGKILL');
    this.#child = null;
  }

  #send(run: PendingRun): void {
    this.#deaths = this.#deaths.filter(({ time }) => Date.now() - time < DEATH_WINDOW_MS);
    const lastStraw = this.#deaths[MAX_DEATHS - 1];
    if (lastStraw) {
      run.reject(new Error(`The model process keeps dying (${lastStraw.cause}).`));
      return;
    }
    this.#child ??= this.#start();
    this.#pending.set(run.request.id, run);
    this.#watchWhileBusy();
    // A message to a dying process is lost; its exit is what reports that.
    this.#child.send(run.request, () => undefined);
  }

  #start(): ChildProcess {
    // It only passes tensors along, and by default their garbage would grow it by 30 MB.
    const child = forkEntry('models/onnx/model-process', ['--max-semi-space-size=1']);
    child.on('message', (reply: ModelReply) => this.#settle(reply));
    child.on('error', (error) => this.#recover(child, error.message));
    child.on('exit', (code, signal) => this.#recover(child, signal ?? `exit status ${String(code)}`));
    return child;
  }

  #settle(reply: ModelReply): void {
    this.#watchdog?.refresh();
    const run = this.#take(reply.id);
    if ('outputs' in reply) run?.resolve(reply.outputs);
    else run?.reject(new Error(reply.failure));
  }

  #recover(child: ChildProcess, cause: string): void {
    if (child !== this.#child) return;
    this.#child = null;
    this.#deaths.push({ time: Date.now(), cause });
    const interrupted = [...this.#pending.values()];
    this.#pending.clear();
    this.#watchWhileBusy();
    for (const run of interrupted) {
      if (run.retried) run.reject(new Error(`The model process died (${cause}).`));
      else this.#send({ ...run, retried: true });
    }
  }

  #take(id: number): PendingRun | undefined {
    const run = this.#pending.get(id);
    this.#pending.delete(id);
    this.#watchWhileBusy();
    return run;
  }

  /** A busy process keeps this one alive and must keep answering. An idle one does neither. */
  #watchWhileBusy(): void {
    const child = this.#child;
    const isBusy = this.#pending.size > 0;
    for (const handle of [child, child?.channel]) handle?.[isBusy ? 'ref' : 'unref']();
    if (isBusy) {
      this.#watchdog ??= setTimeout(() => child?.kill('SIGKILL'), MAX_SILENCE_MS);
    } else {
      clearTimeout(this.#watchdog);
      this.#watchdog = undefined;
    }
  }
}
