import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/checks/evidence';
import { errorsIn, fixed } from '../support/proofs';
import { reasoningOf } from '../support/reasoning';

const tex = String.raw;

describe('algebra', () => {
  it('proves an expansion wrong with a counterexample', () => {
    const [error] = errorsIn('Expanding, (x + 3)^2 = x^2 + 9.');
    assert.equal(error.message, '(x + 3)^2 is not x^2 + 9: at x = 2 they are 25 and 13.');
  });

  it('proves that an equation does not follow', () => {
    const [error] = errorsIn(['We have 3x + 5 = 20.', 'Subtracting 5 from both sides, 3x = 25.']);
    assert.equal(
      error.message,
      '3x = 25 does not follow from 3x + 5 = 20: x = 5 solves the earlier equation but not this one.',
    );
  });

  const slips: [rule: string, problem: string, wrong: string[], right?: string[]][] = [
    ['false-identity', 'Expand.', ['So (x + 3)^2 = x^2 + 6x + 6.'], ['So (x + 3)^2 = x^2 + 6x + 9.']],
    ['false-identity', 'Expand.', ['We get y = 4(x - 2) = 4x + 8.'], ['We get y = 4(x - 2) = 4x - 8.']],
    ['false-identity', 'Factor.', ['Factoring, x^2 - 5x + 6 = (x - 1)(x - 6).']],
    ['false-identity', 'Let f(x) = x^2 + 1.', ['Then f(2t) = 2t^2 + 1.'], ['Then f(2t) = 4t^2 + 1.']],
    [
      'does-not-follow',
      'Solve.',
      ['3x + 5 = 20', 'Subtract 5: 3x = 25', 'x = 25/3'],
      ['3x + 5 = 20', 'Subtract 5: 3x = 15', 'x = 5'],
    ],
    [
      'does-not-follow',
      'Solve.',
      ['We have 2a + 3b - 4 = 8.', 'Rearranging, 2a + 3b = 4.'],
      ['We have 2a + 3b - 4 = 8.', 'Rearranging, 2a + 3b = 12.'],
    ],
    ['does-not-follow', 'Solve.', [tex`\[ x^2 - 5x + 6 = 0 \]`, tex`Factoring: \[ (x - 2)(x - 4) = 0 \]`]],
    [
      'false-solution',
      'Solve.',
      ['16 + x = 27', 'Solving, x = 8.', 'Then 2 * 8 = 16.'],
      ['16 + x = 27', 'Solving, x = 11.', 'Then 2 * 11 = 22.'],
    ],
    [
      'false-solution',
      'Solve.',
      ['x^2 - 7x + 12 = 0', 'So x = 3 or x = 5.'],
      ['x^2 - 7x + 12 = 0', 'So x = 3 or x = 4.'],
    ],
    ['false-solution', 'Solve.', ['a + b = 10 and a - b = 2.', 'Solving this system, a = 7 and b = 3.']],
    ['wrong-substitution', 'Let f(x) = x^2 + 1. What is f(3) + 2?', ['f(3) = 7'], ['f(3) = 10']],
    [
      'wrong-substitution',
      'Given y = 2x + 1.',
      ['Substituting x = 3 gives y = 2(4) + 1 = 9.'],
      ['Substituting x = 3 gives y = 2(3) + 1 = 7.'],
    ],
    ['inequality-does-not-follow', 'Solve.', ['We have -2x < 6.', 'Dividing both sides by -2, x < -3.']],
    ['fails-problem', 'Solve for x: 2x + 3 = 11.', [tex`It must be \boxed{5}.`]],
    ['fails-problem', tex`Compute $17 \cdot 23$.`, [tex`The answer is $\boxed{381}$.`]],
  ];
  for (const [rule, problem, wrong, right] of slips) {
    it(`${rule}: ${wrong.join(' ')}`, () => {
      assert.deepEqual(
        errorsIn(wrong, problem).map((error) => error.rule),
        [rule],
      );
      if (right) assert.deepEqual(fixed(wrong, problem), right);
      if (right) assert.deepEqual(errorsIn(right, problem), []);
    });
  }

  const sound = [
    ['By Pythagoras, (x + 3)^2 = x^2 + 25.', 'Simplifying, 6x = 16.'],
    ['x^2 = 4x', 'Dividing both sides by x, x = 4.'],
    ['sqrt(x + 2) = x', 'Squaring both sides, x + 2 = x^2.', 'So x = 2 or x = -1.'],
    ['The system is:', tex`\[ a + b = 10 \] \[ a - b = 2 \]`, 'Adding, 2a = 12.'],
    ['N + D = 11.', 'Adding the coins together gives the total value of them all: 5N + 10D = 75'],
    ['|4x| = 32, so 4x = 32 or 4x = -32.'],
    ['y = 2x and 3x + y = 10.', 'Simplifying, 5x = 10.'],
    ['7n = 45', 'Solving, n = 6.43.', 'So n = 7.'],
    ['3t = 360', 'Solving, t = 120 minutes = 2 hours.'],
    ['sin x = 1/2', 'Solving, x = 30.'],
    ['Expanding, (ax + b)^2 = a^2x^2 + 2abx + b^2.'],
    ['Simplifying, x/3 + x/3 = 0.67x.'],
    ['Since a + b = 5, we get y = a^2 + ab = 5a.'],
    [tex`Expanding, \( \mathbf{a} \times (\mathbf{b} + \mathbf{a}) = \mathbf{a} \times \mathbf{b} \).`],
    ['x^2 > 4', 'Solving, x > 2 or x < -2.'],
    ['3n > 13', 'Dividing both sides by 3, n ≥ 5.'],
  ];
  for (const steps of sound)
    it(`is quiet on ${steps.join(' ')}`, () => assert.deepEqual(errorsIn(steps), []));

  it('marks the equations that go on from a wrong one, and underlines only the cause', () => {
    const steps = [
      'x^2 + 2x = 15',
      'Rearranging, x^2 + 2x - 24 = 0',
      'Factoring, (x + 6)(x - 4) = 0',
      'So x = 4.',
    ];
    const evidence = gatherEvidence(reasoningOf('Solve.', steps));
    assert.deepEqual(
      evidence.steps.map(({ buildsOn }) => buildsOn),
      [null, null, 1, 1],
    );
    assert.equal(errorsIn(steps).length, 1);
  });
});
