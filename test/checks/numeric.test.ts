import assert from 'node:assert/strict';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { errorsIn, fixed } from '../support/proofs';
import { reasoningOf } from '../support/reasoning';

const tex = String.raw;

describe('false-equation', () => {
  it('underlines the claim and gives its exact value', () => {
    const [error] = errorsIn('That makes 6 * 14 = 86 figs.');
    assert.deepEqual(
      [error.rule, error.quote, error.message],
      ['false-equation', '6 * 14 = 86', '6 * 14 is 84, not 86.'],
    );
  });

  const slips = [
    ['15% of 80 is 14.', '15% of 80 is 12.'],
    ['So 3 times 4 gives 13.', 'So 3 times 4 gives 12.'],
    ['Subtracting 9 from 84 gives 73.', 'Subtracting 9 from 84 gives 75.'],
    ['Removing 9 leaves 84 - 9 = 73.', 'Removing 9 leaves 84 - 9 = 75.'],
    ['It costs 3.2 * $2.75 = $8.90.', 'It costs 3.2 * $2.75 = $8.80.'],
    ['5 days a week x 4 weeks = 25 days', '5 days a week x 4 weeks = 20 days'],
    ['1,200 × 12 = 14,500', '1,200 × 12 = 14,400'],
    ['3 - 8 = 5', '3 - 8 = -5'],
    ['10 / 3 ≈ 3.63', '10 / 3 ≈ 3.33'],
    ['12/48 = 35%', '12/48 = 25%'],
    ['29 ÷ 4 = 7, remainder 2', '29 ÷ 4 = 7, remainder 1'],
    ['sqrt(144 + 25) = 17', 'sqrt(144 + 25) = 13'],
    ['3 × 4 + 5 × 6 = 12 + 35', '3 × 4 + 5 × 6 = 12 + 30'],
    ['Pay = $105 / 5. Pay = $25.', 'Pay = $105 / 5. Pay = $21.'],
    ['0.971 × 1.089 = 1.056519', '0.971 × 1.089 = 1.057419'],
    [tex`$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$`, tex`$\frac{1}{2} + \frac{1}{3} = \frac{5}{6}$`],
    [
      tex`\[ 2 \text{ kg} \times \$10/\text{kg} = \$30 \]`,
      tex`\[ 2 \text{ kg} \times \$10/\text{kg} = \$20 \]`,
    ],
    [
      tex`\begin{align*} S &= 24 \cdot 11 \\ &= 254 \end{align*}`,
      tex`\begin{align*} S &= 24 \cdot 11 \\ &= 264 \end{align*}`,
    ],
    [tex`$(1, 2) + (3, 4) = (4, 7)$`, tex`$(1, 2) + (3, 4) = (4, 6)$`],
    [tex`$3^4 \equiv 5 \pmod{7}$`, tex`$3^4 \equiv 4 \pmod{7}$`],
  ];
  for (const [wrong, right] of slips) {
    it(`corrects ${wrong}`, () => {
      assert.deepEqual(fixed(wrong), [right]);
      assert.deepEqual(errorsIn(right), []);
    });
  }

  it('proves comparisons and divisibility false', () => {
    assert.deepEqual(
      errorsIn(['We have 2^10 < 10^3.', tex`Also $7 \mid 100$.`]).map(({ rule }) => rule),
      ['false-inequality', 'false-congruence'],
    );
  });

  const sound = [
    'sqrt(144 + 25) = 13, cos(π) = -1 and floor(17/5) = 3',
    '4 + 9 + 6 = 4 + 9 = 13, 13 + 6 = 19',
    '3 + 4 = 7 * 2 = 14',
    '6270 + 3737 is 6270 + 3000 = 9270, 9270 + 737 = 10007',
    '29 ÷ 4 = 7, remainder 1',
    '53 divided by 7 is 7 * 7 = 49, so 4 are left',
    '25 / 4 = 7 buses',
    '1 + 2 + ... + 10 = 55',
    '2/3 = 0.67 and 0.333 * 9 = 3 and 22/7 ≈ 3.14',
    '64 * 89 = 5,700 approximately',
    '1/4 * 100 = 25%',
    '2 * 90 minutes = 3 hours',
    '150 / 60 = 2 hours and 30 minutes',
    '3 * 50 cents = $1.50',
    '80 + 10% = 88',
    '2/5 of total = 2/5 * 1200 = 480',
    'Cost for 3 days = 3 * 5 = 15',
    'Day 1 - 5 * 2 = 10',
    'Twice 4 + 5 = 13, and half of 10 + 2 = 7',
    'The last digit of 7^4 is 1.',
    '6000 * 30 is three times that.',
    '1,800 + 2 monitors = 2,400',
    '161280 + 8064 = 169, 344',
    '7×6×5 / 3×2×1 = 35',
    'So 3 + 4 = 7!',
    'cos2(45°) = 0.5',
    '-64 + 32 + 12 = (-64 + 32) = -32 + 12 = -20',
    'At 3:30 + 45 = 4:15',
    'phi(10) = 4 and foo(3 + 4) = 9',
    'Working mod 7, 5 * 3 = 1.',
    'In base 5, 3 + 4 = 12.',
    'Probability of rolling > 3 = 3/6',
    '90 minutes < 2 hours',
    '```\nassert 7 / 2 == 9\n```',
    tex`Subtract: - \(48 - 2 = 46\)`,
    tex`\( x = 1 + \sqrt{2}, \quad x = 1 - \sqrt{2} \)`,
    tex`\[ \tan^{-1}(-1) = \frac{3\pi}{4} \]`,
    tex`\begin{align*} 111 &= 100 + 10 \\ &\quad + 1 \end{align*}`,
  ];
  for (const text of sound) it(`is quiet on ${text}`, () => assert.deepEqual(errorsIn(text), []));

  it('leaves alone a sign that the problem defines', () => {
    assert.deepEqual(errorsIn('So 3 * 5 = 1.', 'Let a * b = 2a - b. Find 3 * 5.'), []);
  });
});

describe('claims that a trace does not stand by', () => {
  const tentative = [
    'Suppose 6 * 14 = 86.',
    'Is 6 * 14 = 86?',
    'For x = 2 we get 3(2) + 4 = 12, which is false.',
    'Then 2^3 < 5, a contradiction.',
    'So 6 * 14 = 8... Wait, let me start again.',
    'You said 6 * 14 = 86.',
  ];
  for (const text of tentative) it(`is no error: ${text}`, () => assert.deepEqual(errorsIn(text), []));

  it('reports a corrected slip as information, with the step that corrects it', () => {
    const steps = ['First, 6 * 14 = 86 figs.', 'Each is ripe.', 'Let me recheck the product: 6 * 14 = 84.'];
    const evidence = gatherEvidence(reasoningOf('How many?', steps));
    assert.deepEqual(
      evidence.findings.map(({ rule, severity }) => [rule, severity]),
      [['false-equation', 'info']],
    );
    assert.equal(evidence.steps[0].correctedBy, 2);
  });

  it('counts a denial that opens the next step as a correction', () => {
    const evidence = gatherEvidence(reasoningOf('How many?', ['27 * 14 = 368.', 'No, that is not right.']));
    assert.equal(evidence.steps[0].correctedBy, 1);
  });

  it('does not take a doubt for a correction', () => {
    assert.equal(
      errorsIn([
        'First, 6 * 14 = 86 figs. They are all ripe. None is lost.',
        'Wait, are they in trays? Yes. So 86.',
      ]).length,
      1,
    );
  });
});

describe('what a trace asserts', () => {
  const asserted = [
    [
      'a slip whose result is used and then rejected',
      ['So m = 5^6 * 2^2 = 15625. This gives n = 13620, which is not valid.'],
    ],
    [
      'a slip in the working behind a rejected result',
      ['x = 5050 - 77 * 68 = 5050 - 5256 = -206. This is not valid.'],
    ],
    [
      'a slip before another case that fails',
      ['(2, 4, 6) works because 2 + 4 > 6.', '(2, 2, 4) does not work.'],
    ],
    ['a false inequation that the next sentence agrees with', ['0^2 + 2 ≠ 2. So this case does not work.']],
    [
      'a slip whose right value turns up by chance',
      ['3 * 4 - 11 = 5', 'Then we halve:', 'More text.', 'So 1/2 * (3 * 4 - 11) = 1/2 * 5 = 2.5'],
    ],
    ['a product of complex numbers', [tex`Let $i = \sqrt{-1}$, a complex number. $2i(3) + 3i(2i) = 6i + 6$`]],
    ['a miscopied numerator', ['(144 + 169 - 289) / 312 = (214 - 289) / 312']],
    [
      'a result rounded the wrong way',
      ['So t = 161.7. Rounding to the nearest whole number, the time is 161 minutes.'],
    ],
  ];
  for (const [what, steps] of asserted)
    it(`reports ${what}`, () => assert.equal(errorsIn(steps)[0]?.place, 0));

  const loose = [
    ['326 ÷ 18 = 18 × 18 + 2'],
    ['That is (2 + 3 - 1) choose (3 - 1) = 4 choose 2 = 6.'],
    ['She paid 900 - 100 = $8.'],
    ['167 / 332 ≈ 0.503 > 0.503'],
    ['$9 = 7 * 8 + 1$ (not valid)'],
    ['1 pack of red + 2 packs of clear = 20 + 20 + 20 = 60 beads'],
    ['We check whether it is a solution. Plugging in, we get |-7 - 3| = 2(-7) + 4.'],
    [tex`So $x = -9 - 6\sqrt{3}$.`, tex`The positive solution is $x = 6\sqrt{3} - 9$.`],
    ['We have a2 + b2 = c2 and x2 + y2 = 130.', 'The other square is 130 - 82 = 66.'],
  ];
  for (const steps of loose)
    it(`is quiet on ${steps.join(' ')}`, () => assert.deepEqual(errorsIn(steps), []));
});
