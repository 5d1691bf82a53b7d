import assert from 'node:assert/strict';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { codeFrame } from '../../server/src/adapters/cli/printers/code-frame';

describe('a code frame', () => {
  it('shows a short step whole', () => {
    assert.deepEqual(codeFrame('So 1 = 2.', { start: 3, end: 8 }, 60), {
      line: 'So 1 = 2.',
      underline: '   ~~~~~',
    });
  });

  it('fits its columns and keeps the marks under the quote', () => {
    const context = fc.string({
      unit: fc.constantFrom('a', ' ', '\n', '\u001b', '日', '🍑'),
      maxLength: 200,
      size: 'max',
    });
    const property = fc.property(context, context, (before, after) => {
      const { line, underline } = codeFrame(
        `${before}1 = 2${after}`,
        { start: before.length, end: before.length + 5 },
        60,
      );
      assert.ok(stringWidth(line) <= 60);
      assert.doesNotMatch(line, /[\p{Cc}\p{Cs}]/u);
      assert.equal(underline, `${' '.repeat(stringWidth(line.slice(0, line.indexOf('1 = 2'))))}~~~~~`);
    });
    fc.assert(property, { seed: 1 });
  });
});
