import type { MessagePort, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { SourceRecord } from '../../formats/record';
import type { Tensors } from '../../models/onnx/model-runner';
import type { Job } from '../job';
import type { ItemsOf, Task } from '../tasks';

export interface WorkerFunctions {
  run(task: Task, records: readonly SourceRecord[], settings: Omit<Job, 'scorer'>): Promise<ItemsOf<Task>[]>;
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
