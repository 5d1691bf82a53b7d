import assert from 'node:assert/strict';
import path from 'node:path';
import { Engine, readLabels } from '../../server/src/adapters/library/index';
import { textOf } from '../../server/src/core/trace/identity';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import type { TraceText } from '../../server/src/protocol/labels';
import type { TraceReport } from '../../server/src/protocol/report';
import { readFile, traceOf, tracesIn } from '../formats/support';

describe("what was stored for steps that held a model's markers", () => {
  const file = path.join(__dirname, '../fixtures/stored-markers/replies.jsonl');
  const origins = async (trace: TraceText) =>
    (await readLabels(file))
      .labelsOf(trace)
      .map((label) => label?.model ?? '-')
      .join('');
  const EXPECTED = ['01223', '01234', '01223', '01234', '01223', '01234', '01234', '01234', '00', '-1---'];

  it("keeps each label on its step, in the file and in a record's tab", async () => {
    const read = tracesIn(await readFile(file));
    for (const traces of [read, read.map((trace) => traceOf(renderRecord(trace).text))])
      assert.deepEqual(await Promise.all(traces.map(textOf).map(origins)), EXPECTED);
  });

  it('gives no label to a step that was edited beyond its excerpt', async () => {
    const trace = textOf(tracesIn(await readFile(file))[1]);
    const steps = trace.steps.map((step) => ({ ...step, text: step.text.replace('3 = 25', '3 = 24') }));
    assert.equal(await origins({ ...trace, steps }), '-1234');
  });

  it('hides each dismissed finding, and finds the labels from a report', async () => {
    const traces: TraceReport[] = [];
    for await (const item of new Engine().checkFile(file)) if ('trace' in item) traces.push(item.trace);
    const slips = (findings: TraceReport['findings']) =>
      findings.filter(({ rule }) => rule === 'false-equation');
    assert.deepEqual(
      traces.map(({ findings, dismissed }) => [slips(findings).length, slips(dismissed).length]),
      EXPECTED.map(() => [0, 2]),
    );
    assert.deepEqual(await Promise.all(traces.map(origins)), EXPECTED);
  });
});
