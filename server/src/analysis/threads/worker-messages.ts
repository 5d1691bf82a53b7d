import type { MessagePort, Worker } from 'node:worker_threads';
import {
  createMessageConnection,
  PortMessageReader,
  PortMessageWriter,
  RequestType,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import type { SourceRecord } from '../../formats/record';
import type { Tensors } from '../../models/onnx/model-runner';
import type { Job } from '../job';
import type { ItemsOf, Task } from '../tasks';

export type WorkerData = Pick<Job, 'inBackground'>;

export interface Batch {
  readonly task: Task;
  readonly records: readonly SourceRecord[];
  readonly settings: Omit<Job, 'scorer' | 'signal'>;
}

/** To a worker. */
export const CHECK_BATCH = new RequestType<Batch, ItemsOf<Task>[], void>('checkBatch');

/** From a worker, so that all threads share one model process. */
export const RUN_MODEL = new RequestType<{ modelFile: string; inputs: Tensors }, Tensors, void>('runModel');

export function connect(port: MessagePort | Worker): MessageConnection {
  return createMessageConnection(new PortMessageReader(port), new PortMessageWriter(port));
}
