import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { exportRecords } from '../../server/src/workspace/export-records';
import { fixture, gist, readFile, tracesIn } from '../formats/support';
import { PROBLEM, recordOf, SLIPPED_DOCUMENT, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { describeWithShared, sharedPath } from '../support/shared';

const [A, B, C] = ['a', 'b', 'c'].map((id) =>
  recordOf(id, SOUND_STEPS).replace('{', '{ "note" :  "caf\\u00e9 🙂", "loss": 1.50, '),
);
const row = (id: string) => `${id},"${PROBLEM}","${SOUND_STEPS.join('\n')}"`;

function isOneJsonValue(file: string) {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) !== undefined;
  } catch {
    return false;
  }
}

describe('exporting records', () => {
  const scratch = useScratch();

  async function exported(name: string, content: string | Uint8Array, ...records: number[]) {
    const target = path.join(scratch.folder, `kept-${name}`);
    await exportRecords(scratch.write(name, content), new Set(records), target);
    return readFileSync(target);
  }

  /** Every other record, read again, must be what it was. */
  async function assertHalfSurvives(file: string) {
    const kept = (await readFile(file)).filter(({ record }) => record.index % 2 === 0);
    const target = path.join(scratch.folder, path.basename(file));
    await exportRecords(file, new Set(kept.map(({ record }) => record.index)), target);
    const again = await readFile(target);
    assert.deepEqual(
      again.map(({ record }) => record.text),
      kept.map(({ record }) => record.text),
      file,
    );
    assert.deepEqual(tracesIn(again).map(gist), tracesIn(kept).map(gist), file);
    if (isOneJsonValue(file)) assert.ok(isOneJsonValue(target), file);
  }

  const cases: [name: string, whole: string, records: number[], expected: string][] = [
    ['crlf.jsonl', `\uFEFF${A}\r\n${B}\r\n${C}\r\n`, [1, 2], `\uFEFF${B}\r\n${C}\r\n`],
    ['broken.jsonl', `${A}\n{"id": \n${C}`, [0, 2], `${A}\n${C}`],
    ['list.json', `[\n  ${A},\n  ${B},\n  ${C}\n]\n`, [1], `[\n  ${B}\n]\n`],
    [
      'inner.json',
      `{"run": "[1", "results": [${A}, ${B}, ${C}], "é": 2}`,
      [0, 2],
      `{"run": "[1", "results": [${A}, ${C}], "é": 2}`,
    ],
    [
      'table.csv',
      `Run [7\r\nid,problem,response\r\n${row('a')}\r\n${row('b')}\r\n`,
      [1],
      `Run [7\r\nid,problem,response\r\n${row('b')}\r\n`,
    ],
    [
      'two.trace',
      `# One\n\n${SOUND_DOCUMENT}\n# Two\n\n${SLIPPED_DOCUMENT}`,
      [1],
      `# Two\n\n${SLIPPED_DOCUMENT}`,
    ],
  ];
  for (const [name, whole, records, expected] of cases) {
    it(`keeps the bytes of ${name}`, async () => {
      assert.equal(String(await exported(name, whole, ...records)), expected);
      assert.equal(String(await exported(name, whole, 0, 1, 2)), whole);
    });
  }

  it('closes a list that was cut short', async () => {
    const kept = await exported('cut.json', `{"results": [${A}, ${B}, {"id": "c`, 1);
    assert.deepEqual(JSON.parse(String(kept)), { results: [JSON.parse(B)] });
  });

  it('leaves out a first record that is not text', async () => {
    const content = Buffer.concat([Buffer.from('{"id": "caf\xe9"}\n', 'latin1'), Buffer.from(`${B}\n`)]);
    assert.equal(String(await exported('latin.jsonl', content, 1)), `${B}\n`);
  });

  it('keeps an archive an archive', async () => {
    assert.equal(String(gunzipSync(await exported('run.jsonl.gz', gzipSync(`${A}\n${B}\n`), 1))), `${B}\n`);
  });

  it('keeps the logs of evaluation tools readable', async () => {
    for (const name of [
      'inspect-zstd.eval',
      'inspect.json',
      'lm-eval.jsonl',
      'promptfoo.csv',
      'promptfoo.json',
    ])
      await assertHalfSurvives(fixture(name));
  });

  it('never replaces its source, and leaves nothing behind when it fails', async () => {
    const file = scratch.write('run.jsonl', `${A}\n${B}\n`);
    await assert.rejects(exportRecords(file, new Set([0]), file), /cannot be replaced/);
    const damaged = scratch.write('cut.jsonl.gz', gzipSync(`${A}\n${B}\n`).subarray(0, -9));
    await assert.rejects(exportRecords(damaged, new Set([0]), file));
    assert.equal(readFileSync(file, 'utf8'), `${A}\n${B}\n`);
    assert.deepEqual(readdirSync(scratch.folder), ['cut.jsonl.gz', 'run.jsonl']);
  });

  describeWithShared('of real files', () => {
    it('keeps every format readable', async () => {
      const names = readdirSync(sharedPath('samples'), { recursive: true, encoding: 'utf8' });
      for (const file of names.map((name) => sharedPath('samples', name)))
        if (statSync(file).isFile()) await assertHalfSurvives(file);
    });
  });
});
