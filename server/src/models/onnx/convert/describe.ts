import { paddedHeadSize, parseConfig, type Architecture, type Recipe } from './config';

export const PRECISIONS = ['int8', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

/** As much of a model's manifest as the library promises. */
export interface ConvertedModel {
  readonly architecture: Architecture;
  readonly recipe: Recipe;
  readonly precision: Precision;
  readonly parameters: number;
  /** An estimate of the model process's size while it reads `TYPICAL_TOKENS`. */
  readonly memoryBytes: number;
  readonly contextTokens: number;
}

export interface ModelDescription extends ConvertedModel {
  /** An estimate of the converted folder's size. */
  readonly convertedBytes: number;
}

export const SINGLE_WEIGHTS = 'model.safetensors';
export const WEIGHTS_INDEX = 'model.safetensors.index.json';

/** Below this, exact weights take under 100 MB, and rounding them would cost accuracy to save nothing. */
const SMALL_MODEL_PARAMETERS = 25e6;
const TYPICAL_TOKENS = 2048;
/** Node, onnxruntime, the tokenizer and one run's working space. */
const PROCESS_BYTES = 300e6;

const MODEL_FILE =
  /^(?:(?:generation_|tokenizer_)?config\.json|tokenizer\.json|special_tokens_map\.json|chat_template\.jinja|model(?:-[\w-]+)?\.safetensors(?:\.index\.json)?)$/;
const PICKLE = /^(?!training_args|optimizer|scheduler|rng_state).*\.(?:bin|pt|pth|ckpt|pkl)$/;

/** Whether conversion reads this file of a repository. */
export function isModelFile(name: string): boolean {
  return MODEL_FILE.test(name);
}

/** What a model is and needs, from its config.json and its list of files. Throws if it cannot be run. */
export function describeModel(configJson: unknown, files: string[], wanted?: Precision): ModelDescription {
  const config = parseConfig(configJson);
  requireFiles(files);
  const { architecture, recipe, contextTokens, hiddenSize, heads, keyValueHeads, headSize } = config;
  const layer = hiddenSize * (2 * (heads + keyValueHeads) * headSize + 3 * config.feedForwardSize);
  const embeddings = config.vocabularySize * hiddenSize;
  const head = { causal: embeddings, 'qwen-prm': hiddenSize * (hiddenSize + 2), trl: 2 * hiddenSize }[recipe];
  const multiplied = config.layers * layer + head;
  const precision = wanted ?? (multiplied < SMALL_MODEL_PARAMETERS ? 'fp32' : 'int8');
  const weightBytes = multiplied * (precision === 'int8' ? 1 : 4);
  const cacheBytesPerToken = config.layers * 2 * keyValueHeads * paddedHeadSize(config) * 4;
  return {
    architecture,
    recipe,
    precision,
    parameters: multiplied + (recipe === 'causal' && config.tiesEmbeddings ? 0 : embeddings),
    convertedBytes: weightBytes + 2 * embeddings,
    // The embeddings stay on disk.
    memoryBytes: PROCESS_BYTES + weightBytes + cacheBytesPerToken * Math.min(TYPICAL_TOKENS, contextTokens),
    contextTokens,
  };
}

function requireFiles(fileNames: readonly string[]): void {
  if (!fileNames.includes(SINGLE_WEIGHTS) && !fileNames.includes(WEIGHTS_INDEX)) {
    const pickle = fileNames.find((name) => PICKLE.test(name));
    throw new Error(
      pickle
        ? `The weights are in a pickle (${pickle}), which can run code and is never loaded. Save them as safetensors.`
        : `The model has no ${SINGLE_WEIGHTS} and no ${WEIGHTS_INDEX}.`,
    );
  }
  if (!fileNames.includes('tokenizer.json')) {
    throw new Error('The model has no tokenizer.json. Save its fast tokenizer beside the weights.');
  }
}
