import { paddedHeadSize, type ModelConfig } from './config';
import type { Graph } from './graph';
import { ELEMENT } from './protobuf';

/** Where a run's tokens lie in the cache. All layers share these values. */
export interface Positions {
  readonly first: string;
  readonly last: string;
  readonly total: string;
  readonly isOneToken: string;
  /** For each place in the cache, 0 if it is filled and minus infinity if not. */
  readonly mask: string;
  readonly ropeTables: readonly string[];
}

interface Network {
  readonly config: ModelConfig;
  readonly graph: Graph;
}

/** Each is [1, tokens, the heads side by side]. */
interface Projected {
  readonly queries: string;
  readonly keys: string;
  readonly values: string;
}

export function addPositionInputs({ config, graph }: Network): Positions {
  const [past, total] = [graph.input('pastTokens', 'int32', [1]), graph.input('totalTokens', 'int32', [1])];
  const last = graph.node('Sub', [total, graph.constant(Int32Array.of(1), [1])]);
  const tableDims = ['positions', paddedHeadSize(config) / 2];
  return {
    first: graph.node('Cast', [past], { to: ELEMENT.int64 }),
    last,
    total,
    isOneToken: graph.node('Equal', [past, last]),
    mask: graph.input('mask', 'float', ['capacity']),
    ropeTables: ['cosines', 'sines'].map((name) => graph.input(name, 'float', tableDims)),
  };
}

export function withRope(graph: Graph, heads: string, { first, ropeTables }: Positions): string {
  return graph.node('com.microsoft.RotaryEmbedding', [heads, first, ...ropeTables]);
}

/**
 * Attends over a layer's cache and the new tokens, and gives the latter's keys and values for the cache. The fused
 * operator reads fastest, but it copies the whole cache, which takes a third of the time when writing token by token.
 */
export function attend(
  { config, graph }: Network,
  layer: number,
  { queries, keys, values }: Projected,
  positions: Positions,
): { attended: string; newEntries: string[] } {
  const { heads, keyValueHeads } = config;
  const size = paddedHeadSize(config);
  const scale = { float: config.headSize ** -0.5 };
  const cacheOf = (kind: string): string =>
    graph.input(`${kind}.${layer}`, 'float', [1, keyValueHeads, 'capacity', size]);
  const entriesOf = (projected: string): string =>
    graph.node('Transpose', [graph.reshape(projected, [1, -1, keyValueHeads, size])], { perm: [0, 2, 1, 3] });
  const [pastKeys, pastValues] = [cacheOf('keys'), cacheOf('values')];
  const [newKeys, newValues] = [entriesOf(keys), entriesOf(values)];

  const forManyTokens = (): string =>
    graph.node(
      'com.microsoft.GroupQueryAttention',
      [queries, keys, values, pastKeys, pastValues, positions.last, positions.total],
      { num_heads: heads, kv_num_heads: keyValueHeads, scale },
      [graph.name(), graph.name()],
    );
  const forOneToken = (): string => {
    const groups = graph.reshape(queries, [1, keyValueHeads, heads / keyValueHeads, size]);
    const scoresOf = (some: string): string =>
      graph.node('com.microsoft.FusedMatMul', [groups, some], { transB: 1, alpha: scale });
    const scores = [scoresOf(newKeys), graph.node('Add', [scoresOf(pastKeys), positions.mask])];
    const shares = graph.node('Softmax', [graph.node('Concat', scores, { axis: 3 })]);
    const index = (value: number): string => graph.constant(Int32Array.of(value), [1]);
    const sharesIn = (from: number, to: number): string =>
      graph.node('Slice', [shares, index(from), index(to), index(3)]);
    const own = graph.node('Mul', [sharesIn(0, 1), newValues]);
    const past = graph.node('MatMul', [sharesIn(1, 2 ** 31 - 1), pastValues]);
    return graph.reshape(graph.node('Add', [own, past]), [1, -1, heads * size]);
  };
  const attended = graph.choose(
    positions.isOneToken,
    [1, 'tokens', heads * size],
    forOneToken,
    forManyTokens,
  );
  return { attended, newEntries: [newKeys, newValues] };
}
