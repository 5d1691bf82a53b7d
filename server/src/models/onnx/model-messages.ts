import type { Tensors } from './model-runner';

export interface ModelRequest {
  readonly id: number;
  readonly modelFile: string;
  readonly inputs: Tensors;
}

export type ModelReply =
  { readonly id: number; readonly outputs: Tensors } | { readonly id: number; readonly failure: string };
