import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Evidence } from '../../server/src/core/checks/evidence';
import { Memo } from '../../server/src/core/text/memo';
import { featuresOf } from '../../server/src/models/scorers/features/features';
import { Table } from '../../server/src/models/scorers/features/table';
import { tokensOf } from '../../server/src/models/scorers/features/tokens';
import { rowWriter } from '../../server/src/models/scorers/features/views';
import { featureNames } from '../../server/training/prepare/feature-names';
import { PROBLEM, SOUND_STEPS } from '../support/plums';
import { reasoningOf } from '../support/reasoning';

const NO_EVIDENCE: Evidence = { findings: [], signals: [], steps: [] };
const featuresFor = (steps: readonly string[], problem = PROBLEM, evidence = NO_EVIDENCE) =>
  featuresOf({ reasoning: reasoningOf(problem, steps), evidence }, new Memo());

describe('features', () => {
  const plain = 'That is 7 * 12 = 84 plums.';
  const styles = {
    bold: `**${plain}**`,
    'bold numbers': 'That is 7 * 12 = **84** plums.',
    'a heading': `## The crucial part\n${plain}`,
    'a numbered heading': `### Step 2: Count the plums\n${plain}`,
    'a bold heading': `**Counting:**\n${plain}`,
    'a step label': `Step 2: ${plain}`,
    'a list marker': `2. ${plain}`,
    'a confident opening': `It is obvious that ${plain}`,
    'an assurance': `${plain} I have verified this carefully. This is definitely correct.`,
    'a shrug': `${plain} I am not sure. Hopefully this holds.`,
    'marker tokens': `${plain} <extra_0> ки<|im_end|>`,
    'Windows line ends': 'That is\r\n7 * 12 = 84 plums.\r\n',
    LaTeX: 'That is \\(7 \\times 12 = 84\\) \\text{plums}.',
  };
  for (const [style, text] of Object.entries(styles)) {
    it(`are blind to ${style}`, () => assert.deepEqual(tokensOf(text), tokensOf(plain)));
  }

  it('keep doubts, claims and powers that look like style', () => {
    const textOf = (text: string) =>
      tokensOf(text)
        .map((token) => token.text)
        .join(' ');
    assert.equal(textOf('I am not sure that x = 3.'), 'i am not sure that x = 3 .');
    assert.equal(textOf('I am sure that x = 3.'), 'x = 3 .');
    assert.equal(textOf('2**3 is 8'), '2 * * 3 is 8');
    assert.equal(textOf('## So x = 1,200'), 'so x = 1200');
  });

  it('notice a number that is used under another name, or a second time', () => {
    const { columns } = featuresFor([
      'Each crate holds 30 melons.',
      'The cost is 30 + 4 dollars.',
      'Then 30 + 6.',
    ]).table;
    assert.deepEqual(columns.get('use.renamed'), [0, 1, 1]);
    assert.deepEqual(columns.get('use.resultAgain'), [0, 0, 1]);
  });

  it('follow numbers from the problem through the steps', () => {
    const { columns, clues } = featuresFor([...SOUND_STEPS, 'So 997 are left.']).table;
    assert.deepEqual(columns.get('number.firstUsedGivens'), [2, 0, 1, 0]);
    assert.deepEqual(columns.get('number.freshUsedLater'), [0, 1, 0, 0]);
    assert.deepEqual(columns.get('number.unexplained'), [0, 0, 0, 1]);
    assert.ok(clues[3].some(({ sentence }) => sentence.includes('997')));
  });

  it('count the pieces that are new in a step, and those that a later step takes up', () => {
    const steps = ['Melons weigh a + b - c', 'Melons cost a + b', 'Weighing c - b + a'];
    const { columns } = featuresFor(steps, 'Plums cost little').table;
    assert.deepEqual(columns.get('newWords.fresh'), [2, 0, 0]);
    assert.deepEqual(columns.get('newWords.takenUp'), [2, 0, 0]);
    assert.deepEqual(columns.get('newWords.takenUpNext'), [1 / 2, 0, 0]);
    assert.deepEqual(columns.get('newWords.problemCovered'), [0, 1 / 3, 0]);
    assert.deepEqual(columns.get('newMaths.fresh'), [3, 0, 3]);
    assert.deepEqual(columns.get('newPairs.fresh'), [6, 2, 5]);
  });

  it('count any signal by its name, on the right step past an empty one', () => {
    const signal = { name: 'brand-new', step: 2, span: null, detail: 'Odd.' };
    const { columns } = featuresFor(['a', '', 'b'], PROBLEM, {
      ...NO_EVIDENCE,
      signals: [signal, signal],
    }).table;
    assert.deepEqual(columns.get('check.signal:brand-new'), [0, 2]);
  });

  it('lay out views of a column, and zeros for a column that the trace lacks', () => {
    const table = new Table(3);
    table.addRows('a', [1, 3, 4], (x) => ({ x }));
    const views = {
      'a.x': [1, 3, 4],
      'a.x@previous': [0, 1, 3],
      'a.x@next': [3, 4, 0],
      'a.x@before': [0, 1, 4],
      'a.x@after': [7, 4, 0],
      'a.x@share': [1 / 8, 3 / 8, 1 / 2],
      'a.x@shareBefore': [0, 1 / 8, 1 / 2],
      'a.x@ofPeak': [1 / 4, 3 / 4, 1],
      'a.x@mean': new Array(3).fill(Math.fround(8 / 3)),
      unknown: [0, 0, 0],
    };
    const rows = [0, 1, 2].map(rowWriter(Object.keys(views))(table));
    assert.deepEqual(
      Object.keys(views).map((_, at) => rows.map((row) => row[at])),
      Object.values(views),
    );
    assert.throws(() => rowWriter(['x@sideways']), /x@sideways/);
  });

  it('see only the neighbours of a step in a long trace', () => {
    const shareAt = (length: number) => {
      const table = new Table(length);
      table.addRows('a', new Array(length).fill(1), () => ({ x: 1 }));
      return rowWriter(['a.x@share', 'a.x@before'])(table)(20);
    };
    assert.deepEqual(shareAt(1000), shareAt(40));
  });

  it('cut a long step between its sentences, and count a finding in the part where it lies', () => {
    const sentences = Array.from(
      { length: 12 },
      (_, at) => `Row ${at} brings it to $${at} + 1. 5 = x$ plums.`,
    );
    const text = sentences.join(' ');
    const span = { start: text.length - 9, end: text.length - 1 };
    const signals = [{ name: 'odd', step: 0, span, detail: 'Odd.' }];
    const { parts, table } = featuresFor([text], PROBLEM, { ...NO_EVIDENCE, signals });
    assert.equal(parts.map((part) => part.text).join(''), text);
    assert.ok(parts.every((part) => part.text.startsWith('Row ')));
    assert.deepEqual(table.columns.get('check.signal:odd'), [0, 0, 0, 1]);
  });

  it('are finite for any text', () => {
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom('9'.repeat(400), '0', ' = ', '\\frac{1}{0}', 'constructor ', '**', '\n# ', '. '),
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    const areFinite = fc.property(text, fc.array(text, { maxLength: 4 }), (problem, steps) => {
      const { table, parts } = featuresFor(steps, problem);
      const rowOf = rowWriter(featureNames(table.columns.keys()))(table);
      assert.ok(parts.every((_, step) => rowOf(step).every(Number.isFinite)));
    });
    fc.assert(areFinite, { seed: 1 });
  });
});
