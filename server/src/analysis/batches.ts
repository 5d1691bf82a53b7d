import { setImmediate } from 'node:timers/promises';
import { NO_RECORD, type SourceRecord } from '../formats/record';
import type { Job } from './job';

/** Large enough to spread the cost of a call to the model, small enough to keep an editor responsive. */
const BATCH_CHARACTERS = 48_000;
const BATCH_RECORDS = 64;

/**
 * Groups records, and between groups lets other work, such as a cancellation, have its turn. An empty source gives
 * `NO_RECORD`, which reads as a failure.
 */
export async function* inBatches(
  records: AsyncIterable<SourceRecord>,
  { skip, signal }: Pick<Job, 'skip' | 'signal'>,
  most = BATCH_RECORDS,
): AsyncGenerator<SourceRecord[]> {
  let batch: SourceRecord[] = [];
  let characters = 0;
  let isEmpty = true;
  signal?.throwIfAborted();
  for await (const record of records) {
    signal?.throwIfAborted();
    isEmpty = false;
    if (skip?.(record)) continue;
    batch.push(record);
    characters += record.text.length;
    if (characters < BATCH_CHARACTERS && batch.length < most) continue;
    yield batch;
    [batch, characters] = [[], 0];
    await setImmediate();
    signal?.throwIfAborted();
  }
  if (isEmpty) yield [NO_RECORD];
  else if (batch.length > 0) yield batch;
}
