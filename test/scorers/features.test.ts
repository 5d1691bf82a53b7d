import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Evidence } from '../../server/src/core/checks/evidence';
import { featuresOf } from '../../server/src/models/scorers/features/features';
import { tokensOf } from '../../server/src/models/scorers/features/tokens';
import { rowWriter } from '../../server/src/models/scorers/features/views';
import { featureNames } from '../../server/training/prepare/feature-names';
import { PROBLEM, SOUND_STEPS } from '../support/plums';
import { reasoningOf } from '../support/reasoning';

const NO_EVIDENCE: Evidence = { findings: [], signals: [], steps: [] };
const featuresFor = (steps: readonly string[], problem = PROBLEM, evidence = NO_EVIDENCE) =>
  featuresOf({ reasoning: reasoningOf(problem, steps), evidence });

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
    ]);
    assert.deepEqual(columns.get('use.renamed'), [0, 1, 1]);
    assert.deepEqual(columns.get('use.resultAgain'), [0, 0, 1]);
  });

  it('follow numbers from the problem through the steps', () => {
    const { columns, clues } = featuresFor([...SOUND_STEPS, 'So 997 are left.']);
    assert.deepEqual(columns.get('number.firstUsedGivens'), [2, 0, 1, 0]);
    assert.deepEqual(columns.get('number.freshUsedLater'), [0, 1, 0, 0]);
    assert.deepEqual(columns.get('number.unexplained'), [0, 0, 0, 1]);
    assert.ok(clues.some(({ step, sentence }) => step === 3 && sentence.includes('997')));
  });

  it('count any signal by its name, on the right step past an empty one', () => {
    const signal = { name: 'brand-new', step: 2, span: null, detail: 'Odd.' };
    const { columns } = featuresFor(['a', '', 'b'], PROBLEM, { ...NO_EVIDENCE, signals: [signal, signal] });
    assert.deepEqual(columns.get('check.signal:brand-new'), [0, 2]);
  });

  it('lay out views of a column, and zeros for a column that the trace lacks', () => {
    const rows = rowWriter(['x', 'x@before', 'x@next', 'x@share', 'unknown'])(new Map([['x', [1, 3]]]), 2);
    assert.deepEqual([...rows], [1, 0, 3, 0.25, 0, 3, 1, 0, 0.75, 0]);
    assert.throws(() => rowWriter(['x@sideways']), /x@sideways/);
  });

  it('tell maths from other subjects', () => {
    const domainOf = (problem: string, step: string) => featuresFor([step], problem).domain;
    assert.equal(domainOf('How many cells does a 3 by 3 grid have?', 'Each row has three cells.'), 'maths');
    assert.equal(
      domainOf('How many moles of oxygen does the reaction need?', 'It needs 2 * 3 = 6 mol.'),
      'other',
    );
    assert.equal(domainOf('Who wrote the letter in 1850?', 'Only the sister knew the address.'), 'other');
  });

  it('are finite for any text', () => {
    const piece = fc.oneof(
      fc.string(),
      fc.constantFrom('9'.repeat(400), '0', ' = ', '\\frac{1}{0}', 'constructor ', '**', '\n# ', '. '),
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    const areFinite = fc.property(text, fc.array(text, { maxLength: 4 }), (problem, steps) => {
      const { columns, originals } = featuresFor(steps, problem);
      assert.ok(rowWriter(featureNames(columns.keys()))(columns, originals.length).every(Number.isFinite));
    });
    fc.assert(areFinite, { seed: 1 });
  });
});
