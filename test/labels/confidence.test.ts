import assert from 'node:assert/strict';
import { renderRecord } from '../../server/src/formats/editing/render-record';
import { readRecord, splitText } from '../../server/src/formats/read';
import type { TraceReport } from '../../server/src/protocol/report';
import { Engine } from '../../server/src/adapters/library/engine';
import { fakeScorer } from '../service/fake-scorer';
import { PROBLEM } from '../support/plums';

const WORK = 'That is 7 * 12 = 84 plums.\n\nEating 5 leaves 84 - 5 = 79.';

async function read(response: string, more: object = {}): Promise<TraceReport> {
  const record = JSON.stringify({ problem: PROBLEM, response, reference: '79', ...more });
  const { traces } = await new Engine({ model: fakeScorer() }).checkText(record, { name: 'run.jsonl' });
  assert.ok(traces[0]);
  return traces[0];
}

describe('stated confidence', () => {
  const endings: [ending: string, confidence: number | null][] = [
    ['<answer>79</answer><confidence>0.9</confidence>', 0.9],
    ['<answer> 79 </answer>\n\n<confidence>\n 85 \n</confidence>', 0.85],
    [
      '<answer>79</answer>\n<analysis>I may be off.\n\nThen 84 + 5 = 89, and the answer is 89.</analysis>\n<confidence>.7</confidence>',
      0.7,
    ],
    ['Answer: 79 <confidence>95%</confidence>', 0.95],
    ['<confidence>0.6</confidence>', 0.6],
    ['Answer: 79\nConfidence: 90%', 0.9],
    ['Answer: 79\n\n**Confidence:** 8/10', 0.8],
    ['Answer: 79 (confidence: 0.75)', 0.75],
    ['Answer: 79, I am 90% sure.', 0.9],
    ['Answer: 79 (90% sure)', 0.9],
    ["I'm about 99.5% confident.", 0.995],
    ['My confidence is 100%.', 1],
    ['Answer: 79 with a confidence of 60 percent', 0.6],
    ['Answer: 79\nConfidence: 8', null],
    ['Answer: 79\nConfidence: high', null],
    ['Answer: 79\n<confidence>150</confidence>', null],
    ['Answer: 79\n<confidence>fairly sure, 3 of 4</confidence>', null],
  ];
  for (const [ending, confidence] of endings) {
    it(`reads ${JSON.stringify(ending)} as ${confidence}, and as no step or answer`, async () => {
      for (const response of [`${WORK}\n\n${ending}`, `<think>${WORK}</think>\n${ending}`]) {
        const trace = await read(response);
        assert.deepEqual(
          [trace.confidence, trace.answer, trace.outcome, trace.steps.length, trace.findings],
          [confidence, '79', 'correct', 2, []],
        );
      }
    });
  }

  it('reads it within the last step, and beside a bare answer', async () => {
    for (const response of [
      `${WORK} I am 90% sure.`,
      `${WORK}\n\nI'm 90% sure that the answer is 79.`,
      `<think>${WORK}</think>79\n\n<confidence>0.9</confidence>`,
    ]) {
      const { confidence, answer } = await read(response);
      assert.deepEqual([confidence, answer], [0.9, '79'], response);
    }
  });

  it('reads the field of a JSON reply, also from its record document', async () => {
    for (const reply of [
      { reasoning: WORK, answer: 84, confidence: 0.9 },
      { confidence: '90%', answer: '84' },
    ]) {
      const response = JSON.stringify(reply);
      const [record] = splitText(
        JSON.stringify({ problem: PROBLEM, response, reference: '79' }),
        'run.jsonl',
      );
      const document = renderRecord(readRecord(record!).traces[0]!).text;
      const { traces } = await new Engine({ model: fakeScorer() }).checkText(document);
      for (const { confidence, answer, findings } of [await read(response), traces[0]!]) {
        assert.deepEqual([confidence, answer, findings.at(-1)?.rule], [0.9, '84', 'confidently-wrong']);
      }
    }
  });

  it('does not take a remark on a step, or the subject of a statistics problem, for it', async () => {
    assert.equal((await read(`<think>I am 60% sure.\n\n${WORK}</think>79`)).confidence, null);
    assert.equal((await read(`I am 60% sure of the rows.\n\n${WORK}\n\nAnswer: 79`)).confidence, null);
    const problem = 'The interval is the mean ± 1.96 standard errors. What is its confidence level?';
    for (const ending of ['Confidence level: 95%', 'So my confidence level is 95%.']) {
      const trace = await read(`The tails hold 2 * 2.5 = 5 percent.\n\n${ending}`, {
        problem,
        reference: '95%',
      });
      assert.deepEqual([trace.confidence, trace.outcome], [null, 'correct']);
    }
  });

  it('rewards correctness less the Brier penalty', async () => {
    const reward = async (answer: number, confidence: number, more = {}): Promise<string | undefined> =>
      (
        await read(`${WORK}\n\nAnswer: ${answer}\n<confidence>${confidence}</confidence>`, more)
      ).confidenceReward?.toFixed(4);
    assert.equal(await reward(79, 0.9), '0.9900');
    assert.equal(await reward(79, 0), '0.0000');
    assert.equal(await reward(79, 0.9, { reference: '80' }), '-0.8100');
    assert.equal(await reward(79, 0.9, { reference: undefined }), undefined);
  });

  it('flags a confident wrong answer, and blames no step for it', async () => {
    const sure = await read(`${WORK} I am 90% sure.`, { reference: '80' });
    assert.deepEqual(
      sure.findings.map(({ rule, quote, message }) => [rule, quote, message]),
      [['confidently-wrong', 'I am 90% sure', 'The trace is 90% sure of an answer that is wrong.']],
    );
    assert.ok(sure.steps.every(({ label }) => label !== 'incorrect'));
    assert.deepEqual((await read(`${WORK} I am 50% sure.`, { reference: '80' })).findings, []);
  });
});
