import assert from 'node:assert/strict';
import { applyPatch, createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import fc from 'fast-check';
import { diffOf } from '../../server/src/adapters/cli/printers/diff';
import { jsonLine } from '../../server/src/adapters/cli/printers/json';
import { wrap } from '../../server/src/adapters/cli/terminal/text';

describe('a diff of fixes', () => {
  let wasTerminal: boolean;
  before(() => ([wasTerminal, process.stdout.isTTY] = [process.stdout.isTTY, false]));
  after(() => (process.stdout.isTTY = wasTerminal));

  it('is the one that a search finds, when lines change in place', () => {
    const lines = fc.uniqueArray(fc.nat(39), { minLength: 1, maxLength: 8 });
    const property = fc.property(
      lines,
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      (changed, end, isEnded) => {
        const textWith = (mark: string) =>
          Array.from({ length: 40 }, (_, line) => `${line}${changed.includes(line) ? mark : ''}`).join(end) +
          (isEnded ? end : '');
        const [before, after] = [textWith(' wrong'), textWith(' right')];
        const options = { headerOptions: FILE_HEADERS_ONLY };
        const searched = createTwoFilesPatch('a', 'a', before, after, undefined, undefined, options);
        assert.equal(diffOf('a', before, after), searched);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('applies when lines come and go', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), minLength: 1, maxLength: 30 });
    const property = fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      assert.equal(applyPatch(before, diffOf('a', before, after)), after);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('JSON in pieces', () => {
  it('joins to the whole, and no piece holds all of a long list', () => {
    const steps = Array.from({ length: 1001 }, (_, index) => ({ text: `step ${index}` }));
    const object = { absent: undefined, id: null, steps, few: [1, 2], none: [] };
    const pieces = [...jsonLine(object)];
    assert.equal(pieces.join(''), `${JSON.stringify(object)}\n`);
    assert.ok(pieces.every((piece) => piece.length < JSON.stringify(steps).length / 5));
  });
});

describe('a wrapped sentence', () => {
  it('opens no line with a command for GitHub Actions', () => {
    assert.deepEqual(wrap('It returned: ::error::stop', 14), ['It returned:', ': error::stop']);
  });
});
