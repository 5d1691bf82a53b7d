import assert from 'node:assert/strict';
import { Memo } from '../../server/src/core/text/memo';
import type { Reasoning } from '../../server/src/core/trace/trace';
import { readRecord, splitText } from '../../server/src/formats/read';
import { featuresOf } from '../../server/src/models/scorers/features/features';
import { runRecord, type Move } from '../support/agent-run';
import { reasoningOf } from '../support/reasoning';

const featuresFor = (reasoning: Reasoning) =>
  featuresOf({ reasoning, evidence: { findings: [], signals: [], steps: [] } }, new Memo());

/** Its domain, and then why it gets no score as a whole. */
function scopeText(reasoning: Reasoning): string {
  const { domain, noTraceScore = '' } = featuresFor(reasoning).scope;
  return `${domain} ${noTraceScore}`.trim();
}

function runOf(moves: readonly Move[], problem?: string): Reasoning {
  const { messages } = runRecord(moves);
  const record = { messages: problem ? messages.with(1, { role: 'user', content: problem }) : messages };
  return splitText(JSON.stringify(record), 'run.jsonl').flatMap((each) => readRecord(each).traces)[0]!;
}

describe("the built-in model's domain", () => {
  const replies: Record<string, [problem: string | null, step: string, scope: RegExp]> = {
    'a count in words': ['How many cells does a 3 by 3 grid have?', 'Each row has three cells.', /^maths$/],
    'numbers in words': [
      'Ann has two hens and Bo has five. How many in all?',
      'Together they have 7.',
      /^maths$/,
    ],
    'a calculation without its problem': [null, 'So 12 * 4 = 48 are left.', /^maths$/],
    'maths in Chinese': [
      '小明有 3 个苹果，又买了 5 个，一共有几个？',
      '一共有 3 + 5 = 8 个苹果。',
      /^maths$/,
    ],
    'worked finance': [
      'A bond with a coupon of $40 sells at $800. What is its current yield to an investor?',
      'The yield is 40 / 800 = 0.05.',
      /^maths .*science or finance/,
    ],
    'worked chemistry': [
      'How many moles of oxygen does the reaction need?',
      'It needs 2 * 3 = 6 mol.',
      /^science .*science or finance/,
    ],
    'a fact of science': [
      'Which enzyme copies DNA in a cell?',
      'The polymerase does that.',
      /^null .*only maths/,
    ],
    history: ['Who wrote the letter in 1850?', 'Only the sister knew the address.', /^null .*only maths/],
    'a plan full of numbers': [
      'Write me a running plan for 3 weeks, with 20 km in total.',
      'Run 4 km on day 1, 6 km on day 9 and 10 km on day 18.',
      /^null .*only maths/,
    ],
    'code that is walked through': [
      'def f(n):\n    return n * 2 + 1\n\nWhat is f(4)?',
      'With n = 4, n * 2 + 1 = 9.',
      /^null .*code/,
    ],
    'code that is written': [
      'Draw a circle of radius 4 in SVG.',
      '```svg\n<svg width="8" height="8">\n<circle cx="4" cy="4" r="4"/>\n</svg>\n```',
      /^null .*code/,
    ],
  };
  for (const [name, [problem, step, scope]] of Object.entries(replies))
    it(`places ${name}`, () => assert.match(scopeText(reasoningOf(problem, [step])), scope));

  it('scores the steps of any thinking that calculates, but the whole only for maths in English', () => {
    const scopeOf = (problem: string, thought: string) =>
      scopeText(reasoningOf(problem, [], undefined, [thought]));
    assert.equal(scopeOf('What is the sum of 3 and 4?', 'That is 3 + 4 = 7.'), 'thinking');
    assert.match(
      scopeOf('What force gives a mass of 2 kg an acceleration of 3?', 'F = 2 * 3 = 6.'),
      /^thinking .*science or finance/,
    );
    assert.match(
      scopeOf(
        'Ein Korb enthält 3 rote und 4 grüne Äpfel. Wie viele Äpfel liegen insgesamt im Korb?',
        '3 + 4 = 7.',
      ),
      /^thinking .*outside English/,
    );
    assert.match(
      scopeOf(
        'Four hikers need 1, 2, 5 and 10 minutes to cross. Who goes first?',
        'Send 1 and 2, then 5 and 10.',
      ),
      /^thinking .*outside maths/,
    );
  });

  it('knows thinking without its markers, but not a solution that flounders', () => {
    const steps = Array.from({ length: 12 }, (_, at) => `Wait, maybe it is ${at} + 1 = ${at + 1}.`);
    const scopeOf = (given: string[]) => scopeText(reasoningOf('What is the least n?', given));
    assert.equal(scopeOf(steps), 'thinking');
    assert.equal(scopeOf(['Okay, so I need n.', ...steps.slice(9)]), 'thinking');
    assert.equal(scopeOf(['We need n.', ...steps.slice(9)]), 'maths');
  });

  it("leaves out an agent's run, even one that adds up a refund", () => {
    const run = runOf([['get_order', { id: 7 }], 'You get 2 * 15 = 30 and 30 + 5 = 35 back.']);
    assert.match(scopeText(run), /^null .*tool calls/);
  });

  it('keeps the written steps of maths that is solved with a tool', () => {
    const moves: Move[] = ['We need n = 17 * 23 + 4.', ['python', { code: '17*23+4' }, '395'], 'So n = 395.'];
    const run = runOf(moves, 'Find the integer that is 4 more than 17 times 23.');
    assert.match(scopeText(run), /^maths .*rests on tools/);
    assert.deepEqual(new Set(featuresFor(run).parts.map(({ step }) => step)), new Set([0, 2]));
  });
});
