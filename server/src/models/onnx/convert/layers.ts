import { attend, withRope, type Positions } from './attend';
import { paddedHeadSize, type ModelConfig } from './config';
import type { Graph } from './graph';
import type { Matrix, Projector } from './projector';
import type { Checkpoint } from './safetensors';

/** A graph under construction, and what it is built from. */
export interface Build {
  readonly config: ModelConfig;
  readonly checkpoint: Checkpoint;
  readonly graph: Graph;
  readonly projector: Projector;
}

interface Attended {
  readonly output: string;
  /** The keys and values of the new tokens alone. */
  readonly newEntries: string[];
}

/** Values are [1, tokens, width] throughout. */
export async function norm(build: Build, name: string, input: string): Promise<string> {
  const { checkpoint, config, graph } = build;
  const weight = await graph.weight(await checkpoint.take(`${name}.weight`, [config.hiddenSize]).floats());
  return rmsNorm(graph, input, weight, config.normEpsilon);
}

export async function attention(
  build: Build,
  layer: number,
  input: string,
  positions: Positions,
): Promise<Attended> {
  const { config, graph, projector } = build;
  const { heads, keyValueHeads, hiddenSize } = config;
  const name = `model.layers.${layer}.self_attn`;
  const multiply = projector(input, hiddenSize);
  const project = async (part: 'q' | 'k' | 'v', count: number): Promise<string> => {
    const matrix = await readMatrix(build, `${name}.${part}_proj`, count * config.headSize, hiddenSize);
    const projected = await multiply(padRows(config, matrix));
    if (part === 'v') return projected;
    const normed =
      config.architecture === 'qwen3'
        ? await headNorm(build, `${name}.${part}_norm`, projected, count)
        : projected;
    return config.layersWithoutRope.includes(layer) ? normed : withRope(graph, normed, positions);
  };
  const queries = await project('q', heads);
  const [keys, values] = [await project('k', keyValueHeads), await project('v', keyValueHeads)];
  const { attended, newEntries } = attend(build, layer, { queries, keys, values }, positions);
  const matrix = await readMatrix(build, `${name}.o_proj`, hiddenSize, heads * config.headSize);
  const columns = heads * paddedHeadSize(config);
  const merge = { ...matrix, columns, values: padHeads(config, matrix.values, 1) };
  return { output: await projector(attended, columns)(merge), newEntries };
}

export async function feedForward(build: Build, layer: number, input: string): Promise<string> {
  const { config, graph, projector } = build;
  const { hiddenSize: narrow, feedForwardSize: wide } = config;
  const name = `model.layers.${layer}.mlp`;
  const multiply = projector(input, narrow);
  const gate = await multiply(await readMatrix(build, `${name}.gate_proj`, wide, narrow));
  const up = await multiply(await readMatrix(build, `${name}.up_proj`, wide, narrow));
  // With an alpha of 1, this is SiLU.
  const activated = graph.node('com.microsoft.QuickGelu', [gate], { alpha: { float: 1 } });
  const down = await readMatrix(build, `${name}.down_proj`, narrow, wide);
  return projector(graph.node('Mul', [activated, up]), wide)(down);
}

export async function readMatrix(build: Build, name: string, rows: number, columns: number): Promise<Matrix> {
  const { checkpoint } = build;
  const values = await checkpoint.take(`${name}.weight`, [rows, columns]).floats();
  const bias = checkpoint.has(`${name}.bias`) ? await checkpoint.take(`${name}.bias`, [rows]).floats() : null;
  return { rows, columns, values, bias };
}

/** Qwen3 norms each head. The zeros that pad a head thin out its mean square, which the weights make up for. */
async function headNorm(build: Build, name: string, input: string, heads: number): Promise<string> {
  const { checkpoint, config, graph } = build;
  const padded = paddedHeadSize(config);
  const share = config.headSize / padded;
  const weights = await checkpoint.take(`${name}.weight`, [config.headSize]).floats();
  const weight = await graph.weight(padHeads(config, weights, 1).map((value) => value * Math.sqrt(share)));
  const normed = rmsNorm(graph, graph.reshape(input, [1, -1, padded]), weight, config.normEpsilon * share);
  return graph.reshape(normed, [1, -1, heads * padded]);
}

function rmsNorm(graph: Graph, input: string, weight: string, epsilon: number): string {
  const attributes = { axis: -1, epsilon: { float: epsilon } };
  return graph.node('SimplifiedLayerNormalization', [input, weight], attributes);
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
