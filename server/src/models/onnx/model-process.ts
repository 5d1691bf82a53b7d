// The entry of the model process. A run blocks its thread and cannot be stopped safely, so it gets a process.
import type { InferenceSession, Tensor as RuntimeTensor } from 'onnxruntime-node';
import type { Tensor, Tensors } from './model-runner';
import type { ModelReply, ModelRequest } from './model-messages';
import { reasonOf } from '../../core/errors';

const SESSION_OPTIONS: InferenceSession.SessionOptions = {
  // The checks need the other cores, and an idle thread pool spins on them.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
};

const sessions = new Map<string, Promise<InferenceSession>>();

process.on('disconnect', () => process.exit());
process.on('message', (request: ModelRequest) => {
  void replyTo(request).then((reply) => process.send?.(reply));
});

async function replyTo({ id, modelFile, inputs }: ModelRequest): Promise<ModelReply> {
  try {
    return { id, outputs: await run(modelFile, inputs) };
  } catch (error) {
    return { id, failure: reasonOf(error) };
  }
}

async function run(modelFile: string, inputs: Tensors): Promise<Tensors> {
  // Imported here, so that a binary that does not load is a reply with a reason and not a crash.
  const runtime = await import('onnxruntime-node');
  const loading = sessions.get(modelFile) ?? runtime.InferenceSession.create(modelFile, SESSION_OPTIONS);
  sessions.set(modelFile, loading);
  const session = await loading.catch((error: unknown) => {
    sessions.delete(modelFile);
    throw error;
  });
  const outputs = await session.run(mapValues(inputs, ({ data, dims }) => new runtime.Tensor(data, dims)));
  return mapValues(outputs, plainTensor);
}

function plainTensor({ data, dims, type }: RuntimeTensor): Tensor {
  if (data instanceof Float32Array || data instanceof Int32Array || data instanceof BigInt64Array) {
    return { data, dims };
  }
  throw new TypeError(`The model has an output of type ${type}, which is not supported.`);
}

function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}
