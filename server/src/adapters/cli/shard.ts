import { InvalidArgumentError, Option } from 'commander';
import type { CheckOptions } from '../../analysis/options';

export interface Shard {
  /** From 0. */
  readonly index: number;
  readonly count: number;
}

export function shardOption(): Option {
  return new Option('--shard <i/n>', 'check only the i-th of n equal parts of the records').argParser(
    parseShard,
  );
}

/** Records are dealt out in turn. Each file starts one shard further on, so that small files spread too. */
export function outsideShard({ index, count }: Shard, fileIndex: number): NonNullable<CheckOptions['skip']> {
  return (record) => (fileIndex + record.index) % count !== index;
}

function parseShard(text: string): Shard {
  const [, place = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (place < 1 || place > count) throw new InvalidArgumentError('Give it as 1/4, 2/4 and so on up to 4/4.');
  return { index: place - 1, count };
}
