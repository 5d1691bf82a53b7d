import type { Tensors } from '../model-runner';

/** A loaded graph, all of whose outputs are floats. */
export type Session = (inputs: Tensors) => Promise<(output: string) => Float32Array>;

export async function openSession(file: string, threads: number): Promise<Session> {
  // Imported here, so that a binary that does not load is an error with a reason and not a crash.
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const session = await InferenceSession.create(file, {
    intraOpNumThreads: threads,
    // The graph is fused already, and its sizes differ from run to run.
    graphOptimizationLevel: 'basic',
    enableMemPattern: false,
    logSeverityLevel: 4,
    extra: { session: { set_denormal_as_zero: '1' } },
  });
  return async (inputs) => {
    const feeds = Object.entries(inputs).map(
      ([name, { data, dims }]) => [name, new Tensor(data, dims)] as const,
    );
    const outputs = await session.run(Object.fromEntries(feeds));
    return (name) => {
      const data = outputs[name]?.data;
      return data instanceof Float32Array ? data : new Float32Array();
    };
  };
}
