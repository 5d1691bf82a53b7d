import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { reasoningOf } from '../support/reasoning';
import { testRule } from '../support/rule-cases';

const problem = 'A crate holds 6 trays of 14 figs. 9 figs are removed. How many remain?';

function signalsIn(question: string, steps: string[]): string[] {
  return gatherEvidence(reasoningOf(question, steps)).signals.map(({ name, step }) => `${name} ${step}`);
}

describe('changed-quantity', () => {
  testRule('changed-quantity', {
    problem: 'Tom has 12 apples. He buys 5 more and eats 3. How many are left?',
    wrong: [['Tom starts with 15 apples.', 'Tom starts with 12 apples.']],
    quiet: ['After buying, Tom has 17 apples.'],
  });
  testRule('changed-quantity', {
    problem,
    wrong: [
      ['There are 6 trays of 17 figs, less 9.', 'There are 6 trays of 14 figs, less 9.'],
      ['A crate holds 8 trays of 14 figs.', 'A crate holds 6 trays of 14 figs.'],
    ],
    quiet: ['A crate holds 84 figs.', 'A crate holds 6 * 14 = 84 figs.'],
  });
  testRule('changed-quantity', {
    problem,
    before: ['The crate has 6 * 14 = 84 figs.'],
    wrong: [['That leaves 48 - 9 = 39 figs.', 'That leaves 84 - 9 = 39 figs.']],
    quiet: ['That leaves 84 - 9 = 75 figs.', 'That leaves 75 figs.'],
  });
  testRule('changed-quantity', {
    problem: 'Pens cost $3 and pads cost $5. Lena buys 4 of each and pays with $50. What is her change?',
    before: ['Total cost = 4 * 3 + 4 * 5 = 32'],
    wrong: [
      [
        'Since the total cost is 41, the change is 50 - 41 = 9.',
        'Since the total cost is 32, the change is 50 - 41 = 9.',
      ],
    ],
  });
});

describe('signals', () => {
  it('name a number from nowhere, a result with no work and a given that is passed over', () => {
    assert.ok(signalsIn(problem, ['6 * 14 = 84.', '84 - 9 - 37 = 38.']).includes('operand-from-nowhere 1'));
    assert.ok(signalsIn(problem, ['So the crate has 84 in all.']).includes('result-without-work 0'));
    assert.ok(signalsIn(problem, ['6 * 14 = 84.', 'Some figs are removed.']).includes('given-passed-over 1'));
    assert.ok(signalsIn(problem, ['14 / 4 = 3.5 figs.']).includes('uneven-result 0'));
  });

  it('find nothing amiss in a sound solution', () => {
    const names = signalsIn(problem, ['6 * 14 = 84 figs.', '84 - 9 = 75 figs.', 'The answer is 75.']);
    assert.deepEqual(
      names.filter((name) => /nowhere|without|given|uneven|doubt|^answer/.test(name)),
      ['answer-computed 2'],
    );
  });

  it('mark where the case for the chosen option starts', () => {
    const names = signalsIn('Which is a metal? (A) Neon (B) Zinc', [
      'Neon is a gas.',
      'Zinc conducts.',
      'Zinc also bends.',
      'Answer: B',
    ]);
    assert.deepEqual(names, ['option-introduced 1', 'option-repeated 2']);
  });
});

describe('a number that the trace may have worked out', () => {
  testRule('changed-quantity', {
    problem:
      'Ines can swim 10 laps in one hour. Omar can swim 4 more laps than Ines. How many can Omar swim?',
    quiet: ['Omar can swim 14 laps in one hour.'],
  });
  testRule('changed-quantity', {
    problem: 'A flat has a selling price of $250 000, and the fee is 4%. What is the fee?',
    quiet: ['The flat has a selling price of $250,000, and the fee is 4%.'],
  });
});
