import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { Engine, readLabels, saveLabels } from '../../server/src/adapters/library/index';
import { textOf } from '../../server/src/core/trace/identity';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import type { TraceText } from '../../server/src/protocol/labels';
import type { TraceReport } from '../../server/src/protocol/report';
import { readFile, traceOf, tracesIn } from '../formats/support';
import { useScratch } from '../support/scratch';

describe('what was stored for the paragraphs of an answer from documents', () => {
  const scratch = useScratch();
  const file = () => path.join(scratch.folder, 'answers.jsonl');
  const origins = async (trace: TraceText) =>
    (await readLabels(file()))
      .labelsOf(trace)
      .map((label) => label?.model ?? '-')
      .join('');
  const EXPECTED = ['00111', '001', '0----', '0-1122'];

  beforeEach(() =>
    cpSync(path.join(__dirname, '../fixtures/stored-paragraphs'), scratch.folder, { recursive: true }),
  );

  it("gives a paragraph's label to each of its sentences, in the file and in a record's tab", async () => {
    const read = tracesIn(await readFile(file()));
    for (const traces of [read, read.map((trace) => traceOf(renderRecord(trace).text))])
      assert.deepEqual(await Promise.all(traces.map(textOf).map(origins)), EXPECTED);
  });

  it('lets one sentence lose its label, and the others keep theirs', async () => {
    const trace = textOf(tracesIn(await readFile(file()))[0]);
    await saveLabels(file(), [{ trace, step: 3, label: null, by: 'judge' }]);
    assert.equal(await origins(trace), '001-1');
  });

  it('hides each dismissed finding, and finds the labels from a report', async () => {
    const traces: TraceReport[] = [];
    for await (const item of new Engine().checkFile(file())) if ('trace' in item) traces.push(item.trace);
    assert.deepEqual(
      [
        traces.flatMap(({ dismissed }) => dismissed.map(({ quote }) => quote)),
        await Promise.all(traces.map(origins)),
      ],
      [['8 * 3 = 25', '8 * 3 = 26', '8 * 3 = 27'], EXPECTED],
    );
  });
});
