import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { SourceRecord } from '../../formats/record';
import type { Tensors } from '../../models/onnx/model-runner';
import type { Job } from '../job';
import type { ItemsOf, Task } from '../tasks';

/** What cannot be copied to a thread. It has a scorer of its own, and needs none of the others. */
const LEFT_BEHIND = {
  scorer: undefined,
  critiquesBy: undefined,
  memo: undefined,
  skip: undefined,
  onRead: undefined,
  signal: undefined,
} satisfies Partial<Record<keyof Job, undefined>>;

type ThreadSettings = Omit<Job, keyof typeof LEFT_BEHIND>;

export function settingsOf(job: Job): ThreadSettings {
  return { ...job, ...LEFT_BEHIND };
}

export interface WorkerFunctions {
  run(task: Task, records: readonly SourceRecord[], settings: ThreadSettings): Promise<ItemsOf<Task>[]>;
}

/** All threads share one model process. */
export interface ParentFunctions {
  runModel: (modelFile: string, inputs: Tensors) => Promise<Tensors>;
}

export function connect<Remote extends object, Local extends object>(
  port: MessagePort | Worker,
  functions: Local,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(functions, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    timeout: -1,
  });
}
