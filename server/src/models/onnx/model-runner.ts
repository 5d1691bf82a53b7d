/** What a scorer needs in order to run a network, wherever the network runs. */
export interface ModelRunner {
  /** Runs the ONNX file, which is loaded on first use and kept. Rejects with the reason if it cannot. */
  run(modelFile: string, inputs: Tensors, signal?: AbortSignal): Promise<Tensors>;
}

/** By the names that the graph gives its inputs or outputs. */
export type Tensors = Readonly<Record<string, Tensor>>;

export interface Tensor {
  readonly data: Float32Array | Int32Array | BigInt64Array;
  readonly dims: readonly number[];
}
