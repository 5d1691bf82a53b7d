import { isUtf8 } from 'node:buffer';
import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, type Compressors } from 'hyparquet';
import { compressors, decompressLz4Raw } from 'hyparquet-compressors';
import { reasonOf } from '../../core/errors';
import { LIMITS } from '../limits';

/** A Parquet file as JSON lines, with the share of its rows that are read. It holds one row group at a time. */
export async function* parquetLines(path: string): AsyncGenerator<{ chunk: Buffer; share: number }> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(damaged);
  const singles = metadata.schema.filter(({ type }) => type === 'FLOAT');
  const replacer = plainValues(new Set(singles.map(({ name }) => name)));
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    if (group.total_byte_size > LIMITS.rowGroupBytes) throw new RangeError(GROUP_TOO_LARGE);
    const rowEnd = rowStart + Number(group.num_rows);
    const options = { file, metadata, compressors: CODECS, rowStart, rowEnd, utf8: false };
    const rows = (await parquetReadObjects(options).catch(damaged)).reverse();
    while (rows.length > 0) {
      let lines = '';
      while (rows.length > 0 && lines.length < CHUNK_LENGTH)
        lines += `${JSON.stringify(rows.pop(), replacer)}\n`;
      yield { chunk: Buffer.from(lines), share: (rowEnd - rows.length) / Number(metadata.num_rows) };
    }
    rowStart = rowEnd;
  }
}

const CODECS: Compressors = {
  ...compressors,
  // The library's decoder fails on the empty page that a column of nulls has.
  LZ4_RAW: (input, length) => (length === 0 ? new Uint8Array() : decompressLz4Raw(input, length)),
};
const CHUNK_LENGTH = 256 * 1024;
const GROUP_TOO_LARGE = `a row group is larger than the limit of ${LIMITS.rowGroupBytes / 1024 ** 3} GB. Save it with a smaller row_group_size`;

function damaged(error: unknown): never {
  throw new Error(`it is cut short or damaged (${reasonOf(error)})`, { cause: error });
}

/** Bytes that are no text, such as an image, are left out. */
function plainValues(singles: ReadonlySet<string>): (key: string, value: unknown) => unknown {
  return (key, value) => {
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    if (value instanceof Uint8Array) return isUtf8(value) ? new TextDecoder().decode(value) : null;
    return typeof value === 'number' && singles.has(key) ? shortestSingle(value) : value;
  };
}

/** A 32-bit 0.1 would print as 0.10000000149. */
function shortestSingle(value: number): number {
  const rounded = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return rounded.find((each) => Math.fround(each) === value) ?? value;
}
