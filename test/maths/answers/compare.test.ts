import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compareAnswers } from '../../../server/src/core/maths/answers/compare';
import { readOptions } from '../../../server/src/core/maths/answers/options';

const tex = String.raw;

const same = [
  ['0.375', tex`\frac{3}{8}`],
  ['12{,}500', '12500'],
  ['009', '9'],
  ['April 2, 2023', '2023-04-02'],
  ['84', '８４'],
  ['1,000,000', '10^6'],
  [tex`11,\! 111`, '11111'],
  [tex`\dfrac12`, '1/2'],
  [tex`1\frac{1}{4}`, '1.25'],
  [tex`2\sqrt{3}`, '√12'],
  [tex`\frac{\sqrt2}{2}`, '1/sqrt(2)'],
  ['0.3333333333333333', '1/3'],
  ['3 + 4i', '4i+3'],
  ['(x+1)^2', 'x^2 + 2x + 1'],
  ['x = 5', '5'],
  ['a + b = 7', '7'],
  ['y = 2x + 3', '2x - y + 3 = 0'],
  [tex`\left( 1, \frac{1}{2} \right)`, '(1,0.5)'],
  ['x = 1, y = 2', '(1, 2)'],
  ['-2 and 3', '3, -2'],
  ['x = 3 or x = -2', tex`\{-2, 3\}`],
  [tex`1 \pm \sqrt{2}`, '1-√2, 1+√2'],
  [tex`2 < x \le 5`, '(2, 5]'],
  [tex`x \geq 3`, tex`x \in [3, +\infty)`],
  [tex`(-\infty, 0) \cup (1, \infty)`, 'x > 1 or x < 0'],
  [tex`\begin{pmatrix} 1 & 1/2 \\ 0 & 2 \end{pmatrix}`, tex`\begin{bmatrix}1&0.5\\0&2\end{bmatrix}`],
  [tex`\begin{pmatrix} 1 \\ 2 \\ 3 \end{pmatrix}`, '(1, 2, 3)'],
  [tex`5 \text{ cm}^2`, '5'],
  ['120 minutes', '2 hours'],
  ['84 figs', '84'],
  ['1 fig', '1 figs'],
  [tex`50\%`, '0.5'],
  ['50 percent', '50'],
  [tex`\$1,250.00`, '1250'],
  ['50 cents', '$0.50'],
  ['$2.5 million', '2500000'],
  [tex`90^\circ`, '90 degrees'],
  ['seven', '7'],
  [tex`12^{\text{th}} \text{ grade}`, '12'],
  ['2:00 pm', '14:00'],
  ['3:4', '3/4'],
  ['52_8', '52'],
  ['(B)', 'B'],
  [tex`\text{(C)}`, 'Option C'],
  ['B) Lyon', 'Lyon'],
  ['Yes, it is.', 'true'],
  ['{"b": [1, 2], "a": 1.0}', '{"a":1,"b":[1,2]}'],
  ['{"answer": "58"}', '58'],
  ['The Eiffel Tower.', 'eiffel tower'],
  ['ash, elm, fir', 'ash elm fir'],
];

const different = [
  ['0.34', '1/3'],
  ['3.15', tex`\pi`],
  ['-5', '5'],
  ['April 3, 2023', '2 April 2023'],
  ['02/04/2020', '01/02/2020'],
  ['15', '1.5'],
  ['1,5', '15'],
  ['123456789012345678', '123456789012345679'],
  ['0.0000000000001', '0.0000000000002'],
  [tex`2\frac{1}{2}`, '1'],
  ['2^3', '23'],
  ['5!', '5'],
  ['2x', '2'],
  ['|x|', 'x'],
  ['(1, 2)', '(2, 1)'],
  ['(1,200)', '1200'],
  ['(2, 5)', '[2, 5]'],
  ['x < 3', 'x > 3'],
  ['x = 1, y = 2', 'x = 2, y = 1'],
  ['y = 2x + 3', 'y = 2x - 3'],
  ['5 or 6', '5'],
  ['1, 2', '1, 2, 3'],
  ['5 cm', '5 m'],
  ['5 kg', '5 km'],
  ['$5', '€5'],
  ['5%', '0.5'],
  ['2:00 am', '2:00 pm'],
  ['52_8', '42'],
  [tex`\infty`, tex`-\infty`],
  ['B', 'C'],
  ['yes', 'No, never.'],
  ['{"a": 1}', '{"a": 2}'],
  ['["a", "b"]', '["b", "a"]'],
];

const unknown = [
  ['0.33', '1/3'],
  ['{"a": 1}', '{"a": "1"}'],
  ['Paris', 'Lyon'],
  ['dog', 'god'],
  ['03/04/2021', 'March 4, 2021'],
  ['not Paris', 'Paris'],
  ['5 apples', '5 oranges'],
  ['4 million', '4'],
  ['elm, ash', 'ash, elm'],
  ['5', '2x + y = 5'],
  ['B', '42'],
  ['C++', 'C'],
  ['9^{9^{9}}', '1'],
];

describe('comparing answers', () => {
  for (const [expected, pairs] of Object.entries({ same, different, unknown })) {
    for (const [answer, reference] of pairs) {
      it(`finds ${answer} and ${reference} ${expected}`, () =>
        assert.equal(compareAnswers(answer, reference), expected));
    }
  }

  it('takes an option by its letter, its text or its value', () => {
    const options = readOptions('Which is half?\nA: 1/4\nB: 1/2\nC: Neither (a) nor (b)');
    assert.deepEqual(
      ['B', 'choice B', '1/2', '0.5', 'A', '0.25', '7', 'A and B', 'None of them'].map((answer) =>
        compareAnswers(answer, 'B', options),
      ),
      ['same', 'same', 'same', 'same', 'different', 'different', 'different', 'different', 'different'],
    );
  });

  it('gives up on JSON that is nested too deeply', () => {
    const nested = (leaf: number) => `${'{"a":'.repeat(50_000)}${leaf}${'}'.repeat(50_000)}`;
    assert.equal(compareAnswers(nested(1), nested(2)), 'unknown');
  });

  it('calls two fractions the same only if they are equal', () => {
    const part = fc.integer({ min: 1, max: 12 });
    fc.assert(
      fc.property(part, part, part, part, (a, b, c, d) => {
        assert.equal(
          compareAnswers(`${a}/${b}`, tex`\frac{${c}}{${d}}`),
          a * d === b * c ? 'same' : 'different',
        );
      }),
      { seed: 1 },
    );
  });

  it('never pools two numbers that differ, and takes a rounding from either side', () => {
    const thousandths = fc
      .integer({ min: 10_000, max: 999_999 })
      .filter((n) => n % 100 !== 0 && n % 100 !== 50);
    fc.assert(
      fc.property(thousandths, (n) => {
        const [fine, rounded, off] = [
          (n / 1000).toFixed(3),
          (n / 1000).toFixed(1),
          (n / 1000 + 0.1).toFixed(1),
        ];
        assert.deepEqual(
          [compareAnswers(fine, rounded), compareAnswers(rounded, fine), compareAnswers(off, fine)],
          ['close', 'close', 'different'],
        );
      }),
      { seed: 1 },
    );
  });

  it('takes any text as the same as itself, and never throws', () => {
    const piece = fc.constantFrom(
      ...tex`( ) [ ] { } , = < ± \\ $ % 1 2.5 x A or "a" \frac \begin{pmatrix} \text{`.split(' '),
      ' ',
    );
    const text = fc.string({ unit: piece, maxLength: 12 });
    fc.assert(
      fc.property(text, text, (a, b) => {
        assert.equal(compareAnswers(a, a), 'same');
        compareAnswers(a, b);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
