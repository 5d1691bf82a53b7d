import path from 'node:path';
import type { ChatBackend } from '../../protocol/chat';
import {
  BUILTIN_MODEL,
  type ModelDetails,
  type ModelList,
  type ModelProgress,
  type ModelUse,
  type StoredModel,
  type UnfinishedModel,
} from '../../protocol/models';
import { CONVERSION_VERSION } from '../onnx/convert/manifest';
import type { Precision } from '../onnx/convert/describe';
import { LanguageModelClient } from '../onnx/language/client';
import { localBackend } from '../onnx/language/local-backend';
import { inspect } from '../store/inspect';
import { obtainModel, storedModel } from '../store/obtain';
import { storeFolder } from '../store/cache-folder';
import { discard, ModelDirectory, type Entry } from '../store/model-directory';
import { hubSourceNamed, resolveFolder } from '../store/source';
import { detailsOf, modelNamed, useOf, type NamedModel } from './details';
import { OWN_MODELS } from './own-models';
import { SUGGESTED_MODELS } from './public-models';

export interface ModelOptions {
  /** `int8` by default, except for a tiny model. `fp32` is exact, and takes four times the memory. */
  readonly precision?: Precision;
  /** True by default: naming a model is consent. If false, a hub model that is not in the store is refused unasked. */
  readonly mayDownload?: boolean;
  /** Is told before anything is downloaded or converted. */
  readonly onDetails?: (details: ModelDetails) => void;
  readonly onProgress?: (progress: ModelProgress) => void;
  /** Is told when there is no more progress to come, whatever the outcome. */
  readonly onSettled?: () => void;
  readonly signal?: AbortSignal;
}

/** Calls would only queue for the one process, and a laptop may read a long prompt for minutes before it writes. */
export const LOCAL_JUDGE_LIMITS = { concurrency: 1, timeoutMs: 900_000 } as const;

const WRONG_USE: Readonly<Record<ModelUse, string>> = {
  scorer: 'writes text and has no reward head, so it cannot score. It can be a judge.',
  judge: 'is a reward model and writes no text, so it cannot judge. It can be the scorer.',
};

/** The language models on this machine, by a hub id, a folder or one of our own names, and the process that runs them. */
export class LocalModels {
  readonly languageModels = new LanguageModelClient();

  /** Downloads only the model's config, and nothing if the model is ready. */
  async describe(name: string, { precision, signal }: ModelOptions = {}): Promise<ModelDetails> {
    const model = modelNamed(notBuiltin(name), precision);
    const { source, conversion } = model;
    const entry = await storedModel(source, conversion);
    return detailsOf(model, entry ?? (await inspect(source, conversion.precision, signal)));
  }

  /** Whether the model can be used with no download and no conversion. */
  async has(name: string, { precision }: ModelOptions = {}): Promise<boolean> {
    const { source, conversion } = modelNamed(name, precision);
    return (await storedModel(source, conversion)) !== null;
  }

  async add(name: string, options: ModelOptions = {}): Promise<ModelDetails> {
    const model = modelNamed(notBuiltin(name), options.precision);
    return detailsOf(model, await obtainFor(null, model, options));
  }

  async list(): Promise<ModelList> {
    const all = await Promise.all((await ModelDirectory.all()).map(summaryOf));
    return {
      folder: storeFolder(),
      models: all.filter((model) => 'use' in model),
      unfinished: all.filter((model) => !('use' in model)),
      suggested: SUGGESTED_MODELS,
    };
  }

  /** Gives the bytes freed. A model's own folder and the Hugging Face cache are never touched. */
  async remove(name: string): Promise<number> {
    const typed = OWN_MODELS.get(notBuiltin(name))?.source ?? name;
    const directories = await ModelDirectory.all();
    const directory = [resolveFolder(typed), hubSourceNamed(typed)?.name]
      .map((candidate) => directories.find((each) => each.name === candidate))
      .find(Boolean);
    if (!directory) throw new Error(`${name} is not in the store. "steplint model list" shows what is.`);
    const bytes = await directory.diskBytes();
    await directory.locked(() => discard(directory.folder));
    return bytes;
  }

  /** A judge that needs no server. It answers one call at a time. */
  async judge(name: string, options: ModelOptions = {}): Promise<ChatBackend> {
    const model = modelNamed(name, options.precision);
    const { folder, fingerprint } = await obtainFor('judge', model, options);
    const shortName = model.source.kind === 'folder' ? path.basename(model.name) : model.name;
    return localBackend(this.languageModels, { id: `local ${fingerprint}`, name: shortName, folder });
  }

  /** Frees the models' memory now. */
  dispose(): void {
    this.languageModels.stop();
  }
}

/** A model of the wrong kind is refused before it is downloaded. */
export async function obtainFor(
  use: ModelUse | null,
  model: NamedModel,
  options: ModelOptions,
): Promise<Entry> {
  const { name, source, conversion, own } = model;
  const { mayDownload = true, onDetails, onProgress, onSettled, signal } = options;
  const requireUse = (recipe: string): void => {
    if (use !== null && useOf(recipe, own) !== use) throw new Error(`${name} ${WRONG_USE[use]}`);
  };
  if (!mayDownload && source.kind === 'hub' && !(await storedModel(source, conversion))) {
    throw new Error(`${name} is not on this machine. Choose it again to download it.`);
  }
  const entry = await obtainModel(source, conversion, {
    signal,
    onProgress,
    approve: (inspection) => {
      requireUse(inspection.recipe);
      onDetails?.(detailsOf(model, inspection));
    },
  }).finally(onSettled);
  requireUse(entry.recipe);
  return entry;
}

async function summaryOf(directory: ModelDirectory): Promise<StoredModel | UnfinishedModel> {
  const [name = directory.name, own = null] =
    [...OWN_MODELS].find(([, each]) => each.source === directory.name) ?? [];
  const entries = await directory.entries().catch(() => []);
  const entry = entries.find(({ conversionVersion }) => conversionVersion === CONVERSION_VERSION);
  const diskBytes = await directory.diskBytes();
  if (!entry) return { name, diskBytes };
  const { recipe, origin, memoryBytes, licence } = entry;
  const revision = path.isAbsolute(directory.name) ? null : origin;
  return { name, use: useOf(recipe, own), revision, diskBytes, memoryBytes, licence };
}

function notBuiltin(name: string): string {
  if (name === BUILTIN_MODEL) throw new Error('The built-in model is part of steplint, and always there.');
  return name;
}
