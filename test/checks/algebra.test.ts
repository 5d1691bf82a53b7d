import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { fromTexts } from '../../server/src/core/trace/events';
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
    ['inequality-does-not-follow', 'Solve.', ['We have 2n + 1 ≤ 15.', 'Solving, n ≤ 8.']],
    ['inequality-does-not-follow', 'Solve.', [tex`\[ 3n + 5 > 20 \] \[ 3n > 25 \]`]],
    [
      'congruence-does-not-follow',
      'Solve.',
      [tex`\[ 50 - 2n \equiv 0 \pmod{3} \] \[ -2n \equiv 0 \pmod{3} \]`],
    ],
    ['does-not-follow', 'Solve.', ['We have 3a + b = 7 and a - b = 1.', 'Adding the two equations, 4a = 6.']],
    ['false-solution', 'Solve.', ['We have 3a + b = 7 and a - b = 1.', 'Solving the system, we find a = 3.']],
    ['does-not-follow', 'Solve.', ['3x + 2 = 11 + y', 'Therefore, 3x = 13 + y.']],
    ['does-not-follow', 'Solve.', ['E[1] + 2 = 2E[2] + 5', 'Simplifying, E[1] = 2E[2] + 7.']],
    ['false-solution', 'Find f.', ['We get 2f(0) + 3 = 7.', 'Solving, f(0) = 3.']],
    ['false-solution', 'Solve.', ['x^2 = 16', 'Taking the square root, x = 8.']],
    [
      'false-identity',
      'Measure.',
      ['Area = 2(x + 1) + 3x', 'Simplifying, area = 5x + 3'],
      ['Area = 2(x + 1) + 3x', 'Simplifying, area = 5x + 2'],
    ],
    ['false-identity', 'Factor.', ['Note that a^3 + b^3 = (a + b)(a^2 + ab + b^2).']],
    [
      'false-identity',
      'Expand.',
      [tex`\[ 3(x + 4)^2 = 3(x^2 + 8x + 16) \]`, tex`Multiply by 3: \[ = 3x^2 + 24x + 42 \]`],
    ],
    ['does-not-follow', 'Solve.', [tex`\[ 45 = 8 + p + 2p - 5 \] \[ 45 = 13 + 3p \]`]],
    ['does-not-follow', 'Solve.', [tex`\[ 2t^2 - 8t + 6 = 0, \] \[ 2(t^2 - 8t + 3) = 0. \]`]],
    [
      'does-not-follow',
      'Solve.',
      ['(x + 1)^2 + y = 10', 'Here (x + 1)^2 = x^2 + 2x + 1.', 'So the equation becomes x^2 + x + y = 10.'],
    ],
    ['false-solution', 'Solve.', ['y^3 - 2y - 7 = 0', 'Notice that y = 2 is a root.']],
    ['false-solution', 'Solve.', ['If 4x - 15 = 5, then x = 9.']],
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
    [tex`\[ (x + 1)^2 = x^2 + 2x + 1 \]`, tex`Multiply by 3: \[ = 3x^2 + 6x + 3 \]`],
    ['First, (y + 1)^2:\n= y^2 + 2y + 1', 'Second, 4(y + 2):\n= 4y + 8'],
    ['Distribute the sign:\n- (x - 4) = -x + 4'],
    ['We have 5 - 2x = 15.', 'Subtract 5:\n- 2x = 10', 'Dividing both sides by -2 gives x = -5.'],
    ['Expanding, (m - 3√2)^2 = m^2 - 6√2 m + 18.'],
    ['So the terms are d, 2d + d, 4d + d\n= d, 3d, 5d'],
    ['Since u exceeds z, we get y = |u + z| + |u - z| = u + z + u - z = 2u.'],
    [tex`The volume element can be written as $d^3p = 4\pi p^2 dp$.`],
    ['Given cos t = 4/5, so sin t = 3/5.'],
    ['The diameter is 2R = 12000 km = 1.2 × 10^9 cm.'],
    ['For n = 2, 2n - 2 = 2.', 'n = 3: there are four ways.'],
    ['We have 1/(x - 1) = 3x + 4.', 'So the left side is undefined at x = 1.'],
    ['1. 3s = 6\n2. 4s = 12'],
    ['The profit is π = 100q - q^2.', 'Solving, q = 50.'],
    ['i = 0 and n = 1, so n = n + 1 = 2.', 'So n = 2.'],
    ['E[1] = 1 + E[2]/2', 'Simplifying, 2E[1] = 2 + E[2].'],
    ['t = 2 = f(5, 1) = 3'],
    ['We are given P = 5 kW and E = 125. Plugging in, I = P/E = 5000/125 = 40.'],
    ['Plugging in k = 2 gives 7. (c) Then k + 5 = 3 + 5 = 8.'],
    ['We have 3a + b = 7 and a - b = 1.', 'Adding the two equations, 4a = 8.'],
    ['Case 1: a + b = 3 and a - b = 1.', 'Case 2: a + b = 5 and a - b = 1.', 'Adding the equations, 2a = 6.'],
    ['y = 2(x + 1)', 'After the shift, y = 2x + 5.'],
    ['-100 ≤ 3k ≤ 100 ⇒ k ∈ [-33, 33], -100 ≤ 4k ≤ 100'],
    ['We have n^2 < 50.', 'Taking the square root, n < 8.'],
    ['We have 3x ≡ 2 (mod 7).', 'Multiplying both sides by 5 gives x ≡ 3 (mod 7).'],
    ['We have x^2 ≡ 1 (mod 5).', 'So x ≡ 1 (mod 5) or x ≡ 4 (mod 5).'],
    ['We have 2^n ≡ 1 (mod 7).', 'Simplifying, n ≡ 3 (mod 7).'],
    [tex`\[ \sqrt{(h - 4)^2 + k^2} = r + 1 \] \[ \sqrt{(h + 4)^2 + k^2} = r + 1 \]`],
    ['If a + b = 3, then a = 1 and b = 2.', 'If a + b = 6, then a = 2 and b = 4.'],
    ['Then n + 2 = 3, and 120 / 3 = 40. So that works.', 'n = 11. The product is larger.'],
    ['Either 9 - 2x ≤ 3 or 9 - 2x > 3.', 'Solving 9 - 2x ≤ 3, we get 6 ≤ 2x.'],
    ['So c ≤ -1.', 'Combining the two inequalities, -4 ≤ c ≤ -1.'],
    ['Simplifying, b = c - 2 yields sum = 2c - 3.'],
    ['3n > 13', 'Dividing both sides by 3, n ≥ 5.'],
  ];
  for (const steps of sound)
    it(`is quiet on ${steps.join(' ')}`, () => assert.deepEqual(errorsIn(steps), []));

  it('holds a formula only where the problem gives it, in any language', () => {
    assert.deepEqual(errorsIn('f(-2) = -3', 'f ist ungerade, und $x \\geq 0$ ergibt $f(x) = x + 1$.'), []);
  });

  it('holds a formula only for the values that the problem lists', () => {
    assert.deepEqual(errorsIn('p(5) = 2', 'A cubic has $p(n) = 1/n$ for $n = 1, 2, 3, 4$.'), []);
  });

  it('leaves the assignments of a program alone', () => {
    const steps = ['x + y = 3', 'Simplifying, x + y = 5.'];
    assert.equal(errorsIn(steps).length, 1);
    assert.deepEqual(errorsIn(steps, 'What does it print?\n```\nx = 1\n```'), []);
  });

  it('reports a wrong value of a function once, however many lines go on from it', () => {
    const steps = ['f(3) = 9 + 2', 'f(3) = 11'];
    assert.deepEqual(
      errorsIn(steps, 'Let f(x) = x^2 + 1.').map(({ place }) => place),
      [0],
    );
  });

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

describe('thinking that is cut off', () => {
  it('is not held to the number that it stops in', () => {
    const errorsAfter = (last: string): number => {
      const thinking = [...Array.from({ length: 20 }, (_, at) => `Idea ${at} is next.`), '21c = 50', last];
      const { findings } = gatherEvidence(fromTexts('Solve.', [], thinking));
      return findings.filter(({ rule }) => rule === 'false-solution').length;
    };
    assert.deepEqual(['c = 50/2', 'c = 50/2.'].map(errorsAfter), [0, 1]);
  });
});
