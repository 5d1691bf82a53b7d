import type { ModelProgress } from '../../protocol/models';
import type { ConvertOptions } from '../onnx/convert/convert';
import { CONVERSION_VERSION } from '../onnx/convert/manifest';
import { downloadFiles } from '../hub/download';
import { convertInSubprocess } from '../onnx/language/client';
import { inspect, originOfFolder, type Inspection } from './inspect';
import { explainWriteError, requireRoom } from './room';
import { discard, ModelDirectory, type Entry } from './model-directory';
import { sourceNamed, type ModelSource } from './source';

export type Conversion = Omit<ConvertOptions, 'signal' | 'onProgress'>;

export interface ObtainOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: ModelProgress) => void;
  /** Is called before anything is downloaded or converted, and may refuse by throwing. */
  readonly approve?: (inspection: Inspection) => void;
}

/** The converted model, downloaded and converted first if the store lacks it. Once it is there, nothing is asked of the hub. */
export async function obtainModel(
  name: string | ModelSource,
  conversion: Conversion = {},
  options: ObtainOptions = {},
): Promise<Entry> {
  const { signal, onProgress } = options;
  const source = typeof name === 'string' ? sourceNamed(name) : name;
  const directory = new ModelDirectory(source.name);
  const find = (): Promise<Entry | null> => storedModel(source, conversion);
  const findOrMake = async (): Promise<Entry> =>
    (await find()) ?? make(source, conversion, options).finally(() => directory.removeIfEmpty());
  const onWait = (): void => onProgress?.({ phase: 'waiting', fraction: 0, bytes: 0 });
  try {
    return (await find()) ?? (await directory.locked(findOrMake, signal, onWait));
  } catch (error) {
    signal?.throwIfAborted();
    throw explainWriteError(error, source.name);
  }
}

/** Null if it was never converted so, or its folder has changed since. */
export async function storedModel(source: ModelSource, conversion: Conversion): Promise<Entry | null> {
  const origin = source.kind === 'folder' ? await originOfFolder(source.name) : null;
  const fits = (entry: Entry): boolean =>
    entry.conversionVersion === CONVERSION_VERSION &&
    entry.options === optionsOf(conversion) &&
    (origin === null || entry.origin === origin);
  return (await new ModelDirectory(source.name).entries()).find(fits) ?? null;
}

async function make(source: ModelSource, conversion: Conversion, options: ObtainOptions): Promise<Entry> {
  const directory = new ModelDirectory(source.name);
  const { signal, onProgress, approve } = options;
  const inspection = await inspect(source, conversion.precision, signal);
  const { origin, folder, listing, licence, results } = inspection;
  approve?.(inspection);
  await requireRoom(source.name, inspection);
  await directory.create();
  if (listing) {
    const bytes = listing.files.reduce((sum, { size }) => sum + size, 0);
    await downloadFiles({ listing, folder, signal }, (soFar) =>
      onProgress?.({ phase: 'downloading', fraction: soFar / bytes, bytes }),
    );
  }

  const { recipe, parameters, memoryBytes, convertedBytes: bytes } = inspection;
  const made = { origin, options: optionsOf(conversion), conversionVersion: CONVERSION_VERSION };
  const facts = { ...made, recipe, parameters, memoryBytes, licence, results };
  const entry = await directory.add(facts, async (target) => {
    const tell = (fraction: number): void => onProgress?.({ phase: 'converting', fraction, bytes });
    tell(0);
    await convertInSubprocess(folder, target, { ...conversion, signal, onProgress: tell });
    if (!listing && (await originOfFolder(folder)) !== origin)
      throw new Error(`${folder} changed while it was being converted. Try again once it is written.`);
  });
  await discard(directory.downloads);
  for (const old of await directory.entries()) {
    const isOutdated = old.origin !== origin || old.conversionVersion < CONVERSION_VERSION;
    // Windows keeps a model that another process has open; the next conversion tries again.
    if (isOutdated) await discard(old.folder).catch(() => undefined);
  }
  return entry;
}

function optionsOf({ precision, ...others }: Conversion): string {
  return JSON.stringify({ precision, ...others });
}
