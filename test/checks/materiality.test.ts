import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { errorsIn } from '../support/proofs';
import { reasoningOf } from '../support/reasoning';

interface Written {
  readonly thinking?: readonly string[];
  readonly steps: readonly string[];
  readonly answer?: string;
}

/** The severity and the message of the only finding. */
function weigh({ thinking, steps, answer }: Written): string {
  const { findings } = gatherEvidence(reasoningOf('Work it out.', steps, answer, thinking));
  assert.equal(findings.length, 1, findings.map(({ message }) => message).join('\n'));
  return `${findings[0].severity}: ${findings[0].message}`;
}

describe('a slip in the last digits', () => {
  it('is information where the answer does not show it', () =>
    assert.match(
      weigh({ steps: ['Each gets 100 / 7 = 14.27.', 'So 14.27 allows 14 each.'], answer: '14' }),
      /^info: 100 \/ 7 is about 14.29, not 14.27. Only the last digits/,
    ));

  it('is a warning where the answer repeats it', () =>
    assert.match(weigh({ steps: ['Each gets 100 / 7 = 14.27.'], answer: '14.27' }), /^warning/));

  it('is an error where later steps magnify it', () =>
    assert.match(
      weigh({ steps: ['The share is 2 / 7 = 0.27.', 'Then 0.27 × 9100 = 2457.'], answer: '2457' }),
      /^error/,
    ));

  for (const step of ['So 4913 × 14 = 68,783.', 'So $1,234.50 + $2,345.25 = $3,589.75.'])
    it(`is an error in exact arithmetic: ${step}`, () =>
      assert.match(weigh({ steps: [step, 'That is a lot.'], answer: 'Yes' }), /^error/));
});

describe('a slip that the trace does not stand by', () => {
  const slip = 'Try the product: 37 * 41 = 1527.';

  it('is information where the trace questions it', () =>
    assert.match(weigh({ steps: [`${slip} Hmm, that seems off.`], answer: '1527' }), /^info.*questions/));

  it('is information where the thinking turns to another idea', () =>
    assert.match(
      weigh({
        thinking: [
          slip,
          'Then 1527 + 100 = 1627.',
          'Alternatively, count the rows.',
          'There are 60.',
          'Good.',
        ],
        steps: ['There are 60 rows.'],
      }),
      /^info.*leaves this line of thought/,
    ));

  it('is an error where its value reaches the reply all the same', () =>
    assert.match(
      weigh({
        thinking: [
          slip,
          'Then 1527 + 100 = 1627.',
          'Alternatively, count the rows.',
          'That is slow.',
          'Good.',
        ],
        steps: ['The answer is 1627.'],
      }),
      /^error/,
    ));

  it('is information where a solution gives the attempt up', () =>
    assert.match(
      weigh({
        steps: [slip, 'This is getting nowhere.', 'Count the rows.', 'There are 6 * 10 = 60.'],
        answer: '60',
      }),
      /^info.*leaves this line of thought/,
    ));

  it('is an error where a solution only moves on', () =>
    assert.match(
      weigh({
        steps: [slip, 'Maybe count the rows too.', 'Count them.', 'There are 6 * 10 = 60.'],
        answer: '60',
      }),
      /^error/,
    ));

  it('stays an error in whole numbers, though a later step has the right value', () => {
    const steps = ['Doubling gives 120 * 2 = 241.', 'The answer is 240.'];
    assert.deepEqual(
      gatherEvidence(reasoningOf('How many figs?', steps)).findings.map(({ rule, severity }) => [
        rule,
        severity,
      ]),
      [['false-equation', 'error']],
    );
  });

  it('is information where the right value follows at once', () =>
    assert.match(
      weigh({ steps: ['8,800 × 23 is 200,000 because 176,000 + 26,400 = 202,400.'] }),
      /^info.*right value/,
    ));

  it('is weighed in the same way for a rule of algebra', () =>
    assert.match(
      weigh({ steps: ['Expanding, (x + 3)^2 = x^2 + 6x + 6. That looks strange.'] }),
      /^info.*questions/,
    ));
});

describe('a claim that an earlier slip has made false', () => {
  const severitiesOf = (...steps: string[]): string[] =>
    gatherEvidence(reasoningOf('Work it out.', steps)).findings.map(({ severity }) => severity);

  it('is information, however long the chain', () =>
    assert.deepEqual(
      severitiesOf(
        '11808 ≡ 208 mod 1000.',
        '12^8 ≡ 12 * 208 ≡ 496 mod 1000.',
        '12^9 ≡ 12 * 496 ≡ 952 mod 1000.',
      ),
      ['error', 'info', 'info'],
    ));

  it('is an error in the reply, where the slip was in the thinking', () =>
    assert.equal(
      gatherEvidence(
        reasoningOf('Work it out.', ['So 38 * 41 - 41 = 1527.'], undefined, ['37 * 41 = 1527.']),
      ).findings.filter(({ severity }) => severity === 'error').length,
      2,
    ));

  it('is an error where it miscalculates with the wrong value', () =>
    assert.deepEqual(severitiesOf('37 * 41 = 1527.', 'Then 1527 + 100 = 1727.'), ['error', 'error']));
});

describe('the value in a message', () => {
  const messages = [
    ['1234567 / 7654321 = 0.18', 'is about 0.161, not 0.18.'],
    ['1,200 × 12 = 14,500', 'is 14,400, not 14,500.'],
    ['12/48 = 35%', 'is 25%, not 35%.'],
    ['4 × $700 million = $2.1 billion', 'is 2.8 billion, not 2.1 billion.'],
    ['346 × 365 = 127,190 thousand', 'is 126,290 thousand, not 127,190 thousand.'],
    ['(800 + 852)/12 = 1632/12', 'is 1652/12, not 1632/12.'],
    ['1/2 + 1/3 = 2/5', 'is 5/6, not 2/5.'],
    ['3 × 1.6 × 10^-19 = 6.4 × 10^-19', 'is 4.80 × 10^-19, not 6.4 × 10^-19.'],
    ['3 × 400 g = 1.5 kg', 'is 1.2, not 1.5.'],
  ];
  for (const [step, ending] of messages)
    it(`has the form of ${step}`, () =>
      assert.equal(errorsIn(step)[0].message.slice(-ending.length), ending));
});
