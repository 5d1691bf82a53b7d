import { addPositionInputs } from './attend';
import { paddedHeadSize } from './config';
import { attention, feedForward, norm, readMatrix, type Build } from './layers';
import { exactProjector, type Matrix } from './projector';
import type { StoredTensor } from './safetensors';

/** The vocabulary is the largest tensor by far, so it is handled this many tokens at a time. */
export const VOCABULARY_SLICE = 8192;

/** What a decoder reports for each token, besides its final state. */
export interface Taps {
  /** The state after this many layers, as `hidden_states[n]` in transformers. */
  readonly tappedLayers: readonly number[];
  /** A causal model's logits for just these tokens, which cost next to nothing. */
  readonly tappedTokens: readonly number[];
}

/** From the embeddings of new tokens and the cache, to their states, their logits and their entries in the cache. */
export async function buildDecoder(build: Build, taps: Taps): Promise<void> {
  const { config, graph } = build;
  const stateDims = [1, 'tokens', config.hiddenSize];
  const positions = addPositionInputs(build);
  let state = graph.input('embeddings', 'float', stateDims);
  const entries: string[] = [];
  for (let layer = 0; layer < config.layers; layer++) {
    const name = `model.layers.${layer}`;
    const input = await norm(build, `${name}.input_layernorm`, state);
    const attended = await attention(build, layer, input, positions);
    entries.push(...attended.newEntries);
    state = graph.node('Add', [state, attended.output]);
    const normed = await norm(build, `${name}.post_attention_layernorm`, state);
    state = graph.node('Add', [state, await feedForward(build, layer, normed)]);
    if (taps.tappedLayers.includes(layer + 1)) graph.output(`state.${layer + 1}`, state, stateDims);
  }
  const final = await norm(build, 'model.norm', state);
  graph.output('state', final, stateDims);
  const entryDims = [entries.length, config.keyValueHeads, 'tokens', paddedHeadSize(config)];
  graph.output('entries', graph.node('Concat', entries, { axis: 0 }), entryDims);
  const logits = await smallHead(build, final, taps.tappedTokens);
  if (logits) graph.output('logits', logits, [1, 'tokens', 'choices']);
}

/** From final states to the logits of the whole vocabulary. Only generation loads it. */
export async function buildVocabularyHead(build: Build): Promise<void> {
  const { config, graph, projector } = build;
  const { hiddenSize: columns, vocabularySize } = config;
  const multiply = projector(graph.input('state', 'float', [1, 'tokens', columns]), columns);
  const weights = vocabularyWeights(build);
  const slices: string[] = [];
  for (let from = 0; from < vocabularySize; from += VOCABULARY_SLICE) {
    const rows = Math.min(VOCABULARY_SLICE, vocabularySize - from);
    const values = await weights.floats(from, from + rows);
    slices.push(await multiply({ rows, columns, values, bias: null }));
  }
  graph.output('logits', graph.node('Concat', slices, { axis: 2 }), [1, 'tokens', vocabularySize]);
}

/** A reward model's two labels, or a causal model's tapped tokens. The last matrix is never quantised. */
async function smallHead(build: Build, final: string, tokens: readonly number[]): Promise<string | null> {
  const { config, graph, projector } = build;
  const width = config.hiddenSize;
  const exact = exactProjector(graph);
  const finish = (input: string, matrix: Matrix): Promise<string> => exact(input, width)(matrix);
  switch (config.recipe) {
    case 'trl':
      return finish(final, await readMatrix(build, 'score', 2, width));
    case 'qwen-prm': {
      const first = await readMatrix(build, 'score.0', width, width);
      const inner = graph.node('Relu', [await projector(final, width)(first)]);
      return finish(inner, await readMatrix(build, 'score.2', 2, width));
    }
    case 'causal': {
      if (tokens.length === 0) return null;
      const [weights, values] = [vocabularyWeights(build), new Float32Array(tokens.length * width)];
      for (const [row, token] of tokens.entries())
        values.set(await weights.floats(token, token + 1), row * width);
      return finish(final, { rows: tokens.length, columns: width, values, bias: null });
    }
  }
}

export function embeddingWeights({ checkpoint, config }: Pick<Build, 'checkpoint' | 'config'>): StoredTensor {
  const usual = 'model.embed_tokens.weight';
  // Of two tied tensors, either may be the one that was saved.
  const name = config.tiesEmbeddings && !checkpoint.has(usual) ? 'lm_head.weight' : usual;
  return checkpoint.take(name, [config.vocabularySize, config.hiddenSize]);
}

function vocabularyWeights(build: Build): StoredTensor {
  const { checkpoint, config } = build;
  if (config.tiesEmbeddings && !checkpoint.has('lm_head.weight')) return embeddingWeights(build);
  return checkpoint.take('lm_head.weight', [config.vocabularySize, config.hiddenSize]);
}
