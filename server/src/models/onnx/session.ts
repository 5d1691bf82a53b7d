import type { InferenceSession, Tensor as RuntimeTensor } from 'onnxruntime-node';
import { reasonOf } from '../../core/errors';
import type { Tensor, Tensors } from './model-runner';

/** A loaded graph, which runs on this thread. */
export type Session = (inputs: Tensors) => Promise<Tensors>;

const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  win32: "Microsoft's Visual C++ redistributable",
  darwin: 'macOS 13.4 or later',
};

/** The system's own words name only our binary, and not what it lacks. */
export function unloadable(error: unknown, platform: NodeJS.Platform): unknown {
  const need = NEEDS[platform];
  if (!need || (error as NodeJS.ErrnoException).code !== 'ERR_DLOPEN_FAILED') return error;
  return new Error(`onnxruntime did not load. It needs ${need}. ${reasonOf(error)}`, { cause: error });
}

export async function openSession(file: string, options: InferenceSession.SessionOptions): Promise<Session> {
  // Imported here, so that a binary that does not load is an error with a reason and not a crash.
  const runtime = await import('onnxruntime-node').catch((error: unknown) => {
    throw unloadable(error, process.platform);
  });
  const session = await runtime.InferenceSession.create(file, options);
  return async (inputs) => {
    const outputs = await session.run(mapValues(inputs, ({ data, dims }) => new runtime.Tensor(data, dims)));
    return mapValues(outputs, plainTensor);
  };
}

function plainTensor({ data, dims, type }: RuntimeTensor): Tensor {
  if (data instanceof Float32Array || data instanceof Int32Array || data instanceof BigInt64Array)
    return { data, dims };
  throw new TypeError(`The model has an output of type ${type}, which is not supported.`);
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}
