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

describe('what was stored for the turns of a run', () => {
  const scratch = useScratch();
  const file = () => path.join(scratch.folder, 'runs.jsonl');
  const runs = async () => tracesIn(await readFile(file()));
  const origins = async (trace: TraceText) =>
    (await readLabels(file()))
      .labelsOf(trace)
      .map((label) => label?.model ?? '-')
      .join(' ');
  const FIRST_RUN = 'turns#0.0 - - turns#0.1 turns#0.2 - - turns#1.0 - turns#1.1 turns#1.2';

  beforeEach(() =>
    cpSync(path.join(__dirname, '../fixtures/stored-turns'), scratch.folder, { recursive: true }),
  );

  it('gives each label back on its step, in its own turn where a text repeats', async () => {
    const expected = [FIRST_RUN, '- - - - - - - 1.0 1.1', '- template.0 template.1', '- - react.0 react.1'];
    const read = await runs();
    const asDocuments = read.map((trace) => traceOf(renderRecord(trace).text));
    for (const traces of [read, asDocuments])
      assert.deepEqual(await Promise.all(traces.map(textOf).map(origins)), expected);
  });

  it("gives a call the label of its text, where results came back as the user's messages", async () => {
    const written = path.join(scratch.folder, 'written.jsonl');
    const [run] = tracesIn(await readFile(written));
    const book = await readLabels(written);
    for (const trace of [run, traceOf(renderRecord(run).text)])
      assert.equal(
        book
          .labelsOf(textOf(trace))
          .map((label) => label?.model)
          .join(' '),
        'w#0.0 w#0.2 w#1.0 w#1.1 w#1.2 w#1.3 w#2.0 w#2.1',
      );
  });

  it('keeps those labels when another is saved, and never brings back one that is removed', async () => {
    const trace = textOf((await runs())[0]);
    await saveLabels(file(), [{ trace, step: 1, label: 'incorrect', by: 'judge', model: 'new' }]);
    assert.equal(await origins(trace), FIRST_RUN.replace('-', 'new'));
    await saveLabels(
      file(),
      trace.steps.map((_, step) => ({ trace, step, label: null, by: 'judge' })),
    );
    await saveLabels(file(), []);
    assert.match(await origins(trace), /^[- ]+$/);
  });

  it('gives no label to another run that only shares a step', async () => {
    const trace = textOf((await runs())[0]);
    const steps = trace.steps.map((step) =>
      step.text === 'I look it up.' ? step : { ...step, text: `Not ${step.text}` },
    );
    assert.match(await origins({ ...trace, id: 'other', steps }), /^[- ]+$/);
  });

  it('hides each dismissed finding, and finds the labels from a report', async () => {
    const traces: TraceReport[] = [];
    for await (const item of new Engine().checkFile(file())) if ('trace' in item) traces.push(item.trace);
    const quotes = (list: 'findings' | 'dismissed') =>
      traces.flatMap((trace) =>
        trace[list].flatMap(({ rule, quote }) => (rule === 'false-equation' ? quote : [])),
      );
    assert.deepEqual(
      [quotes('findings'), quotes('dismissed'), await origins(traces[0])],
      [[], ['7 * 18 = 136', '9 * 18 = 172', '6 * 18 = 118', '4 * 18 = 82', '3 * 18 = 64'], FIRST_RUN],
    );
  });
});
