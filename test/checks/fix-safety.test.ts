import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { Engine } from '../../server/src/adapters/library/index';
import { editedReasoning, editsOf } from '../../server/src/core/trace/edits';
import { errorsIn, fixed } from '../support/proofs';
import { reasoningOf } from '../support/reasoning';

const figs = 'A crate holds 6 trays of 14 figs. 9 are removed. How many remain?';
const doubtsOf = (steps, problem, answer?) =>
  errorsIn(steps, problem, answer)[0].fix.doubts.map(({ message }) => message);

describe('a safe fix', () => {
  const cases: Record<string, [problem: string, wrong: string[], right: string[]]> = {
    'a sum of several terms': [
      'Three boxes hold 125, 340 and 218 pins, and 50 pins are lost. How many are left?',
      ['They hold 125 + 340 + 218 = 693 pins.', 'That leaves 693 - 50 = 643 pins.', '643'],
      ['They hold 125 + 340 + 218 = 683 pins.', 'That leaves 683 - 50 = 633 pins.', '633'],
    ],
    'a percentage': [
      'A coat costs $240 and is 15% off. What does it cost now?',
      ['The discount is 0.15 * 240 = $38.', 'It now costs $240 - $38 = $202.', '$202'],
      ['The discount is 0.15 * 240 = $36.', 'It now costs $240 - $36 = $204.', '$204'],
    ],
    'a constant that a word of the problem brings': [
      'Lu walks 45 minutes a day. How many hours is that in 4 weeks?',
      [
        'That is 4 * 7 = 28 days.',
        'She walks 28 * 45 = 1320 minutes.',
        'That is 1320 / 60 = 22 hours.',
        '22',
      ],
      [
        'That is 4 * 7 = 28 days.',
        'She walks 28 * 45 = 1260 minutes.',
        'That is 1260 / 60 = 21 hours.',
        '21',
      ],
    ],
    'a value that is said again without its noun': [
      figs,
      ['That makes 6 * 14 = 86 figs.', 'So the total is 86.', 'Now subtract 9 from 86: 86 - 9 = 77.', '77'],
      ['That makes 6 * 14 = 84 figs.', 'So the total is 84.', 'Now subtract 9 from 84: 84 - 9 = 75.', '75'],
    ],
    'a percentage that is worked out with its 100': [
      'A lamp is bought for $80 and sold for $116. What is the percent profit?',
      ['The profit is 116 - 80 = 32 dollars.', 'That is (32 / 80) * 100 = 40%.', '40%'],
      ['The profit is 116 - 80 = 36 dollars.', 'That is (36 / 80) * 100 = 45%.', '45%'],
    ],
    'a slip in a percentage': [
      'What share of 40 is 18?',
      ['18 / 40 * 100 = 42%.', '42%'],
      ['18 / 40 * 100 = 45%.', '45%'],
    ],
    'a fraction with words after it': [
      'Al eats 1/4 of a pie and Bo 1/3. How much is left?',
      ['They eat 1/4 + 1/3 = 5/12 of the pie.', 'That leaves 1 - 5/12 = 7/12.', '7/12'],
      ['They eat 1/4 + 1/3 = 7/12 of the pie.', 'That leaves 1 - 7/12 = 5/12.', '5/12'],
    ],
    'a slip that a recap repeats': [
      figs,
      ['6 * 14 = 86 figs.', '86 - 9 = 77.', 'To recap: 6 * 14 = 86, and 86 - 9 = 77.', '77'],
      ['6 * 14 = 84 figs.', '84 - 9 = 75.', 'To recap: 6 * 14 = 84, and 84 - 9 = 75.', '75'],
    ],
    'a value that is pointed back to under another noun': [
      'One day a club has 46 adults and 39 children, who pay $25 each. What is the total?',
      ['It has 46 + 39 = 84 members.', 'The 84 people pay 84 * 25 = $2100.', '$2100'],
      ['It has 46 + 39 = 85 members.', 'The 85 people pay 85 * 25 = $2125.', '$2125'],
    ],
    'a second slip on the way': [
      figs,
      ['6 * 14 = 86 figs.', '86 - 9 = 67 figs.', '67'],
      ['6 * 14 = 84 figs.', '84 - 9 = 75 figs.', '75'],
    ],
    'numbered steps in bold': [
      'Ann has 19 cards and loses 15. Each card is worth 25 points. How many points has she?',
      ['**1.** She keeps 19 - 15 = 3 cards.', '**2.** We count.', '**3.** That is 3 * 25 = 75 points.', '75'],
      [
        '**1.** She keeps 19 - 15 = 4 cards.',
        '**2.** We count.',
        '**3.** That is 4 * 25 = 100 points.',
        '100',
      ],
    ],
  };
  for (const [name, [problem, wrong, right]] of Object.entries(cases)) {
    it(`carries ${name}`, () => {
      assert.deepEqual(doubtsOf(wrong.slice(0, -1), problem, wrong.at(-1)), []);
      assert.deepEqual(fixed(wrong.slice(0, -1), problem, wrong.at(-1)), right);
    });
  }
});

describe('an unsafe fix', () => {
  const cases: Record<string, [problem: string, steps: string[], doubt: RegExp]> = {
    'a guess': ['Solve 3x + 5 = 20.', ['3x + 5 = 20', 'Subtracting 5, 3x = 25.'], /cannot tell/],
    'a miscopied operand': [figs, ['6 * 14 = 84', '85 - 9 = 75'], /result may be the slip/],
    'a rough quotient': ['Share 100 among 7.', ['Each gets 100 / 7 = 14.19.'], /rounding/],
    'another unit': [
      'Sales are 1.2 billion and costs 0.79 billion.',
      ['Profit = 1.2 - 0.79 = 41.'],
      /too far off/,
    ],
    'a term too many': [
      'Al has 10, 6 and 3 fish. Bo has 5 more.',
      ['They have 10 + 6 + 3 + 5 + 5 = 24.'],
      /different calculation/,
    ],
    'a term left out': [
      'She buys 23, 41 and 17 pens.',
      ['She has 23 + 41 = 81 pens.'],
      /different calculation/,
    ],
    'an operand from nowhere': [figs, ['There are 26 + 31 + 47 = 114 figs.'], /26 has no source/],
    'a count that would not be whole': [
      'A farm has 86 ewes and 57 lambs, in pens of 12. How many pens?',
      ['There are 86 + 57 = 132 sheep.', 'They need 132 / 12 = 11 pens.'],
      /where it has a whole number/,
    ],
    'a change of sign': ['It has 35 and 48, and spends 85.', ['35 + 48 = 93', '93 - 85 = 8'], /another sign/],
    'a fact with the same number': [
      'Kit has 15 legs for tables, sells 6, and sees a spider. How many legs is that?',
      ['She sees 15 - 6 = 8 legs.', 'A spider has 8 legs.'],
      /may be the wrong value or another 8/,
    ],
    'a constant that nothing introduces': [
      'Kit has 6 red and 3 blue tins, and 25 spiders. How many things and legs is that?',
      ['She has 6 + 3 = 8 tins.', 'The legs number 25 * 8 = 200.', 'That is 200 + 8 = 208.'],
      /another 8/,
    ],
    'a value that was announced first': [
      figs,
      ['There are 86 figs.', 'That is because 6 * 14 = 86.'],
      /also stands earlier/,
    ],
    'a value in words': ['Add 7 and 6.', ['7 + 6 = 12.', 'So there are twelve.'], /"twelve" in words/],
    'a remark on the value': [figs, ['6 * 14 = 86 figs.', 'So 86 figs are enough.'], /may no longer hold/],
    'a verdict that rests on the value': [
      'Do 6 trays of 14 figs feed 85 guests?',
      ['They hold 6 * 14 = 86 figs.', 'The answer is yes.'],
      /answer may rest/,
    ],
    'a result worked out silently': [
      figs,
      ['6 * 14 = 86 figs.', 'Then 77 remain.', '86 + 77 = 163.'],
      /77 without its working/,
    ],
    'a doubtful slip that may cancel it': [
      'A hall has 9 rows of 14 chairs, and 47 and 57 by walls that are 37 m long. How many are there?',
      [
        'The rows hold 9 * 14 = 136 chairs.',
        'The walls have 47 + 57 = 94 chairs.',
        'That is 136 + 94 = 230 chairs.',
      ],
      /may make up for this one/,
    ],
    'a range that counts both ends': [
      'She reads pages 45 through 72.',
      ['That is 72 - 45 = 28 pages.'],
      /both ends/,
    ],
    'the sides of a square': [
      'A rod has parts of 2 and 3 cm. A square has side 9 cm. What is its perimeter?',
      ['The rod is 2 + 3 = 4 cm.', 'The perimeter of the square is 4 * 9 = 36 cm.'],
      /another 4/,
    ],
    "another person's equal amount": [
      'Amy has 9 rows of 6 sweets, and Ben 8 rows of 7. Ben eats 5. How many has he?',
      ['Amy has 9 * 6 = 56 sweets.', 'Ben has 56 sweets.', 'That leaves 56 - 5 = 51.'],
      /another 56/,
    ],
    'a limit that the new value would pass': [
      'Shipping is free from $50. What do 6 books at $8 cost?',
      ['They cost 6 * 8 = $52.', 'So shipping is free.', 'The answer is $52.'],
      /would pass 50/,
    ],
    'hundreds of changes': [
      'Start with 25 times 41, and add 17 again and again.',
      [
        '25 * 41 = 1035.',
        ...Array.from({ length: 210 }, (_, at) => `${1035 + 17 * at} + 17 = ${1052 + 17 * at}.`),
      ],
      /over 400 numbers/,
    ],
    'a new finding': [
      'Multiply 6 by 14, and add up the digits.',
      ['6 * 14 = 86.', 'The sum of the digits of 86 is 14.'],
      /After the fix, a check objects/,
    ],
  };
  for (const [name, [problem, steps, doubt]] of Object.entries(cases))
    it(`is one with ${name}`, () => assert.match(doubtsOf(steps, problem).join('\n'), doubt));

  it('follows the value past a number that plainly means something else', () => {
    const problem = 'A bag has 19 beads and 15 are taken out. Add the rest to a square of side 9.';
    const steps = ['It keeps 19 - 15 = 2 beads.', 'The square has 9^2 = 81 cells.', 'That is 81 + 2 = 83.'];
    assert.deepEqual(fixed(steps, problem), [
      'It keeps 19 - 15 = 4 beads.',
      steps[1],
      'That is 81 + 4 = 85.',
    ]);
    assert.deepEqual(doubtsOf(steps, problem), [
      'Step 2 has a 2 that seems to mean something else, so it stays.',
      'Step 3 uses 2, which may be the wrong value or another 2.',
    ]);
  });

  it('is any that follows an unsafe one', () => {
    const steps = ['A crate holds 26 + 31 + 47 = 114 figs.', 'Then 6 * 14 = 86 figs.'];
    assert.match(errorsIn(steps, figs)[1].fix.doubts[0].message, /earlier slip/);
  });
});

describe('a fix that stops halfway', () => {
  const problem = 'A hall has 8 rows of 7 chairs. Another 54 chairs are in a store. How many are there?';
  const steps = [
    'The hall has 8 * 7 = 54 chairs.',
    'Together that is 54 + 54 = 108 chairs.',
    'We add.',
    'So 108.',
  ];
  const marksOf = (reasoning) => {
    const evidence = gatherEvidence(reasoning);
    return evidence.steps.map(
      ({ buildsOn }, step) => evidence.findings.find(({ place }) => place === step)?.rule ?? buildsOn,
    );
  };
  const taken = () => editedReasoning(reasoningOf(problem, steps), editsOf(errorsIn(steps, problem)[0].fix));

  it('leaves marked the steps that hold the old value, or a result from it', () => {
    assert.equal(taken().steps[0].text, 'The hall has 8 * 7 = 56 chairs. [steplint: recheck 54]');
    assert.deepEqual(marksOf(taken()), [null, 'stale-value', null, 1]);
  });

  it('lets the marks go once those steps are mended, or the note is deleted', () => {
    const [noted] = taken().steps.map(({ text }) => text);
    assert.deepEqual(marksOf(reasoningOf(figs, [noted, 'That is 56 - 9 = 47.'])), [null, null]);
    assert.deepEqual(marksOf(reasoningOf(problem, steps.with(0, noted.split(' [')[0]))), [
      null,
      null,
      null,
      null,
    ]);
  });

  it('never has its note taken for the answer', async () => {
    const text = JSON.stringify({ problem: figs, steps: ['That leaves 75 figs. [steplint: recheck 77]'] });
    const engine = new Engine();
    assert.equal((await engine.checkText(text)).traces[0].answer, '75');
    engine.dispose();
  });
});

describe('a slip planted in a word problem', () => {
  const engine = new Engine();
  after(() => engine.dispose());

  /** Each has a number equal to the wrong value, which owes nothing to the slip. `adds` goes into the total. */
  const DECOYS: Record<string, (n: number) => { told?: string; steps?: string[]; adds?: number }> = {
    none: () => ({}),
    given: (n) => ({ told: `Another ${n} jars stand in the cellar.`, adds: n }),
    'given and repeated': (n) => ({
      told: `The cellar has ${n} jars.`,
      steps: [`The cellar has ${n} jars.`],
      adds: n,
    }),
    'worked out': (n) => ({
      told: `A cart brings ${n + 17} jars, and 17 of those break.`,
      steps: [`The cart leaves ${n + 17} - 17 = ${n} jars.`],
      adds: n,
    }),
    exponent: (n) => ({ steps: [`The code on the lid is 2^${n}.`] }),
    'count of something else': (n) => ({ steps: [`The shop opened ${n} days ago.`] }),
    'recalled fact': (n) => ({ steps: [`A pallet takes ${n} jars.`] }),
    name: (n) => ({ steps: [`They are kept in room ${n}.`] }),
    percentage: (n) => ({ steps: [`The jars are ${n}% full.`] }),
    'step number': (n) => ({ steps: [`Step ${n}: we go on.`] }),
  };
  const PRODUCTS = [
    (a, b, c) => `The shelves hold ${a} * ${b} = ${c} jars.`,
    (a, b, c) => `The shelves hold $${a} \\times ${b} = ${c}$ jars.`,
    (a, b, c) => `Jars on the shelves = ${a} × ${b} = ${c}`,
  ];
  const story = fc.record({
    shelves: fc.integer({ min: 2, max: 24 }),
    each: fc.integer({ min: 3, max: 30 }),
    sold: fc.integer({ min: 1, max: 3 }),
    error: fc.constantFrom(-10, -2, -1, 1, 2, 4, 10, 20),
    decoy: fc.constantFrom(...Object.keys(DECOYS)),
    isDecoyFirst: fc.boolean(),
    isRestated: fc.boolean(),
    product: fc.constantFrom(...PRODUCTS),
  });

  function write({ shelves, each, sold, error, decoy, isDecoyFirst, isRestated, product }, hasSlip: boolean) {
    const { told = '', steps: decoys = [], adds = 0 } = DECOYS[decoy](shelves * each + error);
    const held = shelves * each + (hasSlip ? error : 0);
    const own = [
      product(shelves, each, held),
      ...(isRestated ? [`So the shop starts with ${held} jars.`] : []),
    ];
    const steps = [
      ...(isDecoyFirst ? [...decoys, ...own] : [...own, ...decoys]),
      ...(adds ? [`Together that is ${held} + ${adds} = ${held + adds} jars.`] : []),
      `That leaves ${held + adds} - ${sold} = ${held + adds - sold} jars.`,
      `The answer is ${held + adds - sold}.`,
    ];
    const problem = `A shop has ${shelves} shelves of ${each} jars. ${told} It sells ${sold}. How many are left?`;
    return JSON.stringify({ problem, steps });
  }

  it('is taken out again exactly, or left alone, whatever else equals the wrong value', async () => {
    const restored = { plain: 0, decoyed: 0, all: 0 };
    await fc.assert(
      fc.asyncProperty(story, async (plan) => {
        fc.pre(plan.shelves * plan.each + plan.error > plan.sold);
        const [original, slipped] = [write(plan, false), write(plan, true)];
        const { text } = await engine.fixText(slipped);
        assert.equal(text, text === slipped ? slipped : original);
        if (plan.decoy === 'none') restored.all++;
        if (text === original) restored[plan.decoy === 'none' ? 'plain' : 'decoyed']++;
      }),
      { seed: 14, numRuns: 1000 },
    );
    // Doing nothing would pass the property too.
    assert.ok(restored.plain > 0.8 * restored.all && restored.decoyed > 0, JSON.stringify(restored));
  });
});
