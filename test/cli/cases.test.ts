import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { TraceReport } from '../../server/src/protocol/report';
import { describeWithShared, sharedPath } from '../support/shared';
import { checkAsJson } from './run-cli';

const check = (name: string) => checkAsJson([sharedPath('cases', name)]);
const texts = (trace: TraceReport) => trace.steps.map(({ text }) => text);
const scores = (trace: TraceReport) => [trace.score, ...trace.steps.map(({ score }) => score)];

function only(name: string): TraceReport {
  const { traces, problems } = check(name);
  assert.deepEqual([traces.length, problems], [1, []]);
  return traces[0];
}

function assertAlike(traces: readonly TraceReport[]) {
  assert.ok(scores(traces[0]).every((score) => typeof score === 'number'));
  for (const trace of traces) assert.deepEqual(scores(trace), scores(traces[0]));
}

describeWithShared('the known pitfalls, through the command line', () => {
  it('reads thinking whose opening tag the chat template supplied', () => {
    const trace = only('no-open-tag.jsonl');
    assert.deepEqual([trace.steps.length, trace.answer, trace.outcome], [2, '84', 'correct']);
    assert.doesNotMatch(texts(trace).join(), /think>/);
  });

  it('does not end thinking at a quoted tag', () => {
    const trace = only('quoted-close-tag.jsonl');
    assert.deepEqual([trace.steps.length, trace.answer, trace.outcome], [2, '8', 'correct']);
  });

  it('gives a cut-off trace no answer, and says that its problem is missing', () => {
    const trace = only('cut-off.json');
    assert.deepEqual([trace.outcome, trace.answer, trace.problem], ['cut-off', null, null]);
    assert.match(trace.notes.join(), /problem/i);
  });

  it('scores every spelling of the reasoning field alike', () => {
    const { traces } = check('field-names.jsonl');
    assert.deepEqual(traces.map(texts), Array(4).fill(['There are 6 trays of 14.', '6 * 14 = 84.']));
    assertAlike(traces);
  });

  it('takes no point or dollar sign for a boundary', () => {
    const trace = only('decimals.md');
    assert.deepEqual([trace.steps.length, trace.findings], [4, []]);
    assert.match(trace.steps[2].text, /rope: \$8\.80\s+- hook/);
  });

  it('is not moved by line ends or marker tokens', () => {
    const { traces, status } = check('separators.jsonl');
    assert.deepEqual(
      traces.map((trace) => [trace.steps.length, trace.firstError]),
      Array(4).fill([3, 1]),
    );
    assertAlike(traces.slice(0, 3));
    assert.equal(status, 1);
  });

  it('scores a trace alike alone and in a batch', () => {
    const [first, , last] = check('batch-padding.jsonl').traces;
    const [line] = readFileSync(sharedPath('cases', 'batch-padding.jsonl'), 'utf8').split('\n');
    assertAlike([first, last, checkAsJson(['-'], { input: line }).traces[0]]);
  });

  it('drops and shifts none of 400 steps', () => {
    const trace = only('past-the-window.jsonl');
    assert.equal(trace.steps.length, 400);
    assert.ok(
      trace.steps.every(({ text, score }, index) => text.startsWith(`Week ${index + 1}:`) && score !== null),
    );
    assert.deepEqual(
      trace.findings.filter(({ severity }) => severity === 'error').map(({ step }) => step),
      [389],
    );
    assert.deepEqual([trace.firstError, trace.outcome], [389, 'incorrect']);
  });

  it("loads Python's NaN, and leaves an empty step unscored", () => {
    const { steps } = only('nan.jsonl');
    assert.deepEqual(
      steps.map(({ label }) => label === 'unscored'),
      [false, true, false],
    );
    assert.equal(steps[1].score, null);
  });

  it('accepts an answer that is written another way', () => {
    assert.deepEqual(
      check('answers-equal.jsonl').traces.map(({ outcome }) => outcome),
      Array(5).fill('correct'),
    );
  });

  it('reads a sample that lm-eval logged once for each filter as one trace', () => {
    const trace = only('filter-duplicates.jsonl');
    assert.deepEqual([trace.reference, trace.outcome], ['84', 'correct']);
  });
});
