import assert from 'node:assert/strict';
import fc from 'fast-check';
import { evaluate, possibleValues } from '../../server/src/core/maths/compute/evaluate';
import { residue } from '../../server/src/core/maths/compute/modular';
import { plainMaths, printValue } from '../../server/src/core/maths/write/print';
import { readMaths } from '../../server/src/core/maths/read/statements';
import { readExpression } from '../../server/src/core/maths/read/whole';

const tex = String.raw;

describe('written maths', () => {
  const values = [
    ['0.1 + 0.2', '0.3'],
    ['2 + 3 × 4 − 6 ÷ 3', '12'],
    ['-2^2', '-4'],
    ['3 * -4', '-12'],
    ['1/2 ÷ 3/4', '2/3'],
    ['2 1/2 + ½', '3'],
    [tex`3\frac{1}{4} + \tfrac34`, '4'],
    [tex`1{,}250 + 1,\!000 + 2\,000`, '4250'],
    [tex`\$4.50 \times 3`, '13.5'],
    [tex`15\% \text{ of } 80`, '12'],
    ['1.5 million + 2 dozen', '1500024'],
    [tex`0.\overline{3} + 2.5e2`, '751/3'],
    ['2¹⁰ + 10⁻¹', '1024.1'],
    [tex`2^{64} - 1`, '18446744073709551615'],
    [tex`\sqrt{144 + 25} + \sqrt[3]{-8} + 16^{3/4}`, '19'],
    [tex`\frac{8!}{3!5!} - \binom{8}{3} + C(5, 2) + P(5, 2) + {4 \choose 2}`, '36'],
    [tex`\log_2 8 + \log 100 + \ln(e^2)`, '7'],
    [tex`\sin 30^\circ + \cos(\pi) + \tan^2 60°`, '2.5'],
    [tex`\lfloor 17/5 \rfloor + \lceil 2.1 \rceil + |3 - 7|`, '10'],
    [tex`\gcd(120,180) + \operatorname{lcm}(4, 6)`, '72'],
    ['1011_2 + 17_{8}', '26'],
    [tex`\sum_{k=1}^{10} k^2 + \prod_{j=1}^{4} j`, '409'],
    ['(1 + 2i)(3 - i)', '5 + 5i'],
    ['2(1, 2) - (0, 1)', '(2, 3)'],
    [tex`\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \begin{pmatrix} 1 \\ 1 \end{pmatrix}`, '(3, 7)'],
    [tex`\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}`, '-2'],
    ['1/0', null],
    [tex`\tan 90^\circ`, null],
    [tex`1 + 2 + \cdots + 10`, '55'],
    [tex`1 + 2 + \cdots + 64`, null],
    ['12_2', null],
  ];
  for (const [text, expected] of values) {
    it(`${text} is ${expected ?? 'not evaluated'}`, () => {
      const expression = readExpression(text);
      const value = expression && evaluate(expression);
      assert.equal(value === null ? null : printValue(value), expected);
    });
  }

  it('keeps every fair value of ambiguous notation', () => {
    const valuesOf = (text) => possibleValues(readExpression(text)).map(printValue);
    assert.deepEqual(valuesOf('6/2(1 + 2)'), ['9', '1']);
    assert.deepEqual(valuesOf(tex`\frac{5 \pm 3}{2}`), ['4', '1']);
    assert.deepEqual(valuesOf('sin(90)'), ['0.893997', '1']);
  });

  it('reduces powers that are too large to work out', () => {
    assert.equal(residue(readExpression('7^{2024000} + 3'), 100n), 4n);
    assert.equal(residue(readExpression('3^{-1}'), 7n), 5n);
  });

  it('leaves hostile input without a value', () => {
    const hostile = [
      '9^{9^{9}}',
      '99999!',
      `${'('.repeat(10_000)}1${')'.repeat(10_000)}`,
      '7'.repeat(1_000_000),
      tex`\sum_{k=1}^{999999999} k`,
      tex`\frac{1}{`.repeat(10_000),
    ];
    for (const text of hostile) {
      const sides = readMaths(`${text} = 5`).statements.flatMap((statement) => statement.sides.slice(0, -1));
      assert.deepEqual(
        sides.map((side) => evaluate(side)).filter((value) => value !== null),
        [],
        text.slice(0, 20),
      );
    }
  });

  it('shows LaTeX as plain text', () => {
    assert.equal(plainMaths(tex`\frac{1 + \sqrt{5}}{2} \times 3^{10} \text{ cm}`), '(1 + √5)/2 × 3^10 cm');
  });

  it('reads any text without throwing, and its spans stay inside the text', () => {
    const pieces =
      tex`1 2.5 1,000 x y = ≈ < + - * / ^ _ ! % ( ) { } [ ] | $ $$ \( \) \[ \] \frac \sqrt \text{ \left \\ & \sum \log \sin mod of is times ½ ² ... \begin{pmatrix} \end{pmatrix} \begin{align} \end{align} 0.\overline{3} 1e5 \boxed{ f( , . 😀`.split(
        ' ',
      );
    const text = fc
      .array(fc.constantFrom(...pieces, ' ', ' ', '\n'), { maxLength: 40, size: 'max' })
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, (written) => {
        for (const side of readMaths(written).statements.flatMap((statement) => statement.sides)) {
          assert.ok(
            side.span.start >= 0 && side.span.start < side.span.end && side.span.end <= written.length,
          );
          possibleValues(side).forEach(printValue);
        }
      }),
      { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) },
    );
  });
});
