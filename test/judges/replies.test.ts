import assert from 'node:assert/strict';
import fc from 'fast-check';
import { defused } from '../../server/src/models/judges/prompts/tags';
import { readOpinions } from '../../server/src/models/judges/replies/read-opinions';
import { compactTokens } from '../../server/src/models/judges/replies/probability';
import { locateQuote } from '../../server/src/models/judges/replies/quotes';
import type { ChosenToken } from '../../server/src/protocol/chat';
import { fromTexts } from '../../server/src/core/trace/events';

const reasoning = fromTexts(null, ['One.', 'Two.', 'Three.']);

const read = (text: string, steps = [1], tokens?: ChosenToken[]) =>
  readOpinions({ text, tokens }, { reasoning, steps })?.opinions ?? [];

describe("reading a judge's reply", () => {
  const clear = {
    'Here you go:\n```json\n{"steps": [{"step": 2, "verdict": "incorrect"},]}\n```': 'incorrect',
    '<think>Verdict: correct. Or is it?</think>{"verdict": "Incorrect"}': 'incorrect',
    'no opening tag, {"verdict": "incorrect"}</think>\n[{"step": "Step 2", "verdict": "neutral"}]': 'neutral',
    'The set {"a"} is fine. {"step": 2, "reason": "two\nlines", "verdict": "correct"}': 'correct',
    'So $\\boxed{Yes}$': 'correct',
    '\\boxed{\\text{Negative}}': 'incorrect',
    'It adds.\n\n**Verdict:** incorrect': 'incorrect',
    'The final verdict is **correct**.': 'correct',
    'Step 2: incorrect - it adds.': 'incorrect',
    'Verdict: correct\nOn second thoughts it adds.\nVerdict: incorrect': 'incorrect',
    'Incorrect.': 'incorrect',
  };
  for (const [reply, verdict] of Object.entries(clear)) {
    it(`reads ${JSON.stringify(reply)}`, () => assert.equal(read(reply)[0]?.verdict, verdict));
  }

  for (const reply of [
    'The step looks correct to me, I think.',
    'Verdict: not correct',
    'Verdict: correct or incorrect',
    'Verdict: correct/incorrect',
    'Verdict: correct, but only by luck',
    'Verdict: correct?',
    'Verdict: no error',
    'Verdict: partially correct',
    'It is not \\boxed{correct}',
    'Answer \\boxed{Yes} or \\boxed{No}',
    'Verdict: incorrect\nVerdict: correct',
    'Step 1: \\boxed{correct}',
    '<think>Verdict: correct',
    '{"verdict": "probably correct"}',
    '{"verdict": true}',
    '{"step": 3, "verdict": "correct"}',
    '{"step": 2, "verdict": "correct", "reason": "It is',
    '{"verdict": "incorrect"} {"verdict": "correct"}',
    '{"a":'.repeat(30_000),
  ]) {
    it(`finds ${JSON.stringify(reply.slice(0, 60))} unclear`, () => assert.deepEqual(read(reply), []));
  }

  it('takes a quote from the reason if there is no other', () => {
    assert.equal(read('The step says "all pears". Verdict: incorrect')[0]?.quote, 'all pears');
    assert.equal(read('{"verdict": "incorrect", "reason": "This step claims “none”."}')[0]?.quote, 'none');
    assert.equal(
      read('Step 1 says "all pears", and it should say "some". Verdict: incorrect')[0]?.quote,
      null,
    );
  });

  it('keeps LaTeX that the model did not escape', () => {
    const reply = String.raw`{"verdict": "incorrect", "reason": "\frac{1}{2} \times \sqrt{4} \\cdot 1 \neq 2\nSee \"x\""}`;
    assert.equal(read(reply)[0]?.reason, '\\frac{1}{2} \\times \\sqrt{4} \\cdot 1 \\neq 2\nSee "x"');
  });

  it('takes verdicts without numbers in order only if there is one for each step', () => {
    const verdictsIn = (text: string) => read(text, [0, 1, 2]).map(({ verdict }) => verdict);
    assert.deepEqual(verdictsIn('\\boxed{correct}\n\\boxed{incorrect}\n\\boxed{correct}'), [
      'correct',
      'incorrect',
      'correct',
    ]);
    assert.deepEqual(verdictsIn('\\boxed{correct}\n\\boxed{correct}'), []);
  });

  it('finds the probability at the verdict, when a word takes two tokens and comes up again', () => {
    const token = (text: string, rivals: Record<string, number> = { [text]: 1 }): ChosenToken => ({
      token: text,
      logprob: Math.log(rivals[text]!),
      rivals: Object.entries(rivals).map(([rival, chance]) => ({ token: rival, logprob: Math.log(chance) })),
    });
    const tokens = [
      token('{"verdict": "'),
      token('in', { in: 0.6, correct: 0.15, neut: 0.05, '?': 0.2 }),
      ...['correct', '", "reason": "', '\ufffd', ' incorrect', '"}'].map((text) => token(text)),
    ];
    for (const given of [tokens, compactTokens(tokens)]) {
      assert.equal(
        read('{"verdict": "incorrect", "reason": "≠ incorrect"}', [1], given)[0]?.probability?.toFixed(2),
        '0.25',
      );
    }
  });

  it('never throws, and gives no verdict without a verdict word', () => {
    const pieces = [
      '{',
      '}',
      '[',
      ']',
      '"',
      ':',
      ',',
      '\\',
      '"verdict"',
      '"steps"',
      'Step 2',
      '\n',
      '\\boxed{',
      '</think>',
      'null',
    ];
    const replies = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(replies, (reply) => read(reply).length === 0),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a quote', () => {
  const step = 'So \\(6 \\times 14 = 86\\) **figs** are\nleft in all.';
  const quoted = (quote: string) => {
    const span = locateQuote(quote, step);
    return span && step.slice(span.start, span.end);
  };

  it('is found despite spacing, markup and an ellipsis', () => {
    assert.equal(quoted('$6 × 14 = 86$ figs'), '6 \\times 14 = 86\\) **figs');
    assert.equal(quoted('"Figs … left."'), 'figs** are\nleft');
  });

  it('is not found if a number differs or nothing is quoted', () => {
    assert.deepEqual([quoted('6 × 14 = 84'), quoted('...')], [null, null]);
  });
});

describe('untrusted text in a prompt', () => {
  it('keeps its maths', () => {
    const maths = 'If a<b and b>c, then 1<|x|<2 and <3, 4> is a vector; <<2*3=6>>6.';
    assert.equal(defused(maths), maths);
  });
});
