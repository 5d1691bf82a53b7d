import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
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
    ['false-identity', 'Simplify.', ['We get $2(x + 1) + 3x^2$.', 'This simplifies to $x^3 + 2x$.']],
    ['false-identity', 'Simplify.', [tex`$$\left(a + 1\right)^2 - a$$`, tex`Expand: $$= a^2 + 2a - 1$$`]],
    ['false-identity', 'Measure.', [tex`The distance is $\sqrt{(b - 0)^2 + 37^2} = \sqrt{b^2 + 1225}$.`]],
    ['does-not-follow', 'Solve.', ['3x^2 + x = 2', 'Rearranging, 3x^2 - x + 2 = 0.']],
    ['does-not-follow', 'Solve.', [tex`Put k in, so: \[ 8a = 4m(m + 1) \] \[ a = m(m + 1) \]`]],
    [
      'does-not-follow',
      'Solve.',
      ['t^2 + t - 1 = 0', 'This has the form $ax^2 + bx + c = 0$. Factoring, (t - 1)(t + 1) = 0.'],
    ],
    [
      'false-solution',
      'Solve.',
      [
        'x^2 - 3x - 5 = 0',
        tex`By the quadratic formula, with $a = 1$, $b = -3$ and $c = -5$: \[ x = \frac{3 \pm \sqrt{9 - 4}}{2} \]`,
      ],
    ],
    ['false-solution', 'Solve.', ['We need a^2 + b^2 = 20.', 'The solutions are $(a, b) = (1, 4)$.']],
    ['false-solution', 'Solve.', ['b^2 + c^2 = 25\nPossible combinations:\n- b = 3, c = 4\n- b = 2, c = 4']],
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
    ['x^3 - 1 = 0', 'Factoring and dividing by the linear factor, x^2 + x + 1 = 0.'],
    [tex`\[ (x + 1)^2 + 3x \]`, tex`Expanding gives $x^2 + 2x + 1$ for the square.`],
    [tex`\[ 70 \cdot \frac{21}{30} \]`, tex`Simplify the fraction $\frac{21}{30}$.`],
    ['Setting the two lines equal, 3x + 6 = 3x + 2.'],
    ['(16 - 4e)/(16 - 4c) = c/e', 'Cross-multiplying gives 16e - 4e^2 = 16c - 4c^2.'],
    [tex`$m^2(x - a)^2 = 4ax$`, tex`Expanding, $m^2x^2 - 2am^2x + a^2m^2 = 4ax$.`],
    [tex`Simplifying, $\frac{d}{dx} y^2 = 2y \frac{dy}{dx}$.`],
    ['Either x - 4 = 1 and the other factor is prime, or x + 4 = 1.'],
    ['x + y = 17 or x + y = 1.', 'The solutions are $(x, y) = (9, 8)$.'],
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
