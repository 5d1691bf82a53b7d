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

describe('grading a reply', () => {
  const choice = 'Which are metals?\nA. Neon\nB. Zinc\nC. Argon\nD. Tin';
  const program = 'def f(s): return s.upper()\nassert f("ab") == ??';
  const cases: [outcome: string, problem: string, reference: string, ...reply: string[]][] = [
    ['correct', choice, 'B', '锌是金属。 <eoe>', '【答案】: B <eoa>'],
    ['correct', choice, 'B', '所以，正确答案是B选项。'],
    ['correct', choice, 'BD', '【答案】 B、D'],
    ['correct', choice, 'B', 'Цинк блестит.', '**Ответ:** B'],
    ['correct', choice, 'B', 'Por eso la respuesta correcta es B.'],
    ['correct', choice, 'B', '따라서 정답은 B.'],
    ['correct', choice, 'B', 'Pilihan terbaik:', 'B. Zinc', 'Neon adalah gas nomor 10.'],
    ['correct', choice, 'B', 'I will go with B, since a gas is no metal.'],
    ['correct', choice, 'B', 'So option B fits.', 'Option A is not a metal.'],
    ['correct', choice, 'B, D', 'The answers are (D) and (B).'],
    ['correct', choice, 'B', 'A. Neon', 'That is a gas.', 'So option B fits.'],
    [
      'correct',
      'What do the pens and the ink cost?',
      '9',
      'The pens cost **$6**.',
      'So with the ink it is $9.',
    ],
    ['unknown', 'How long?', '3', 'Answer: \\boxed{1 constructor 2 min}'],
    ['correct', 'How much?', '3.50', 'So it costs 3 dollars and 50 cents.'],
    ['correct', 'How many?', '2.5', 'So each gets two and a half pies.'],
    ['correct', 'How many?', '2.5', 'So each gets 2½ pies.'],
    ['correct', 'How heavy?', '2500 g', 'So it weighs 2 kg 500 g.'],
    ['correct', 'How long?', '17 days', 'It lasts 2 weeks and 3 days.'],
    ['correct', 'Solve.', '(2, 7)', 'x is \\boxed{2}.', 'y is \\boxed{7}.'],
    ['correct', 'Solve.', '(-2,3]', 'Hence -2 < x <= 3.'],
    [
      'correct',
      'Solve.',
      '(-\\infty,-1]\\cup[1,\\infty)',
      'So the solution is $x \\leqslant -1$ or $x \\geqslant 1$.',
    ],
    ['correct', 'Solve.', 'x \\le 2 \\text{ or } x>3', 'So the set is (-inf, 2] U (3, inf).'],
    [
      'correct',
      'Invert.',
      '[[1,0],[-2,1]]',
      'The inverse is',
      '\\[\n\\begin{bmatrix} 1 & 0 \\\\ -2 & 1 \\end{bmatrix}\n\\]',
    ],
    ['correct', 'JSON.', '[{"a":1},{"a":2}]', 'Counting.', '```json\n[\n {"a": 1},\n {"a": 2}\n]\n```'],
    ['correct', 'List.', '["a","b","c"]', "Sorting gives ['a', 'b', 'c']."],
    ['correct', 'Set.', '\\{5,2,1\\}', 'So the set is {1, 2, 5}.'],
    ['correct', '¿Cuántos litros?', '2500', 'Se suman.', 'En total hay 2.500 litros.'],
    ['correct', 'Сколько литров?', '3.75', 'Итого 3,75 литра.'],
    ['correct', 'Wie viel?', '12500', "Das sind 12'500 Franken."],
    ['correct', 'How fast?', '10 m/s', 'So it goes 36 km/h.'],
    ['correct', choice, 'BD', 'Both B and D are correct.'],
    ['correct', choice, 'B,D', 'Answer: B. Zinc, D. Tin'],
    ['correct', choice, 'B', 'My pick is B, not A.'],
    ['correct', choice, 'B', 'The answer must be B rather than C.'],
    ['correct', choice, 'B', '金属です。', '答え：B'],
    ['correct', choice, 'B', 'Çinko.', 'Cevap: B'],
    ['correct', choice, 'B', 'زنك.', 'الإجابة: B'],
    ['correct', choice, 'B', 'x.', 'คำตอบ: B'],
    ['correct', choice, 'B', 'Kẽm.', 'Đáp án: B'],
    ['correct', choice, 'B', 'Zink.', 'Die richtige Antwort ist **B**.'],
    ['correct', 'Loss?', '-1200', 'Answer: ($1,200)'],
    ['incorrect', choice, 'BD', 'Answer: B'],
    ['correct', choice, '1', 'Answer: B'],
    ['incorrect', choice, '1', 'Answer: Neon'],
    ['correct', 'Give (a) the sum and (b) the gap.', '1', 'Answer: 1'],
    ['correct', 'কত?', '18', 'উত্তর: ১৮'],
    ['correct', 'Wie viel?', '2450.5', 'Das sind also 2.450,50 Euro.'],
    ['correct', 'Combien ?', '12500', 'Il reste donc 12\u202f500 litres.'],
    ['correct', program, "'AB'", '[ANSWER]', 'assert f("ab") == "AB"', '[/ANSWER]'],
    ['incorrect', program, "'AB'", '[ANSWER] "Ab" [/ANSWER]'],
    ['correct', program, "''", '[ANSWER]""[/ANSWER]'],
    ['correct', program, '[[1], [2, 3]]', '[ANSWER]\n```python\n[[1],[2,3]]\n```\n[/ANSWER]'],
    ['correct', 'How many?', '9', '<|begin_of_box|>9<|end_of_box|> of the 12.'],
    ['correct', 'How much?', '35000000', tex`It is $\boxed{35}$ million dollars.`],
    ['correct', 'How long?', '75 minutes', 'So it takes 1 hour and 15 minutes.'],
    ['incorrect', 'How heavy?', '8 g', 'So it weighs 8kg.'],
    ['correct', 'Solve it.', tex`(-\infty, -1) \cup [2, \infty)`, 'So x < -1 or x >= 2.'],
    ['correct', 'Count them.', '{"b": 2, "a": 1}', 'I count 3.', '```json\n{"a": 1, "b": 2}\n```'],
    ['correct', 'Give both.', '12, 14', tex`The area is \boxed{12}.`, tex`The perimeter is \boxed{14}.`],
    ['incorrect', 'Give both.', '12, 14', tex`It is \boxed{12}.`, tex`Wait, it is \boxed{14}.`],
    ['incorrect', 'Find all roots.', '2, 7', tex`One is \boxed{1}, one \boxed{2}.`, tex`Last, \boxed{7}.`],
    ['unknown', 'Give (a) the area and (b) the side.', '9', tex`(a) \boxed{9}`, tex`(b) \boxed{3}`],
    [
      'correct',
      'What is the capital of Peru?',
      'Lima',
      'The capital of Peru is **Lima**.',
      'It dates from 1535.',
    ],
    [
      'correct',
      'What is the capital of Peru?',
      'Lima',
      'Lima is the capital of Peru.',
      'It dates from 1535.',
    ],
    ['unknown', 'What is the capital of Peru?', 'Lima', 'Cusco is the capital of Peru.', 'Lima is larger.'],
    ['correct', 'Sum them.', '15', '## Final answer', 'They are 2, 4 and 9.', 'The sum is 2 + 4 + 9 = 15.'],
    ['unknown', 'How many?', '84', 'So of the 84 figs he sells 88.'],
    ['incorrect', 'He has 84 figs. How many are sold?', '84', 'So of the 84 figs he sells 88.'],
    ['unknown', 'How many?', '75', 'That makes 84 figs.', 'Now we take away the'],
  ];
  for (const [outcome, problem, reference, ...reply] of cases) {
    it(`finds ${JSON.stringify(reply.join(' '))} ${outcome} against ${reference}`, () =>
      assert.equal(outcomeOf({ problem, reply, references: [reference] }), outcome));
  }

  it('takes a list of references for one answer where the answer is that list', () => {
    assert.equal(outcomeOf({ answer: '[3, 1, 2]', references: ['3', '1', '2'] }), 'correct');
    assert.equal(outcomeOf({ answer: '[3, 1]', references: ['3', '1', '2'] }), 'incorrect');
  });

  it("reports the log's grade only where it contradicts the outcome", () => {
    const disputed = (answer: string, grade: 'correct' | 'incorrect') =>
      judgeOutcome(attempt({ answer, references: ['84'], grade })).disputedGrade;
    assert.deepEqual(
      [
        disputed('84', 'incorrect'),
        disputed('85', 'correct'),
        disputed('84', 'correct'),
        disputed('85', 'incorrect'),
      ],
      ['incorrect', 'correct', undefined, undefined],
    );
  });
});
