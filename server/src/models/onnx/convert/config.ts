import { z } from 'zod';
import { ropeOf, ropeSettings, type Rope } from './rope';

export const ARCHITECTURES = ['llama', 'qwen2', 'qwen3', 'smollm3'] as const;
export const RECIPES = ['qwen-prm', 'trl', 'causal'] as const;

export type Architecture = (typeof ARCHITECTURES)[number];
export type Recipe = (typeof RECIPES)[number];

/** What a config.json says about the network, whichever version of transformers wrote it. */
export interface ModelConfig {
  readonly architecture: Architecture;
  readonly recipe: Recipe;
  readonly layers: number;
  readonly hiddenSize: number;
  readonly feedForwardSize: number;
  readonly heads: number;
  readonly keyValueHeads: number;
  readonly headSize: number;
  readonly vocabularySize: number;
  readonly contextTokens: number;
  readonly normEpsilon: number;
  readonly tiesEmbeddings: boolean;
  readonly rope: Rope;
  /** Those that see no positions, as every fourth of SmolLM3's. */
  readonly layersWithoutRope: readonly number[];
}

/** Beyond this, the cache takes more memory than the weights, and reading takes hours. */
const MAX_CONTEXT_TOKENS = 32_768;

const size = z.int().positive();

const identity = z.object({ model_type: z.string(), architectures: z.array(z.string()).nullish() });

const fields = z.object({
  num_hidden_layers: size,
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  vocab_size: size,
  max_position_embeddings: size.nullish(),
  rms_norm_eps: z.number().positive().default(1e-6),
  tie_word_embeddings: z.boolean().nullish(),
  hidden_act: z.string().default('silu'),
  rope_theta: z.number().positive().nullish(),
  rope_scaling: ropeSettings.nullish(),
  rope_parameters: ropeSettings.nullish(),
  partial_rotary_factor: z.number().nullish(),
  rope_interleaved: z.boolean().nullish(),
  no_rope_layers: z.array(z.number()).nullish(),
  no_rope_layer_interval: size.default(4),
  use_sliding_window: z.boolean().nullish(),
  sliding_window: z.number().nullable().default(4096),
  max_window_layers: z.number().nullish(),
  layer_types: z.array(z.string()).nullish(),
  quantization_config: z.unknown().optional(),
  id2label: z.record(z.string(), z.unknown()).nullish(),
  num_labels: size.nullish(),
});

type Fields = z.infer<typeof fields>;

/** Throws, naming it, for anything that the graph would only approximate. */
export function parseConfig(json: unknown): ModelConfig {
  const { model_type: type, architectures } = parsed(identity, json);
  const architecture = ARCHITECTURES.find((known) => known === type);
  const className = architectures?.[0];
  if (!architecture) {
    const name = className ? `${className} (${type})` : type;
    throw new Error(`The architecture ${name} is not supported; Llama, Qwen2, Qwen3 and SmolLM3 are.`);
  }
  const config = parsed(fields, json);
  const recipe = recipeOf(className, config);
  const headSize =
    config.head_dim ??
    (architecture === 'qwen3' ? 128 : Math.floor(config.hidden_size / config.num_attention_heads));
  const refused = unsupportedOption(config, headSize);
  if (refused) throw new Error(`The option ${refused} is not supported.`);

  const contextTokens = config.max_position_embeddings ?? (architecture === 'llama' ? 2048 : 32_768);
  const isSmolLm3 = architecture === 'smollm3';
  const rope = { ...config.rope_parameters, ...config.rope_scaling };
  const settings = {
    ...rope,
    rope_theta: rope.rope_theta ?? config.rope_theta ?? (isSmolLm3 ? 2_000_000 : 10_000),
    partial_rotary_factor: rope.partial_rotary_factor ?? config.partial_rotary_factor,
  };
  return {
    architecture,
    recipe,
    layers: config.num_hidden_layers,
    hiddenSize: config.hidden_size,
    feedForwardSize: config.intermediate_size,
    heads: config.num_attention_heads,
    keyValueHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize,
    vocabularySize: config.vocab_size,
    contextTokens: Math.min(contextTokens, MAX_CONTEXT_TOKENS),
    normEpsilon: config.rms_norm_eps,
    tiesEmbeddings: config.tie_word_embeddings ?? isSmolLm3,
    rope: ropeOf(settings, headSize, contextTokens),
    layersWithoutRope: isSmolLm3 ? layersWithoutRope(config) : [],
  };
}

/** The fused attention takes heads in multiples of 16, so others are filled up with zeros. */
export function paddedHeadSize({ headSize }: ModelConfig): number {
  return Math.ceil(headSize / 16) * 16;
}

function parsed<Value>(schema: z.ZodType<Value>, json: unknown): Value {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'the file'}: ${message}`,
  );
  throw new Error(`config.json does not describe a language model (${faults.join('; ')}).`);
}

function recipeOf(className: string | undefined, config: Fields): Recipe {
  if (className?.endsWith('ForCausalLM')) return 'causal';
  const isQwenPrm = className?.endsWith('ForProcessRewardModel');
  if (!isQwenPrm && !className?.endsWith('ForTokenClassification')) {
    throw new Error(
      `The model class ${className ?? '(none in config.json)'} is not supported; ` +
        'ForProcessRewardModel, ForTokenClassification and ForCausalLM are.',
    );
  }
  const labels = config.id2label ? Object.keys(config.id2label).length : (config.num_labels ?? 2);
  if (labels === 2) return isQwenPrm ? 'qwen-prm' : 'trl';
  throw new Error(`num_labels = ${labels} is not supported: a step is either bad or good.`);
}

/** Despite its name, `no_rope_layers` has a 1 for each layer that does use rope. */
function layersWithoutRope(config: Fields): number[] {
  const { num_hidden_layers: layers, no_rope_layers: listed, no_rope_layer_interval: interval } = config;
  return [...Array(layers).keys()].filter((layer) =>
    listed ? listed[layer] === 0 : (layer + 1) % interval === 0,
  );
}

function unsupportedOption(config: Fields, headSize: number): string | null {
  if (config.quantization_config) return 'quantization_config (weights that are already quantised)';
  if (!['silu', 'swish'].includes(config.hidden_act)) return `hidden_act = "${config.hidden_act}"`;
  if (config.rope_interleaved) return 'rope_interleaved';
  if (headSize % 2 !== 0) return `head_dim = ${headSize}, an odd number,`;
  if (config.num_attention_heads % (config.num_key_value_heads ?? 1) !== 0) {
    return 'num_key_value_heads, where it does not divide num_attention_heads,';
  }
  const otherLayer = config.layer_types?.find((type) => type !== 'full_attention');
  if (otherLayer)
    return `layer_types = "${otherLayer}"${config.use_sliding_window ? ' (use_sliding_window)' : ''}`;
  const slides = config.use_sliding_window && config.sliding_window !== null;
  return slides && (config.max_window_layers ?? 0) < config.num_hidden_layers ? 'use_sliding_window' : null;
}
