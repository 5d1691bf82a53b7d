import path from 'node:path';
import { z } from 'zod';
import { ARCHITECTURES, RECIPES } from './config';
import { PRECISIONS } from './describe';
import { readJsonFile } from './json-file';
import { FLOAT_TYPES } from './floats';

/** Goes up whenever a folder converted before would run wrongly, or not at all. */
export const CONVERSION_VERSION = 2;

/** The files of a converted folder. Each graph has its weights beside it, in a `.data` file. */
export const CONVERTED_FILES = {
  manifest: 'steplint-model.json',
  decoder: 'decoder.onnx',
  vocabularyHead: 'head.onnx',
  embeddings: 'embeddings.data',
} as const;

const size = z.int().positive();

export const manifestSchema = z.object({
  version: z.literal(CONVERSION_VERSION),
  architecture: z.enum(ARCHITECTURES),
  recipe: z.enum(RECIPES),
  precision: z.enum(PRECISIONS),
  parameters: size,
  memoryBytes: size,
  contextTokens: size,
  layers: size,
  hiddenSize: size,
  keyValueHeads: size,
  /** With its padding. */
  headSize: size,
  vocabularySize: size,
  embeddingType: z.enum(FLOAT_TYPES),
  rope: z.object({ frequencies: z.array(z.number()), amplitude: z.number() }),
  tappedLayers: z.array(z.int()),
  tappedTokens: z.array(z.int()),
  /** The tokens that end a reply. */
  endTokens: z.array(z.int()),
  /** The publisher's limits on sampling. */
  topK: size.nullable(),
  topP: z.number().nullable(),
});

export type ModelManifest = z.infer<typeof manifestSchema>;

export async function readModelManifest(folder: string): Promise<ModelManifest> {
  const file = path.join(folder, CONVERTED_FILES.manifest);
  const json = await readJsonFile(file);
  const result = manifestSchema.safeParse(json);
  if (result.success) return result.data;
  const version = z.object({ version: z.number() }).safeParse(json).data?.version ?? CONVERSION_VERSION;
  throw new Error(
    version === CONVERSION_VERSION
      ? `${file} is damaged. Remove the model and add it again.`
      : `${file} has format ${version}, and this version of steplint reads format ${CONVERSION_VERSION}.`,
  );
}
