import { readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { encodeTrace } from './recipes';
import { paddedHeadSize, parseConfig } from './config';
import { describeModel, type Precision } from './describe';
import { Graph } from './graph';
import { readJsonFile, readOptionalText } from './json-file';
import type { Build } from './layers';
import { CONVERSION_VERSION, CONVERTED_FILES, manifestSchema, type ModelManifest } from './manifest';
import { buildDecoder, buildVocabularyHead, embeddingWeights, VOCABULARY_SLICE, type Taps } from './networks';
import { exactProjector, int8Projector } from './projector';
import { Checkpoint, listTensors, type StoredTensor } from './safetensors';
import { loadTokenizer, TOKENIZER_FILES } from './tokenizer';

export interface ConvertOptions extends Partial<Taps> {
  /** By default int8, but fp32 for a model of under 25 million parameters. */
  readonly precision?: Precision;
  readonly signal?: AbortSignal;
  /** From 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

/** Older checkpoints saved rope's table, and Qwen's PRMs keep the head of the model that they were made from. */
const NEEDLESS_TENSOR = /\.rotary_emb\.inv_freq$|^lm_head\.weight$/;

const generationConfig = z.object({
  eos_token_id: z.int().or(z.array(z.int())).nullable().catch(null),
  top_k: z.int().positive().nullable().catch(null),
  top_p: z.number().positive().nullable().catch(null),
});

/**
 * Converts a Hugging Face model folder into one that `Decoder` runs, a tensor at a time. The target must exist. It
 * needs nothing of the source afterwards, and gets its manifest last.
 */
export async function convertModel(
  source: string,
  target: string,
  options: ConvertOptions = {},
): Promise<ModelManifest> {
  const { tappedLayers = [], tappedTokens = [], signal, onProgress } = options;
  const taps = { tappedLayers, tappedTokens };
  const configJson = await readJsonFile(path.join(source, 'config.json'));
  const description = describeModel(configJson, await readdir(source), options.precision);
  const { precision, parameters } = description;
  const config = parseConfig(configJson);
  const isCausal = config.recipe === 'causal';
  const valuesToRead =
    parameters + (isCausal && config.tiesEmbeddings ? config.vocabularySize * config.hiddenSize : 0);
  let valuesRead = 0;
  const checkpoint = new Checkpoint(await listTensors(source), (values) => {
    signal?.throwIfAborted();
    onProgress?.(Math.min(1, valuesRead / valuesToRead));
    valuesRead += values;
  });
  // A tokenizer that will not do is found before minutes go into the weights.
  const tokenizer = await loadTokenizer(source);
  if (!isCausal) encodeTrace(config.recipe, tokenizer, { problem: '', steps: [] });
  const generation = await readGeneration(source, configJson, tokenizer.endToken);
  for (const name of TOKENIZER_FILES) {
    const text = await readOptionalText(path.join(source, name));
    if (text !== null) await writeFile(path.join(target, name), text);
  }

  const write = (file: string, addTo: (build: Build) => Promise<void>): Promise<void> =>
    Graph.write(path.join(target, file), (graph) => {
      const projector = precision === 'int8' ? int8Projector(graph) : exactProjector(graph);
      return addTo({ config, checkpoint, graph, projector });
    });
  const embeddings = embeddingWeights({ config, checkpoint });
  // The embeddings stay as they were saved: only the rows of the tokens at hand are ever read.
  await writeFile(path.join(target, CONVERTED_FILES.embeddings), slicesOf(embeddings));
  await write(CONVERTED_FILES.decoder, (build) => buildDecoder(build, taps));
  if (isCausal) await write(CONVERTED_FILES.vocabularyHead, buildVocabularyHead);
  const stray = checkpoint.untaken.find((name) => !NEEDLESS_TENSOR.test(name));
  if (stray) throw new Error(`The tensor ${stray} is no part of the model that config.json describes.`);

  // Parsing leaves out the fields that a manifest lacks.
  const manifest = manifestSchema.parse({
    ...config,
    ...description,
    ...generation,
    ...taps,
    version: CONVERSION_VERSION,
    headSize: paddedHeadSize(config),
    embeddingType: embeddings.type,
  });
  await writeFile(path.join(target, CONVERTED_FILES.manifest), JSON.stringify(manifest));
  onProgress?.(1);
  return manifest;
}

async function readGeneration(
  source: string,
  configJson: unknown,
  endToken: number | null,
): Promise<Pick<ModelManifest, 'endTokens' | 'topK' | 'topP'>> {
  const json = await readJsonFile(path.join(source, 'generation_config.json'), {});
  const { eos_token_id: ends, top_k: topK, top_p: topP } = generationConfig.parse(json);
  const endTokens = [ends ?? generationConfig.parse(configJson).eos_token_id ?? [], endToken ?? []].flat();
  return { endTokens: [...new Set(endTokens)], topK, topP };
}

async function* slicesOf(tensor: StoredTensor): AsyncGenerator<Uint8Array> {
  for (let from = 0; from < tensor.rows; from += VOCABULARY_SLICE)
    yield tensor.bytes(from, Math.min(tensor.rows, from + VOCABULARY_SLICE));
}
