import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { configuredFieldMap, saveFieldMap } from '../../server/src/service/config';
import { useScratch } from '../support/scratch';

describe('the config file', () => {
  const scratch = useScratch();
  const at = (name: string) => path.join(scratch.folder, name);
  const configOf = (fields: object) => JSON.stringify({ version: 1, fields });
  const idOf = async (name: string) => (await configuredFieldMap(at(name)))?.id;

  it('prefers the exact path, then the last glob, in the nearest config only', async () => {
    scratch.write(
      'steplint.jsonc',
      configOf({ 'logs/a[1].csv': { id: 'exact' }, '*.csv': { id: 'any' }, 'logs/**': { id: 'logs' } }),
    );
    scratch.write('other/steplint.jsonc', '{"version": 1}');
    const names = ['logs/a[1].csv', 'logs/b.csv', 'deep/er/c.csv', 'd.jsonl', 'other/e.csv'];
    assert.deepEqual(await Promise.all(names.map(idOf)), ['exact', 'logs', 'any', undefined, undefined]);
  });

  it('is created in the given folder', async () => {
    assert.equal(await saveFieldMap(at('logs/a.csv'), { id: 'key' }, scratch.folder), at('steplint.jsonc'));
    assert.equal(await idOf('logs/a.csv'), 'key');
  });

  it('keeps comments, a byte order mark and CRLF when a map is saved', async () => {
    const file = scratch.write(
      'steplint.jsonc',
      '\ufeff{\r\n  // Ours\r\n  "version": 1,\r\n  "fields": {\r\n    /* old */\r\n    "b.csv": { "id": "b" },\r\n  },\r\n}\r\n',
    );
    await saveFieldMap(at('a.csv'), { id: 'a' });
    const saved = readFileSync(file, 'utf8');
    assert.match(saved, /^\ufeff\{\r\n {2}\/\/ Ours\r\n[^]*\/\* old \*\//);
    assert.doesNotMatch(saved, /[^\r]\n/);
    assert.deepEqual([await idOf('a.csv'), await idOf('b.csv')], ['a', 'b']);
  });

  for (const [fault, text, message] of [
    ['broken JSON', '{\n"version": 1\n"fields": {}}', /steplint\.jsonc:3 /],
    ['a later version', '{"version": 2}', /only version 1/],
    ['a misspelt role', configOf({ '*': { problme: 'q' } }), /problme/],
  ] as const) {
    it(`names ${fault}, and does not write over it`, async () => {
      const file = scratch.write('steplint.jsonc', text);
      await assert.rejects(configuredFieldMap(at('a.csv')), message);
      await assert.rejects(saveFieldMap(at('a.csv'), { id: 'a' }), message);
      assert.equal(readFileSync(file, 'utf8'), text);
    });
  }
});
