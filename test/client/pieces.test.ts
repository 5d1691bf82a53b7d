import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cutAt, firstLine, splitPieces, withDelimiters } from '../../client/src/webview/pieces';

const special = (text: string) =>
  splitPieces(text)
    .filter(({ kind, isBold }) => kind !== 'text' || isBold)
    .map(({ kind, isBold, content }) => `${isBold ? 'bold ' : ''}${kind} ${content}`);

describe('finding the maths in a step', () => {
  const cases: [string, string[]][] = [
    ['So \\(x = 2\\) and $y^2$.', ['inline-maths x = 2', 'inline-maths y^2']],
    ['Then\n\\[a\nb\\]\nand $$c$$', ['display-maths a\nb', 'display-maths c']],
    ['\\begin{align*}a&=b\\end{align*}', ['display-maths \\begin{align*}a&=b\\end{align*}']],
    ['It costs $5 and $10, or $5+$3.', []],
    ['It costs $\\$5$.', ['inline-maths \\$5']],
    ['2*3*4 and 2**3**4', []],
    ['**Use $x$** now', ['bold text Use ', 'bold inline-maths x']],
    ['Run `echo $a$`.', ['code echo $a$']],
    ['An open \\( never closes.', []],
  ];
  for (const [text, expected] of cases)
    it(JSON.stringify(text), () => assert.deepEqual(special(text), expected));

  it('takes a bare answer for maths only where it is LaTeX', () => {
    const answers = ['\\frac{1}{2}', 'x^2', '$\\pi$', '$5', 'order_7', 'Paris'];
    assert.deepEqual(answers.map(withDelimiters), ['\\(\\frac{1}{2}\\)', '\\(x^2\\)', ...answers.slice(2)]);
  });

  it('cuts a line between formulas, never within one', () => {
    assert.equal(firstLine('Find\n$$\\frac{a}{b}$$ and $c$.', 8), 'Find \\(\\frac{a}{b}\\)…');
    assert.equal(firstLine('Plain words go on', 11), 'Plain words…');
  });

  it('keeps plain text at its own offsets wherever it is cut', () => {
    const token = fc.constantFrom('$', '$$', '**', '\\(', '\\)', '`', ' ', '\n', 'a', '5');
    const property = fc.property(fc.array(token, { maxLength: 30 }), fc.array(fc.nat(40)), (tokens, cuts) => {
      const text = tokens.join('');
      const pieces = splitPieces(text).flatMap((piece) => cutAt(piece, cuts));
      for (const { kind, start, end, content } of pieces)
        if (kind === 'text') assert.equal(content, text.slice(start, end));
      assert.equal(
        pieces
          .map(({ content }) => content)
          .join('')
          .replace(/[^a5]/g, ''),
        text.replace(/[^a5]/g, ''),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
