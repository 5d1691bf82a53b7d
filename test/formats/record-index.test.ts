import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { readRecord } from '../../server/src/formats/read';
import { RecordIndex } from '../../server/src/formats/files/record-index';
import { fixture, jsonl, readFile, scratchFiles } from './support';

const rows = (from: number, count: number) =>
  Array.from({ length: count }, (_, n) => ({
    id: from + n,
    question: 'Why 🍐?',
    response: `${from + n} + 1 = 2. ${'é'.repeat(500)}`,
  }));

describe('the record index', () => {
  const write = scratchFiles();
  const idAt = async (index: RecordIndex, n: number) => readRecord((await index.record(n))!).traces[0]?.id;
  const countsDuring = async (index: RecordIndex) => {
    const counts: number[] = [];
    await index.refresh((count) => counts.push(count));
    return counts;
  };

  const files = {
    'a.jsonl': `\uFEFF${jsonl(...rows(0, 600)).replaceAll('\n', '\r\n')}oops\n`,
    'a.json': JSON.stringify(rows(0, 600)),
    'a.csv': `id,question,response\n${rows(0, 600)
      .map((row) => Object.values(row).join())
      .join('\n')}`,
    'a.trace': 'Problem: é?\n\n1 + 1 = 2\n\n'.repeat(5),
    'a.jsonl.gz': gzipSync(jsonl(...rows(0, 600))),
    'a.eval': readFileSync(fixture('inspect-zstd.eval')),
  };
  for (const [name, content] of Object.entries(files)) {
    it(`fetches any record of ${name} as streaming gives it`, async () => {
      const file = write(name, content);
      const streamed = (await readFile(file)).map(({ record }) => record);
      const index = new RecordIndex(file);
      await index.refresh();
      assert.equal(index.count, streamed.length);
      for (const n of [3, 4, 1, streamed.length - 1, streamed.length])
        assert.deepEqual(await index.record(n), streamed[n]);
      await index.close();
    });
  }

  it('has the first records before the rest is read', async () => {
    const index = new RecordIndex(write('a.jsonl', jsonl(...rows(0, 900))));
    let early: Promise<unknown> | undefined;
    await index.refresh((count) => (early ??= count < 900 ? idAt(index, 0) : undefined));
    assert.equal(await early, '0');
  });

  for (const count of [2, 600]) {
    it(`follows appends to ${count} records, through a line that is half written`, async () => {
      const file = write('a.jsonl', jsonl(...rows(0, count)));
      const index = new RecordIndex(file);
      await index.refresh();
      const line = Buffer.from(jsonl(...rows(count, 1)));
      appendFileSync(file, line.subarray(0, 301));
      await index.refresh();
      assert.deepEqual([index.count, await idAt(index, count)], [count + 1, undefined]);
      appendFileSync(file, line.subarray(301));
      // Only a file longer than the head that decides its layout is read on from where it ended.
      assert.deepEqual(await countsDuring(index), count === 600 ? [601, 601] : [0, 3]);
      assert.deepEqual([index.count, await idAt(index, count)], [count + 1, `${count}`]);
      assert.deepEqual(await countsDuring(index), []);
    });
  }

  it('starts again when the file is rewritten, and says when it is gone', async () => {
    const file = write('a.jsonl', jsonl(...rows(0, 600)));
    const index = new RecordIndex(file);
    await index.refresh();
    writeFileSync(file, jsonl(...rows(1000, 700)));
    await index.refresh();
    assert.deepEqual([index.hasGrown, index.count, await idAt(index, 5)], [false, 700, '1005']);
    rmSync(file);
    await index.refresh();
    assert.equal(index.count, 1);
    assert.match(readRecord((await index.record(0))!).failures[0].message, /no such file/);
  });

  it('stops when cancelled, and can be refreshed again', async () => {
    const index = new RecordIndex(write('a.jsonl', jsonl(...rows(0, 900))));
    const controller = new AbortController();
    await assert.rejects(
      index.refresh(() => controller.abort(), controller.signal),
      { name: 'AbortError' },
    );
    await index.refresh();
    assert.equal(index.count, 900);
  });
});
