import assert from 'node:assert/strict';
import { Engine, type LabelFormat } from '../../server/src/adapters/library/index';
import { jsonl, scratchFiles } from '../formats/support';

describe('evaluating answers from documents', () => {
  const write = scratchFiles();

  it('counts every sentence, also after the first that is unsupported', async () => {
    const record = {
      problem: 'What is known of the bridge?',
      contexts: ['The Alder Bridge opened in 1932. It carries eight lanes.'],
      response: 'Pirates painted it purple. It opened in 1932. Whales sing beneath its marble towers.',
      unsupported: [
        { start: 0, end: 7 },
        { start: 46, end: 52 },
      ],
    };
    const { labelledSteps, stepAuc, blind } = await new Engine().evaluate([write('a.jsonl', jsonl(record))]);
    assert.deepEqual([labelledSteps, blind.labelledSteps, stepAuc], [3, 3, 1]);
  });

  it('exports their labels with the passages', async () => {
    const [problem, passage] = ['When did it open?', 'The Alder Bridge opened in 1932.'];
    const record = { problem, contexts: [passage], steps: ['It opened in 1950.'], label: 0 };
    const exported = async (format: LabelFormat) => {
      for await (const item of new Engine().labels.export(write('a.jsonl', jsonl(record)), format))
        if ('record' in item) return item.record;
    };
    assert.equal((await exported('trl')).prompt, `${passage}\n\n${problem}`);
    assert.deepEqual((await exported('processbench')).contexts, [passage]);
  });
});
