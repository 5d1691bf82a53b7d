import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import * as zip from '@zip.js/zip.js';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { Engine } from '../../server/src/adapters/library';
import { traceFilesIn } from '../../server/src/analysis/find-files';
import { DiskFile } from '../../server/src/features/records/disk-file';
import { Transcoder } from '../../server/src/formats/files/encoding';
import { RecordIndex } from '../../server/src/formats/files/record-index';
import { exportRecords } from '../../server/src/workspace/export-records';
import { failuresIn, fixture, gist, jsonl, readFile, scratchFiles, tracesIn, tracesOf } from './support';

const ROWS = [
  { question: 'A piñata costs €7. What do 3 cost?', response: 'That’s 3 × 7 = 21 euros.' },
  { question: 'What is a third of £90?', response: 'It is 90 ÷ 3 = 30 pounds.' },
  { question: 'How warm is 4° more than 8°?', response: 'It is 8 + 4 = 12 degrees.' },
];
const csv = (rows = ROWS) =>
  ['question,response', ...rows.map((row) => Object.values(row).join()), ''].join('\r\n');
const ENCODINGS = {
  'UTF-16LE': (text: string) => iconv.encode(text, 'utf-16le', { addBOM: true }),
  'UTF-16BE': (text: string) => iconv.encode(text, 'utf-16be', { addBOM: true }),
  'Windows-1252': (text: string) => iconv.encode(text, 'windows-1252'),
};
const gistsOf = async (file: string) => {
  const readings = await readFile(file);
  assert.deepEqual(failuresIn(readings), []);
  return tracesIn(readings).map(gist);
};
const messagesOf = async (file: string) => failuresIn(await readFile(file)).map(({ message }) => message);

describe('encodings', () => {
  const write = scratchFiles();

  for (const [name, encode] of Object.entries(ENCODINGS)) {
    it(`reads ${name} as it reads UTF-8, also gzipped and in a folder`, async () => {
      const expected = tracesOf(csv(), 'a.csv').map(gist);
      const file = write('a.csv', encode(csv()));
      assert.deepEqual(await gistsOf(file), expected);
      assert.deepEqual((await traceFilesIn(path.dirname(file))).chosen, [file]);
      assert.deepEqual(await gistsOf(write('a.jsonl.gz', gzipSync(encode(jsonl(...ROWS))))), expected);
    });

    it(`keeps ${name} in an export`, async () => {
      const list = (rows: unknown[]) => `{"run": "é", "results": ${JSON.stringify(rows)}}`;
      for (const [extension, text] of [['csv', csv] as const, ['json', list] as const]) {
        const file = write(`a.${extension}`, encode(text(ROWS)));
        await exportRecords(file, new Set([0, 2]), `${file}.out`);
        assert.deepEqual(readFileSync(`${file}.out`), encode(text([ROWS[0], ROWS[2]])));
      }
    });

    it(`keeps ${name} in a record that is written back`, async () => {
      const file = write('a.csv', encode(csv()));
      const disk = new DiskFile(file, undefined);
      const record = await disk.record(1);
      assert.equal(record?.text, Object.values(ROWS[1]).join());
      const start = record.text.indexOf('pounds');
      await disk.edit(record, [{ span: { start, end: start + 6 }, newText: '£' }]);
      assert.deepEqual(readFileSync(file), encode(csv().replace('pounds', '£')));
    });

    it(`keeps ${name} in a fix`, async () => {
      const text = (total: number) =>
        `Problem: A crêpe costs €7. What do 13 cost?\r\n\r\n1. That’s 13 × 7 = ${total} euros.\r\n`;
      const file = write('a.trace', encode(text(81)));
      await new Engine().fixFile(file, { unsafeFixes: true });
      assert.deepEqual(readFileSync(file), encode(text(91)));
    });
  }

  it('refuses to write a character that the encoding lacks', async () => {
    const bytes = ENCODINGS['Windows-1252'](csv());
    const file = write('a.csv', bytes);
    const disk = new DiskFile(file, undefined);
    const edit = { span: { start: 0, end: 0 }, newText: '≈' };
    await assert.rejects(disk.edit((await disk.record(0))!, [edit]), /Windows-1252, which has no "≈"/);
    assert.deepEqual(readFileSync(file), bytes);
  });

  it('tells by the first byte that is not ASCII, however late', async () => {
    const plain = { question: 'What is 1 + 1?', response: 'It is two. '.repeat(30_000) };
    const file = write('a.jsonl', ENCODINGS['Windows-1252'](jsonl(plain, ...ROWS)));
    assert.equal((await gistsOf(file))[1].problem, ROWS[0].question);
  });

  it('follows a UTF-16 log that grows', async () => {
    const bytes = ENCODINGS['UTF-16LE'](jsonl({ response: '🙂 '.repeat(60_000) }, ...ROWS));
    const file = write('a.jsonl', bytes.subarray(0, -41));
    const index = new RecordIndex(file);
    await index.refresh();
    appendFileSync(file, bytes.subarray(-41));
    await index.refresh();
    assert.deepEqual(JSON.parse((await index.record(3))!.text), ROWS[2]);
  });

  it('never takes UTF-8 for anything else, even where it is cut within a character', async () => {
    const prose = 'The sum of the two is the answer to the question in the end. ';
    const texts = fc.tuple(fc.nat(3), fc.string({ unit: 'grapheme', minLength: 1, maxLength: 3 }), fc.nat(1));
    const isKept = async ([count, rare, cut]: [number, string, number]) => {
      const whole = Buffer.from(`${prose.repeat(count)}${rare} é`);
      const bytes = whole.subarray(0, whole.length - cut);
      return (await new Transcoder().push(bytes)).equals(bytes);
    };
    await fc.assert(fc.asyncProperty(texts, isKept), { seed: 1, numRuns: 100 });
  });

  it('refuses another code page instead of garbling it', async () => {
    const text = 'question,response\n三个盒子里一共有多少个苹果？,每个盒子有四个，所以一共是十二个\n';
    assert.match((await messagesOf(write('a.csv', iconv.encode(text, 'gbk'))))[0], /save the file as UTF-8/);
  });
});

describe('Parquet', () => {
  const write = scratchFiles();
  /** Five rows in two row groups, written by pyarrow. */
  const parquet = (codec: string) => readFileSync(fixture(`../parquet/${codec}.parquet`));

  for (const codec of ['snappy', 'zstd', 'gzip', 'brotli', 'lz4']) {
    it(`reads ${codec}, whatever the file's name`, async () => {
      const gists = await gistsOf(write('train-0000', parquet(codec)));
      assert.equal(gists.length, 5);
      assert.equal(gists[4].problem, 'How many pears are in 5 boxes of 12 at the café?');
      assert.deepEqual(gists[4].steps, ['There are 5 boxes.', 'That makes 5 * 12 = 60.']);
      assert.deepEqual(gists[4].references, ['60']);
    });
  }

  it('fetches any row, read-only, with its numbers as they were and without its images', async () => {
    const file = write('a.parquet', parquet('snappy'));
    assert.deepEqual((await traceFilesIn(path.dirname(file))).chosen, [file]);
    const index = new RecordIndex(file);
    await index.refresh();
    const record = (await index.record(3))!;
    await index.close();
    const { id, share, image } = JSON.parse(record.text);
    assert.deepEqual([index.count, id, share, image], [5, '1152921504606846980', 0.1, { bytes: null }]);
    assert.match(record.readOnly ?? '', /Parquet/);
  });

  it('exports JSON lines, and never under the name of Parquet', async () => {
    const file = write('a.parquet', parquet('snappy'));
    await exportRecords(file, new Set([1, 4]), `${file}.jsonl`);
    const all = await gistsOf(file);
    assert.deepEqual(await gistsOf(`${file}.jsonl`), [all[1], all[4]]);
    await assert.rejects(exportRecords(file, new Set([1]), `${file}.parquet`), /ends in \.jsonl/);
    assert.ok(!existsSync(`${file}.parquet`));
  });

  it('says that a file is cut short', async () => {
    const messages = await messagesOf(write('a.parquet', parquet('snappy').subarray(0, -100)));
    assert.match(messages.join('|'), /^The file cannot be read: it is cut short or damaged[^|]*$/);
  });
});

describe('a run that did not finish', () => {
  const write = scratchFiles();
  const log = JSON.parse(readFileSync(fixture('inspect.json'), 'utf8'));
  const error = { message: 'Rate limit reached' };
  const FAILED = 'The evaluation failed (status "error"), so samples may be missing: Rate limit reached';

  it('reports a long Inspect log whose status comes last', async () => {
    const text = JSON.stringify({
      error,
      eval: log.eval,
      samples: log.samples,
      tags: 'x'.repeat(300_000),
      status: 'error',
    });
    assert.deepEqual(await messagesOf(write('a.json', text)), [FAILED]);
  });

  it("says why Anthropic's batch has no response for a request", async () => {
    const file = write('results.jsonl', JSON.stringify({ custom_id: 'a', result: { type: 'expired' } }));
    assert.match((await messagesOf(file)).join(), /no response to check: the batch expired/);
  });

  it("reports an Inspect log's status, and still reads and exports its samples", async () => {
    const file = write('a.json', JSON.stringify({ error, ...log, status: 'error' }));
    assert.deepEqual(await messagesOf(file), [FAILED]);
    assert.equal(tracesIn(await readFile(file)).length, (await gistsOf(fixture('inspect.json'))).length);
    await exportRecords(file, new Set([0]), `${file}.out`);
    const kept = JSON.parse(readFileSync(`${file}.out`, 'utf8'));
    assert.deepEqual(kept, { error, ...log, status: 'error', samples: log.samples.slice(0, 1) });
    const empty = write('b.json', JSON.stringify({ status: 'cancelled', eval: log.eval }));
    assert.match((await messagesOf(empty)).join(), /was cancelled/);
  });

  it('does so in an archive, where a missing header means that the run has not ended', async () => {
    const archive = async (entries: Record<string, unknown>) => {
      const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter(), { useWebWorkers: false });
      for (const [name, json] of Object.entries(entries))
        await writer.add(name, new zip.TextReader(JSON.stringify(json)));
      return write('a.eval', await writer.close());
    };
    const begun = { '_journal/start.json': {}, 'samples/1_epoch_1.json': log.samples[0] };
    assert.match((await messagesOf(await archive(begun))).join(), /has not ended/);
    const failed = await archive({ ...begun, 'header.json': { status: 'error', error } });
    assert.deepEqual(await messagesOf(failed), [FAILED]);
  });

  it('names the requests of a batch that have no result', async () => {
    const messages = [{ role: 'user', content: 'What is 2 + 2?' }];
    const choices = [{ message: { role: 'assistant', content: 'It is 2 + 2 = 4.' } }];
    const requests = ['a', 'b', 'c'].map((id) => ({ custom_id: id, body: { messages } }));
    write('v1_input.jsonl', ENCODINGS['UTF-16LE'](jsonl(...requests)));
    const file = write('v1_output.jsonl', jsonl({ custom_id: 'b', response: { body: { choices } } }));
    assert.equal(tracesIn(await readFile(file))[0].problem?.text, 'What is 2 + 2?');
    assert.match(
      (await messagesOf(file)).join(),
      /no result for 2 of the 3 requests in v1_input.jsonl: a, c\./,
    );
  });
});
