import assert from 'node:assert/strict';
import fc from 'fast-check';
import { plainPassage, sourceSpan } from '../../server/src/core/text/passage';
import { textAt } from '../../server/src/core/text/span';
import { splitReply } from '../../server/src/core/trace/reply';
import { splitSteps } from '../../server/src/core/trace/split-steps';
import { splitThinking } from '../../server/src/core/trace/think-tags';

const split = (text: string) => splitSteps(plainPassage(text)).map((step) => step.text);

/** `¦` stands before each step but the first. */
function check(marked: string) {
  const expected = marked.split('¦').map((step) => step.trim());
  const text = marked.replaceAll('¦', '');
  assert.deepEqual(split(text), expected);
  assert.deepEqual(split(text.replaceAll('\n', '\r\n')), expected);
}

describe('splitting steps', () => {
  const cases = {
    'Step n': 'Intro.\n¦Step 1: Add.\n\nMore on adding.\n¦**Step 2:** Halve.\n\n¦So it is 4.',
    'Step n as headings': '### Step 1: Add\n\n2 + 2 = 4\n\n¦### Step 2: Halve\n\n4 / 2 = 2',
    'Step n on one line': 'Step 1: Add 2. ¦Step 2: Use Step 1: halve it.',
    'a mention of a step': 'First add.\nStep 2 was wrong.\n\n¦Then halve.\nStep 3 was fine.',
    'a numbered list': '1. Add:\n   - one\n   1. nested\n¦2) Halve.\n\n   Still halving.\n\n¦Done.',
    'a list that restarts': '1. Add.\n¦2. Halve.\n\n¦Check:\n¦1. Double.\n¦2. Subtract.',
    'numbers that start a line': 'It was long ago, in\n1984. So.\n\n¦1.5 is less than\n2.5 is.',
    headings: '## Set up\n\nLet x be 2.\n\nLet y be 3.\n\n¦## Solve\nx + y = 5',
    'a title in bold': '**Plan**\n\nAdd them.\n\n¦Then halve.',
    paragraphs: 'One. Still one.\n\n\n¦Two\nand more.\n \n¦Three.',
    lines: 'She has 4.\n¦He has 5.\n¦#### 9',
    'a wrapped line': 'She has four pears and\nthree figs.\n¦That is 7.',
    'a chain of equalities': 'x = 2 + 2\n= 4\n¦So x is 4.',
    'display maths': 'We have\n\n$$\na = 1\n\n1. b = 2\n$$\n\nwhere a is small.\n\n¦Next\n\\[\nc\n\nd\n\\]',
    'one formula after another': '\\begin{align}\na\n\\end{align} and \\[\nb\n\nc\\]\n\n¦Next.',
    'inline maths over a line end': 'We get $a +\nB = 3$ here.\n¦Next.',
    'dollar signs': 'It costs $5.\n¦Two cost $10.\n¦Three cost 15$.',
    'a formula left open': 'We get \\( a.\n\n¦Then \\( b \\).\n\n¦Done.',
    'a formula after its lead-in': 'So:\n\n60t = 300\n\n¦Then t is 5.',
    'a code fence': 'Run:\n\n```py\n# Step 1: a\n\n# Step 2: b\n```\n\n¦It prints 4.',
    'a list after its lead-in': 'The costs are:\n\n- rope\n- hook\n\n¦Add them.',
  };
  for (const [name, marked] of Object.entries(cases)) it(`handles ${name}`, () => check(marked));

  it('splits a very long marked step by its paragraphs', () => {
    const paragraph = `${'Long thought. '.repeat(80)}\n\n`;
    check(`Step 1: Go.\n\n¦${paragraph}¦${paragraph}¦Step 2: Stop.`);
  });

  it('loses no word, and gives slices of the source in order', () => {
    const unit = fc.constantFrom(
      '\n',
      '\n\n',
      'Step 1: ',
      'Step 2: ',
      '1. ',
      '2. ',
      '## ',
      '**',
      '$$',
      '$x',
      '\\[',
      '\\]',
      '```',
      '- ',
      '  ',
      'word',
      'So:',
      '= 4',
    );
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
        const steps = splitSteps(plainPassage(text));
        for (const step of steps) assert.equal(textAt(text, sourceSpan(step)), step.text);
        assert.ok(steps.every((step) => step.text !== ''));
        const letters = (each: string) => each.replace(/[\s*]/g, '');
        assert.equal(letters(steps.map((step) => step.text).join('')), letters(text));
        assert.deepEqual(split(text.replaceAll('\n', '\r\n')), split(text));
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});

describe('think tags', () => {
  const channels = (text: string) => {
    const { parts, unclosed } = splitThinking(plainPassage(text));
    return [
      ...parts.map((part) => `${part.kind[0]}:${part.text.text.trim()}`),
      ...(unclosed ? ['unclosed'] : []),
    ];
  };
  const cases: [string, string, string[]][] = [
    ['both tags', '<think>a</think>b', ['t:a', 'r:b']],
    ['no opening tag', 'a\n</think>\nb', ['t:a', 'r:b']],
    ['no opening tag, on one line', 'So 4. </think> It is 4.', ['t:So 4.', 'r:It is 4.']],
    ['no closing tag', '<think>\na', ['t:a', 'unclosed']],
    ['a doubled opening tag', '<think>\n<think>\na</think>b', ['t:a', 'r:b']],
    ['empty thinking', '<think>\n\n</think>\nb', ['r:b']],
    ['several blocks', '<think>a</think>b\n<think>c</think>d', ['t:a', 'r:b', 't:c', 'r:d']],
    [
      'tags in quotes',
      '<think>a "</think>" b</think>c `x </think>`',
      ['t:a "</think>" b', 'r:c `x </think>`'],
    ],
    [
      'a tag named in a sentence',
      '<think>I emit </think> last.\n</think>b',
      ['t:I emit </think> last.', 'r:b'],
    ],
    [
      'tags that are only talked about',
      'Use the <think> and </think> tags.',
      ['r:Use the <think> and </think> tags.'],
    ],
    ['a tag in a code fence', '<think>\n```\n</think>\n```\n</think>b', ['t:```\n</think>\n```', 'r:b']],
    ['a fence left open in the thinking', '<think>\n```\na\n</think>\n```\nb', ['t:```\na', 'r:```\nb']],
    [
      'other spellings',
      '<|begin_of_thought|>a<|end_of_thought|><|begin_of_solution|>b<|end_of_solution|>',
      ['t:a', 'r:b'],
    ],
  ];
  for (const [name, text, expected] of cases)
    it(`handle ${name}`, () => assert.deepEqual(channels(text), expected));
});

describe('a reply', () => {
  const parts = (text: string, afterReasoning: boolean) => {
    const { steps, answer } = splitReply(plainPassage(text), afterReasoning);
    return [steps.map((step) => step.text), answer?.text];
  };
  it('is only an answer when it has no reasoning of its own', () => {
    assert.deepEqual(parts('So there are 84 pears in the seven boxes.', true), [
      [],
      'So there are 84 pears in the seven boxes.',
    ]);
    assert.deepEqual(parts('\\boxed{84}', false), [[], '\\boxed{84}']);
  });
  it('is a step when it calculates', () =>
    assert.deepEqual(parts('7 * 12 = 84', true), [['7 * 12 = 84'], undefined]));
  it('gives up its closing line as the answer', () => {
    assert.deepEqual(parts('Add them.\n\n**Final answer:** 84', false), [
      ['Add them.'],
      '**Final answer:** 84',
    ]);
  });
  it('keeps an answer line that the reasoning goes on from', () => {
    assert.deepEqual(parts('Answer: 80\n\nNo, wait.\n\nAnswer: 84', false), [
      ['Answer: 80', 'No, wait.'],
      'Answer: 84',
    ]);
  });
});
