import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { configuredFieldMap, saveFieldMap } from '../../server/src/workspace/config';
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

  it('takes a file of comments alone for an empty config, and keeps them', async () => {
    const file = scratch.write('steplint.jsonc', '// Nothing yet.\n');
    assert.equal(await idOf('a.csv'), undefined);
    await saveFieldMap(at('a.csv'), { id: 'a' });
    assert.equal(await idOf('a.csv'), 'a');
    assert.match(readFileSync(file, 'utf8'), /Nothing yet/);
  });

  for (const [fault, text, message] of [
    ['broken JSON', '{\n"version": 1\n"fields": {}}', /steplint\.jsonc:3 /],
    ['a missing comma', '{"version": 1 "rules": {}}', /not valid JSON: comma expected\.$/],
    ['UTF-16', Buffer.from('{}', 'utf16le').toString(), /not saved as UTF-8/],
    ['a list', '[]', /Line 1: the file must be an object\.$/],
    [
      'a misspelt level',
      '{"rules": {"loop": "warn"}}',
      /"loop" must be one of "off", "info", "warning", "error"/,
    ],
    ['a misspelt gate', '{"gates": [{"kind": "answer"}]}', /"kind" must be one of "has-answer", /],
    ['a gate that is a name', '{"gates": ["has-answer"]}', /each of "gates" must be an object/],
    [
      'each fault, in the order of the lines',
      '{"gates": [\n{"kind": "pattern"}],\n"thresholds": {"warning": 30}}',
      /Line 2: "pattern" must be text in double quotes\. Line 3: "warning" must be at most 1\.$/,
    ],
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
