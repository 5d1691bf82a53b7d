import type { Graph } from './graph';
import { hadamardMatrix, mixBlocks } from './hadamard';

/** A linear layer as PyTorch stores it: a row for each output. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly values: Float32Array;
  readonly bias: Float32Array | null;
}

/** Multiplies one input by a matrix, whose values it may overwrite, and names the product. */
export type Multiply = (matrix: Matrix) => Promise<string>;

/** Prepares an input of some width once, for all the matrices that multiply it. */
export type Projector = (input: string, width: number) => Multiply;

const MAX_BLOCK = 64;
const INPUT_LEVELS = 127;
/** Seven bits: without VNNI, x86 adds two products in 16 bits, which 8-bit weights would overflow. */
const WEIGHT_LEVELS = 63;

export function exactProjector(graph: Graph): Projector {
  return (input) => async (matrix) => {
    const { rows, columns, values } = matrix;
    const transposed = transpose(values, new Float32Array(values.length), columns);
    const weight = await graph.weight(transposed, [columns, rows]);
    return withBias(graph, graph.node('MatMul', [input, weight]), matrix);
  };
}

/**
 * Whole-number products, with one scale for each token and one for each output, so no token depends on another. A few
 * huge channels would set that scale and round the rest away, so inputs and weights are both rotated, which spreads
 * those channels out and leaves the product as it was. In simulation that cut the KL divergence to a sixth, and
 * SmoothQuant's scaling added nothing. The runtime's 8-bit MatMulNBits runs at under half this speed.
 */
export function int8Projector(graph: Graph): Projector {
  const float = (value: number): string => graph.constant(Float32Array.of(value));
  const zero = (): string => graph.constant(Uint8Array.of(128));
  return (input, width) => {
    const block = Math.min(MAX_BLOCK, width & -width);
    const rotation = graph.constant(hadamardMatrix(block), [block, block]);
    const blocks = graph.node('MatMul', [graph.reshape(input, [-1, block]), rotation]);
    const rotated = graph.reshape(blocks, [1, -1, width]);
    const largest = graph.node('ReduceMax', [graph.node('Abs', [rotated])], { axes: [2] });
    const range = graph.node('Add', [largest, float(1e-30)]);
    const scaled = graph.node('Div', [rotated, range]);
    const levels = graph.node('QuantizeLinear', [scaled, float(1 / INPUT_LEVELS), zero()]);
    return async (matrix) => {
      const { weights, scales } = quantise(matrix, block);
      const weight = await graph.weight(weights, [matrix.columns, matrix.rows]);
      const inputs = [levels, weight, range, await graph.weight(scales), zero()];
      return withBias(graph, graph.node('com.microsoft.MatMulIntegerToFloat', inputs), matrix);
    };
  };
}

function quantise(matrix: Matrix, block: number): { weights: Int8Array; scales: Float32Array } {
  const { rows, columns, values } = matrix;
  const levels = new Int8Array(values.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const start = row * columns;
    const line = values.subarray(start, start + columns);
    mixBlocks(line, block);
    let largest = 1e-30;
    for (let i = 0; i < columns; i++) {
      const size = Math.abs(line[i] ?? 0);
      if (size > largest) largest = size;
    }
    const gain = WEIGHT_LEVELS / largest;
    for (let i = 0; i < columns; i++) levels[start + i] = Math.floor((line[i] ?? 0) * gain + 0.5);
    scales[row] = 1 / (gain * Math.sqrt(block) * INPUT_LEVELS);
  }
  return { weights: transpose(levels, new Int8Array(levels.length), columns), scales };
}

/** A band of rows at a time, which stays in the processor's cache. */
function transpose<T extends Float32Array | Int8Array>(from: T, to: T, columns: number): T {
  const rows = from.length / columns;
  for (let band = 0; band < rows; band += 32) {
    const end = Math.min(rows, band + 32);
    for (let column = 0; column < columns; column++) {
      for (let row = band; row < end; row++) to[column * rows + row] = from[row * columns + column] ?? 0;
    }
  }
  return to;
}

async function withBias(graph: Graph, product: string, { bias }: Matrix): Promise<string> {
  return bias ? graph.node('Add', [product, await graph.weight(bias)]) : product;
}
