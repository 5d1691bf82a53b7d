import { recordDigest } from '../core/trace/identity';
import type { FieldMap } from '../formats/field-map';
import { chosenBytes } from '../formats/files/chosen-bytes';
import { packagingOf } from '../formats/files/file-bytes';
import type { SourceRecord } from '../formats/record';
import { configuredFieldMap } from './config';
import { writeExport } from './files/write-export';

type Chunks = AsyncGenerator<Uint8Array | string>;

/**
 * Writes a file of the same format that holds only the records at these positions, each byte for byte. Parquet gives
 * JSON lines. It is compressed if its name ends in `.gz`. `map` replaces the field map of `steplint.jsonc`.
 */
export function exportRecords(
  file: string,
  records: ReadonlySet<number>,
  target: string,
  map?: FieldMap,
): Promise<void> {
  return writeExport(
    target,
    contentWith(file, ({ index }) => records.has(index), map),
    [file],
  );
}

/** The same for the records with these digests, wherever they now stand. Nothing is written if one is gone. */
export function exportByDigest(
  file: string,
  digests: readonly string[],
  target: string,
  map?: FieldMap,
): Promise<void> {
  // A file may hold the same record twice.
  const wanted = new Map<string, number>();
  for (const digest of digests) wanted.set(digest, (wanted.get(digest) ?? 0) + 1);
  const isChosen = (record: SourceRecord): boolean => {
    const digest = recordDigest(record);
    const count = wanted.get(digest) ?? 0;
    if (count > 1) wanted.set(digest, count - 1);
    else wanted.delete(digest);
    return count > 0;
  };
  async function* content(): Chunks {
    yield* contentWith(file, isChosen, map);
    if (wanted.size > 0) throw new Error(`A chosen record of ${file} has changed or is gone. Choose again.`);
  }
  return writeExport(target, content(), [file]);
}

async function* contentWith(
  file: string,
  isChosen: (record: SourceRecord) => boolean,
  map?: FieldMap,
): Chunks {
  const packaging = await packagingOf(file);
  if (packaging === 'zip')
    yield await (await import('../formats/files/eval-archive')).chosenSamples(file, isChosen);
  else yield* chosenBytes(file, packaging, isChosen, { map: map ?? (await configuredFieldMap(file)) });
}
