import assert from 'node:assert/strict';
import path from 'node:path';
import { APIS } from '../../server/src/formats/apis/registry';
import { TEXT_FORMATS } from '../../server/src/formats/documents/registry';
import { valueOf } from '../../server/src/formats/read';
import { JSON_FORMATS, SEQUENCE_FORMATS } from '../../server/src/formats/registry';
import { parseJsonLoosely } from '../../server/src/formats/tree/parse-json';
import {
  assertSpansMapBack,
  failuresIn,
  filesUnder,
  fixture,
  PROBLEM,
  readFile,
  STEPS,
  tracesIn,
} from './support';

describe('the fixtures of the formats', () => {
  const readAll = async () =>
    (await Promise.all(filesUnder(fixture('')).map((file) => readFile(file)))).flat();

  for (const file of filesUnder(fixture('pears'))) {
    it(`give the one trace of ${path.basename(file)}`, async () => {
      const readings = await readFile(file);
      const [trace, ...others] = tracesIn(readings);
      const written = trace.steps.filter(({ call, isAnswer }) => !call && !isAnswer).map(({ text }) => text);
      assert.deepEqual(
        [trace.problem?.text, written, others, failuresIn(readings)],
        [PROBLEM, STEPS, [], []],
      );
      const results = trace.events.filter((event) => event.kind === 'tool-result');
      assert.deepEqual(
        results.map(({ call, text }) => [call?.name, call?.arguments?.text, text.text]),
        readings[0].record.text.includes('calc') ? [['calc', '{"x": "7*12"}', '84']] : [],
      );
    });
  }

  it('map every event back to its source', async () => {
    (await readAll()).forEach(assertSpansMapBack);
  });

  it('cover every registered format', async () => {
    const used = new Set<unknown>();
    for (const { record } of (await readAll()).filter(({ traces }) => traces.length > 0)) {
      if (record.kind === 'text') used.add(TEXT_FORMATS.find((format) => format.recognises(record.text)));
      if (record.kind === 'sequence')
        used.add(SEQUENCE_FORMATS.find(({ isPiece }) => isPiece(parseJsonLoosely(record.text))));
      if (record.kind !== 'json' && record.kind !== 'row') continue;
      used.add(JSON_FORMATS.find((format) => format.read(valueOf(record), record)));
      used.add(APIS.find((api) => api.response(valueOf(record).at('response'))));
    }
    assert.deepEqual(
      [...JSON_FORMATS, ...SEQUENCE_FORMATS, ...APIS, ...TEXT_FORMATS].filter((format) => !used.has(format)),
      [],
    );
  });
});
