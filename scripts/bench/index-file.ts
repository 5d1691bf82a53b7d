// Indexes a file as the language server does, in a process of its own so that its memory can be measured.
import assert from 'node:assert/strict';
import { RecordIndex } from '../../server/src/formats/files/record-index';

async function main(file: string, expected: number): Promise<void> {
  const index = new RecordIndex(file);
  await index.refresh();
  assert.equal(index.count, expected);
  assert.equal((await index.record(expected - 1))?.index, expected - 1);
  await index.close();
  console.log(index.count);
}

void main(process.argv[2] ?? '', Number(process.argv[3]));
