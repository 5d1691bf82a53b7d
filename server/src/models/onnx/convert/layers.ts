import { paddedHeadSize, type ModelConfig } from './config';
import type { Graph } from './graph';
import type { Matrix, Projector } from './projector';
import type { Checkpoint } from './safetensors';

/** What every part of a graph is built with. */
export interface Workshop {
  readonly config: ModelConfig;
  readonly checkpoint: Checkpoint;
  readonly graph: Graph;
  readonly projector: Projector;
}

/** The graph's inputs that all layers share. */
export interface Positions {
  readonly lastPosition: string;
  readonly totalTokens: string;
  readonly cosines: string;
  readonly sines: string;
  /** Where the new tokens start in the cache. */
  readonly pastTokens: string;
}

/** Values are [1, tokens, width] throughout. */
export async function norm(shop: Workshop, name: string, input: string): Promise<string> {
  const { checkpoint, config, graph } = shop;
  const weight = await graph.weight(await checkpoint.take(`${name}.weight`, [config.hiddenSize]).floats());
  return rmsNorm(graph, input, weight, config.normEpsilon);
}

/** Gives the attention's output, and the keys and values of the new tokens alone. */
export async function attention(
  shop: Workshop,
  layer: number,
  input: string,
  positions: Positions,
): Promise<{ output: string; newEntries: string[] }> {
  const { config, graph, projector } = shop;
  const { heads, keyValueHeads, hiddenSize } = config;
  const name = `model.layers.${layer}.self_attn`;
  const multiply = projector(input, hiddenSize);
  const project = async (part: 'q' | 'k' | 'v', count: number): Promise<string> => {
    const matrix = await readMatrix(shop, `${name}.${part}_proj`, count * config.headSize, hiddenSize);
    const projected = await multiply(padRows(config, matrix));
    const isNormed = config.architecture === 'qwen3' && part !== 'v';
    return isNormed ? headNorm(shop, `${name}.${part}_norm`, projected, count) : projected;
  };
  const parts = [
    await project('q', heads),
    await project('k', keyValueHeads),
    await project('v', keyValueHeads),
  ];

  const cacheDims = [1, keyValueHeads, 'capacity', paddedHeadSize(config)];
  const past = ['keys', 'values'].map((kind) => graph.input(`${kind}.${layer}`, 'float', cacheDims));
  const present = past.map(() => graph.name());
  const attended = graph.node(
    'com.microsoft.GroupQueryAttention',
    [...parts, ...past, positions.lastPosition, positions.totalTokens, positions.cosines, positions.sines],
    {
      num_heads: heads,
      kv_num_heads: keyValueHeads,
      do_rotary: 1,
      scale: { float: config.headSize ** -0.5 },
    },
    present,
  );
  const matrix = await readMatrix(shop, `${name}.o_proj`, hiddenSize, heads * config.headSize);
  const merge = {
    ...matrix,
    columns: heads * paddedHeadSize(config),
    values: padHeads(config, matrix.values, 1),
  };
  const newRange = [positions.pastTokens, positions.totalTokens, graph.constant(Int32Array.of(2), [1])];
  return {
    output: await projector(attended, merge.columns)(merge),
    newEntries: present.map((all) => graph.node('Slice', [all, ...newRange])),
  };
}

export async function feedForward(shop: Workshop, layer: number, input: string): Promise<string> {
  const { config, graph, projector } = shop;
  const { hiddenSize: narrow, feedForwardSize: wide } = config;
  const name = `model.layers.${layer}.mlp`;
  const multiply = projector(input, narrow);
  const gate = await multiply(await readMatrix(shop, `${name}.gate_proj`, wide, narrow));
  const up = await multiply(await readMatrix(shop, `${name}.up_proj`, wide, narrow));
  // With an alpha of 1, this is SiLU.
  const gated = graph.node('Mul', [
    graph.node('com.microsoft.QuickGelu', [gate], { alpha: { float: 1 } }),
    up,
  ]);
  const down = await readMatrix(shop, `${name}.down_proj`, narrow, wide);
  return projector(gated, wide)(down);
}

export async function readMatrix(
  { checkpoint }: Workshop,
  name: string,
  rows: number,
  columns: number,
): Promise<Matrix> {
  const values = await checkpoint.take(`${name}.weight`, [rows, columns]).floats();
  const bias = checkpoint.has(`${name}.bias`) ? await checkpoint.take(`${name}.bias`, [rows]).floats() : null;
  return { rows, columns, values, bias };
}

/** Qwen3 norms each head. The zeros that pad a head thin out its mean square, which the weights make up for. */
async function headNorm(shop: Workshop, name: string, input: string, heads: number): Promise<string> {
  const { checkpoint, config, graph } = shop;
  const padded = paddedHeadSize(config);
  const share = config.headSize / padded;
  const weights = await checkpoint.take(`${name}.weight`, [config.headSize]).floats();
  const weight = await graph.weight(padHeads(config, weights, 1).map((value) => value * Math.sqrt(share)));
  const normed = rmsNorm(graph, graph.reshape(input, [1, -1, padded]), weight, config.normEpsilon * share);
  return graph.reshape(normed, [1, -1, heads * padded]);
}

function rmsNorm(graph: Graph, input: string, weight: string, epsilon: number): string {
  return graph.node('SimplifiedLayerNormalization', [input, weight], {
    axis: -1,
    epsilon: { float: epsilon },
  });
}

function padRows(config: ModelConfig, { columns, values, bias }: Matrix): Matrix {
  const padded = padHeads(config, values, columns);
  return { rows: padded.length / columns, columns, values: padded, bias: bias && padHeads(config, bias, 1) };
}

/** Pads each half of each head apart, since rope pairs one half with the other. A dimension is `stride` values. */
function padHeads(config: ModelConfig, values: Float32Array, stride: number): Float32Array {
  const [half, paddedHalf] = [(config.headSize / 2) * stride, (paddedHeadSize(config) / 2) * stride];
  if (half === paddedHalf) return values;
  const halves = values.length / half;
  const padded = new Float32Array(halves * paddedHalf);
  for (let i = 0; i < halves; i++) padded.set(values.subarray(i * half, (i + 1) * half), i * paddedHalf);
  return padded;
}
