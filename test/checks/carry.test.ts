import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { errorsIn, fixed } from '../support/proofs';
import { reasoningOf } from '../support/reasoning';

const tex = String.raw;
const figs = 'A crate holds 6 trays of 14 figs. 9 are removed. How many remain?';

describe('carrying a fix through', () => {
  it('recomputes later steps and the answer, and marks what builds on the slip', () => {
    const steps = [
      'There are 6 trays with 14 figs each.',
      'That makes 6 * 14 = 86 figs.',
      'Removing 9 leaves 86 - 9 = 77.',
    ];
    assert.deepEqual(fixed(steps, figs, '77').slice(1), [
      'That makes 6 * 14 = 84 figs.',
      'Removing 9 leaves 84 - 9 = 75.',
      '75',
    ]);
    assert.equal(errorsIn(steps, figs, '77')[0].fix.stopped, null);
    assert.deepEqual(
      gatherEvidence(reasoningOf(figs, steps)).steps.map(({ buildsOn }) => buildsOn),
      [null, null, 1],
    );
  });

  const cases = {
    'partial results': [
      ['6 * 14 = 86', '86 - 9 + 2 = 77 + 2 = 79'],
      ['6 * 14 = 84', '84 - 9 + 2 = 75 + 2 = 77'],
    ],
    'two slips that cancel': [
      ['6 * 14 = 86', '86 - 9 = 75', 'So 75.'],
      ['6 * 14 = 84', '84 - 9 = 75', 'So 75.'],
    ],
    'a miscopied operand': [
      ['6 * 14 = 84', '85 - 9 = 75', 'So 75.'],
      ['6 * 14 = 84', '84 - 9 = 75', 'So 75.'],
    ],
    'a linear equation': [
      ['6 * 14 = 86', '2x + 4 = 86', '2x = 82', 'x = 41'],
      ['6 * 14 = 84', '2x + 4 = 84', '2x = 80', 'x = 40'],
    ],
    'calculator notes': [
      ['6 * 14 = <<6*14=86>>86', '86 - 9 = <<86-9=77>>77'],
      ['6 * 14 = <<6*14=84>>84', '84 - 9 = <<84-9=75>>75'],
    ],
    'a named value': [
      ['n = 6 * 14 = 86', 'n + 1 = 87'],
      ['n = 6 * 14 = 84', 'n + 1 = 85'],
    ],
    'a change of sign': [
      ['6 - 14 = 8', '3 * 8 = 24', 'So 24.'],
      ['6 - 14 = -8', '3 * (-8) = -24', 'So -24.'],
    ],
    'money and rounding': [
      ['14 * $120 = $1,780', '$1,780 / 9 = $197.78'],
      ['14 * $120 = $1,680', '$1,680 / 9 = $186.67'],
    ],
    fractions: [
      [tex`$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$`, tex`$\frac{2}{5} \cdot 30 = 12$`, tex`\boxed{12}`],
      [tex`$\frac{1}{2} + \frac{1}{3} = \frac{5}{6}$`, tex`$\frac{5}{6} \cdot 30 = 25$`, tex`\boxed{25}`],
    ],
    'numbers that only count off': [
      ['14 - 9 = 3', 'Step 3: 3 * 6 = 18'],
      ['14 - 9 = 5', 'Step 3: 5 * 6 = 30'],
    ],
  };
  for (const [name, [wrong, right]] of Object.entries(cases))
    it(`follows ${name}`, () => assert.deepEqual(fixed(wrong, figs), right));

  it('stops, and says so, where a number has two sources', () => {
    const steps = ['14 - 6 = 9', '9 * 2 = 18'];
    assert.deepEqual(fixed(steps, figs), ['14 - 6 = 8', '9 * 2 = 18']);
    assert.match(
      errorsIn(steps, figs)[0].fix.stopped,
      /^Step 2 uses 9, which may be the wrong value or another 9/,
    );
  });

  it('says when a later result shows no working', () => {
    const [{ fix }] = errorsIn(['6 * 14 = 86', 'Removing nine leaves 77.'], figs);
    assert.match(fix.stopped, /^Step 2 gives 77 without its working/);
  });
});

describe('generated derivations', () => {
  const styles = [
    (a, sign, b, result) => `Next, ${a} ${sign} ${b} = ${result}.`,
    (a, sign, b, result) => tex`We get \[ ${a} ${sign === '*' ? tex`\times` : sign} ${b} = ${result} \]`,
    (a, sign, b, result) => `So ${a} ${{ '+': 'plus', '-': 'minus', '*': 'times' }[sign]} ${b} is ${result}.`,
    (a, sign, b, result) =>
      `That leaves $${a.toLocaleString('en')} ${sign.replace('*', '×')} ${b} = $${result.toLocaleString('en')} in all.`,
  ];
  const operation = fc.record({
    sign: fc.constantFrom('+', '-', '*'),
    operand: fc.integer({ min: 2, max: 19 }),
    style: fc.constantFrom(...styles),
  });
  const derivation = fc.record({
    start: fc.integer({ min: 1200, max: 4000 }),
    operations: fc.array(operation, { minLength: 1, maxLength: 6 }),
    at: fc.nat(),
    offset: fc.integer({ min: 21, max: 60 }),
  });

  function write({ start, operations }, slip?) {
    const values = [start];
    const steps = operations.map(({ sign, operand, style }, index) => {
      const before = values.at(-1);
      values.push(
        (sign === '+' ? before + operand : sign === '-' ? before - operand : before * operand) +
          (index === slip?.step ? slip.offset : 0),
      );
      return style(before, sign, operand, values.at(-1));
    });
    return {
      steps,
      answer: String(values.at(-1)),
      values,
      problem: `Start with ${start}, and use ${operations.map(({ operand }) => operand).join(' then ')}.`,
    };
  }

  it('are never flagged when true', () => {
    fc.assert(
      fc.property(derivation, (plan) => {
        const { steps, problem, answer } = write(plan);
        assert.deepEqual(errorsIn(steps, problem, answer), []);
      }),
      { seed: 11, numRuns: 200 },
    );
  });

  it('are flagged at one corrupted number, and the carried fix restores them', () => {
    fc.assert(
      fc.property(derivation, (plan) => {
        const step = plan.at % plan.operations.length;
        const [right, wrong] = [write(plan), write(plan, { step, offset: plan.offset })];
        fc.pre(new Set(wrong.values).size === wrong.values.length);
        assert.deepEqual(
          errorsIn(wrong.steps, wrong.problem, wrong.answer).map(({ place }) => place),
          [step],
        );
        assert.deepEqual(fixed(wrong.steps, wrong.problem, wrong.answer), [...right.steps, right.answer]);
      }),
      { seed: 12, numRuns: 200 },
    );
  });
});
