// What a child process and its parent say to each other, and the child's side of it.
import type { ChildProcess } from 'node:child_process';
import { createBirpc, type ChannelOptions } from 'birpc';
import { reasonOf } from '../../core/errors';

export interface JobOptions<Progress> {
  readonly signal?: AbortSignal;
  readonly onProgress: (progress: Progress) => void;
}

/** What a process can be asked, by name. */
export type Jobs = Record<string, (input: never, options: JobOptions<unknown>) => Promise<unknown>>;

/** An `Error` would lose its code on the way. */
type Failure = Pick<NodeJS.ErrnoException, 'message' | 'code' | 'path'>;

export interface ChildFunctions {
  run(id: number, name: string, input: unknown): Promise<{ result: unknown } | { failure: Failure }>;
  cancel(id: number): void;
}

export interface ParentFunctions {
  progress(id: number, progress: unknown): void;
}

/** The runtime's errors have no code. */
const OUT_OF_MEMORY = /bad_alloc|failed to allocate|allocation failed/i;

export function channelTo(other: ChildProcess | NodeJS.Process): ChannelOptions & { timeout: number } {
  return {
    // A message to a dying process is lost; its exit is what reports that.
    post: (message: object) => other.send?.(message, undefined, undefined, () => undefined),
    on: (listener) => void other.on('message', listener),
    timeout: -1,
  };
}

/** Does the parent's jobs for as long as the parent lives. */
export function serve(jobs: Jobs): void {
  const running = new Map<number, AbortController>();
  const run: ChildFunctions['run'] = async (id, name, input) => {
    const cancel = new AbortController();
    running.set(id, cancel);
    const onProgress = (progress: unknown): void => void parent.progress.asEvent(id, progress);
    try {
      return { result: await jobs[name]?.(input as never, { signal: cancel.signal, onProgress }) };
    } catch (error) {
      const reason = reasonOf(error);
      const message = OUT_OF_MEMORY.test(reason) ? 'There is too little memory for the model.' : reason;
      const { code, path } = error as NodeJS.ErrnoException;
      return { failure: { message, code, path } };
    } finally {
      running.delete(id);
    }
  };
  const functions: ChildFunctions = { run, cancel: (id) => running.get(id)?.abort() };
  const parent = createBirpc<ParentFunctions, ChildFunctions>(functions, channelTo(process));
  process.on('disconnect', () => process.exit());
}
