import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseJson } from '../../server/src/formats/tree/parse-json';
import {
  joinPassages,
  plainPassage,
  slicePassage,
  sourceEdit,
  sourceSpan,
  withLineFeeds,
} from '../../server/src/core/text/passage';
import { positionFinder } from '../../server/src/core/text/position';
import { applyEdits, textAt } from '../../server/src/core/text/span';

const awkward = fc.string({
  unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\t', 'é', '\u2028', '\u0001', '/'),
});
const asciiJson = (text: string) =>
  JSON.stringify(text).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

describe('passages', () => {
  it('turn any edit of a slice of a JSON string into the same edit of the source', () => {
    fc.assert(
      fc.property(awkward, awkward, awkward, awkward, awkward, (before, lead, old, after, newText) => {
        const source = asciiJson(before + lead + old + after);
        const whole = parseJson(plainPassage(source)).passage!;
        const slice = slicePassage(whole, { start: before.length, end: whole.text.length });
        const edit = sourceEdit(slice, {
          span: { start: lead.length, end: lead.length + old.length },
          newText,
        })!;
        assert.equal(JSON.parse(applyEdits(source, [edit])), before + lead + newText + after);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('map around a carriage return that was dropped', () => {
    const source = String.raw`"a\r\nb\r\n\"c"`;
    const passage = withLineFeeds(parseJson(plainPassage(source)).passage!);
    assert.equal(passage.text, 'a\nb\n"c');
    const under = [...passage.text].map((_, start) =>
      textAt(source, sourceSpan(passage, { start, end: start + 1 })),
    );
    assert.deepEqual(under, ['a', '\\r\\n', 'b', '\\r\\n', '\\"', 'c']);
  });

  it('map each piece of a join to its own place, and refuse edits', () => {
    const joined = joinPassages([plainPassage('ab', 10), plainPassage('', 15), plainPassage('cd', 20)]);
    assert.equal(joined.text, 'abcd');
    assert.deepEqual(sourceSpan(joined, { start: 0, end: 2 }), { start: 10, end: 12 });
    assert.deepEqual(sourceSpan(slicePassage(joined, { start: 2, end: 4 })), { start: 20, end: 22 });
    assert.equal(sourceEdit(joined, { span: { start: 1, end: 3 }, newText: '' }), null);
  });

  it('keep a JSON number a number', () => {
    const number = parseJson(plainPassage('86')).passage!;
    assert.equal(sourceEdit(number, { span: { start: 1, end: 2 }, newText: '4' })?.newText, '4');
    assert.equal(sourceEdit(number, { span: { start: 1, end: 2 }, newText: '/3' }), null);
  });

  it('count lines as an editor does', () => {
    const positionAt = positionFinder('a\r\nb\u2028c\rd', { line: 5, character: 7 });
    assert.deepEqual([1, 5, 7].map(positionAt), [
      { line: 5, character: 8 },
      { line: 6, character: 2 },
      { line: 7, character: 0 },
    ]);
  });
});
