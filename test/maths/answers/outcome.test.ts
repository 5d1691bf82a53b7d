import assert from 'node:assert/strict';
import { finalAnswer } from '../../../server/src/core/maths/answers/final-answer';
import { judgeOutcome, type GradedAttempt } from '../../../server/src/core/maths/answers/outcome';

const tex = String.raw;

interface Sketch {
  problem?: string;
  thinking?: string[];
  reply?: string[];
  answer?: string;
  references?: string[];
  cutOff?: boolean;
  grade?: 'correct' | 'incorrect';
}

function attempt({
  problem,
  thinking = [],
  reply = [],
  answer,
  references = [],
  cutOff = false,
  grade,
}: Sketch): GradedAttempt {
  return {
    problem: problem === undefined ? null : { text: problem },
    steps: [
      ...thinking.map((text) => ({ text, channel: 'thinking' as const })),
      ...reply.map((text) => ({ text, channel: 'reply' as const })),
    ],
    answer: answer === undefined ? null : { text: answer },
    references,
    metadata: { cutOff, grade: grade ?? null },
  };
}

const outcomeOf = (sketch: Sketch) => judgeOutcome(attempt(sketch)).outcome;

describe('what only looks like the answer', () => {
  for (const [outcome, reference, ...reply] of [
    ['no-answer', '2', '1. Think.', '2. No idea.'],
    ['no-answer', '2', 'Step 1: think.', 'Step 2: give up.'],
    ['no-answer', '6', "I'm sorry, I need to know more about the 6 trays."],
    ['correct', '75', 'The answer is 75, not 77.'],
    ['correct', '75', 'Answer: First, 6 * 14 = 84 figs.', 'Then 84 - 9 = 75.'],
    ['correct', '75', "Answer: Let's think step by step. 6 * 14 = 84. 84 - 9 = 75."],
    ['correct', '75', 'To find the answer: multiply 6 by 14 to get 84.', 'Then 84 - 9 = 75.'],
  ])
    it(reply.join(' '), () => assert.equal(outcomeOf({ reply, references: [reference] }), outcome));

  it('reads the option out of "I choose B"', () => {
    const problem = 'Which is a mammal?\nA) Shark\nB) Whale';
    assert.equal(outcomeOf({ problem, answer: 'I choose **B**.', references: ['B'] }), 'correct');
  });
});

describe('the final answer', () => {
  const problem = 'A baker fills 8 trays with 3 kinds of bun. How many buns are there?';
  for (const [text, expected] of [
    [tex`So it is $\boxed{\frac{1}{2}}$.`, tex`\frac{1}{2}`],
    [tex`First \boxed{4}. Wait, the answer is 5.`, '5'],
    [tex`We get \boxed{4}. The answer is consistent with step 2.`, '4'],
    [tex`The roots are $\boxed{1}$ and $\boxed{9}$.`, '1, 9'],
    ['Final answer: **58**', '58'],
    ['**Answer:** She bakes 96 buns on 8 trays.', '96'],
    ['# Answer\n\n60', '60'],
    ['8 * 12 = 96\n#### 96', '96'],
    ['#### Step 2\nThat makes 96.', '96'],
    ['<answer> 96 </answer>', '96'],
    ['Action 3: Finish[Lyon]', 'Lyon'],
    ['{"reasoning": "8 * 12", "answer": 96}', '96'],
    ['The answer is:\n\\[\nx^2 + 1\n\\]', 'x^2 + 1'],
    ['The answer is 5 or 6.', '5 or 6'],
    ['So there are 96 buns on the 8 trays, of 3 kinds.', '96'],
    ['The total is 40 (plain) + 56 (iced) = 96.', '96'],
    ['The buns cost $1,250.50 in all.', '$1,250.50'],
    ['It falls to -4 degrees.', '-4'],
    ['That makes 96. I hope this helps!', '96'],
    ['所以答案是 96。', '96'],
  ]) {
    it(`is ${expected} in ${JSON.stringify(text)}`, () => {
      assert.equal(finalAnswer(attempt({ problem, reply: [text] }))?.text, expected);
    });
  }

  it('points at its text', () => {
    const answer = finalAnswer(attempt({ reply: ['6 * 14 = 84.', 'So the answer is **84**.'] }));
    assert.deepEqual([answer?.place, answer?.span], [1, { start: 19, end: 21 }]);
  });

  it('comes from the reply, not from a draft in the thinking', () => {
    const thinking = [tex`It should be \boxed{12}.`];
    assert.equal(finalAnswer(attempt({ thinking, answer: 'There are 13 figs.' }))?.text, '13');
    assert.equal(finalAnswer(attempt({ thinking, reply: ['I cannot tell.'] })), null);
    assert.equal(finalAnswer(attempt({ thinking }))?.text, '12');
  });
});

describe('the outcome', () => {
  it('compares with every accepted answer', () => {
    assert.deepEqual(judgeOutcome(attempt({ answer: '7', references: ['6', 'seven'] })).reference, 'seven');
    assert.equal(outcomeOf({ answer: '8', references: ['6', 'seven'] }), 'incorrect');
  });

  it('takes the result out of a worked solution', () => {
    for (const solution of ['6 * 14 = 84\n#### 84', tex`Six trays of 14 give $\boxed{84}$ figs.`]) {
      const { outcome, reference } = judgeOutcome(attempt({ answer: '84', references: [solution] }));
      assert.deepEqual([outcome, reference], ['correct', '84']);
    }
  });

  it('reads nothing from a trace that was cut off', () => {
    const verdict = judgeOutcome(
      attempt({ thinking: [tex`So far \boxed{540}.`], references: ['540'], cutOff: true }),
    );
    assert.deepEqual([verdict.outcome, verdict.answer], ['cut-off', null]);
  });

  it('tells no answer from a wrong one, and from no reference', () => {
    assert.equal(outcomeOf({ reply: ['I cannot work this out.'], references: ['84'] }), 'no-answer');
    assert.equal(outcomeOf({ answer: 'I cannot work this out.', references: ['84'] }), 'no-answer');
    assert.equal(outcomeOf({ answer: '84' }), 'unknown');
  });

  it('leaves free text that differs to the grade of the log', () => {
    const sketch = { answer: 'The French capital', references: ['Paris'] };
    assert.equal(outcomeOf(sketch), 'unknown');
    assert.equal(outcomeOf({ ...sketch, grade: 'correct' }), 'correct');
    assert.equal(outcomeOf({ ...sketch, grade: 'incorrect' }), 'incorrect');
  });

  it('lets a grade outweigh another value only where the sentence holds the reference too', () => {
    const graded = { references: ['84'], grade: 'correct' } as const;
    assert.equal(outcomeOf({ ...graded, reply: ['So there are 88 figs.'] }), 'incorrect');
    assert.equal(outcomeOf({ ...graded, reply: ['So of the 84 figs he sells 88.'] }), 'correct');
  });

  it('trusts a match over a grade from a stricter filter', () => {
    assert.equal(outcomeOf({ reply: ['So 84 figs.'], references: ['84'], grade: 'incorrect' }), 'correct');
  });

  it('finds short text at the end of a sentence, unless it is denied', () => {
    assert.equal(outcomeOf({ reply: ['The capital of France is Paris.'], references: ['Paris'] }), 'correct');
    assert.equal(outcomeOf({ reply: ['I doubt whether it is Paris.'], references: ['Paris'] }), 'unknown');
  });

  it('reads options and yes or no', () => {
    const problem = 'Which is a metal? (A) Neon (B) Zinc (C) Argon';
    assert.equal(outcomeOf({ problem, reply: ['So option B fits.'], references: ['Zinc'] }), 'correct');
    assert.equal(outcomeOf({ problem, reply: ['The metal is zinc.'], references: ['B'] }), 'correct');
    assert.equal(outcomeOf({ problem, reply: ['ANSWER: A'], references: ['B'] }), 'incorrect');
    assert.equal(
      outcomeOf({ problem: 'Is 91 prime?', answer: 'No, it is 7 * 13.', references: ['no'] }),
      'correct',
    );
    assert.equal(
      outcomeOf({ problem: 'Is 91 prime?', reply: ['Yes. It has no factor below 5.'], references: ['no'] }),
      'incorrect',
    );
  });
});
