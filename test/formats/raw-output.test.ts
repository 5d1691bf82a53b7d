import assert from 'node:assert/strict';
import { runChecks } from '../../server/src/analysis/examine';
import { gist, PROBLEM, STEPS, stepsOf, THINKING, traceOf } from './support';

const read = (response: string, question = PROBLEM, more = {}) => traceOf({ question, response, ...more });
const REPLY = 'There are 84 pears.';

describe("a model's own markers", () => {
  const MARKERS = {
    Gemma: ['<|channel>thought\n', '<channel|>', '<turn|>'],
    "Gemma, after its template's token": ['thought\n', '<channel|>', '<eos><pad><pad>'],
    MiniMax: ['<mm:think>', '</mm:think>', '[e~['],
    Cohere: ['<|START_THINKING|>', '<|END_THINKING|><|START_TEXT|>', '<|END_TEXT|><|END_OF_TURN_TOKEN|>'],
    Kimi: ['<|open|>think<|sep|>', '<|open|>response<|sep|>', '<|close|>response<|sep|><|end_of_msg|>'],
    K2: ['<ifm|think_fast>', '</ifm|think_fast>', ' </s>'],
    Seed: [
      '<seed:think>',
      '\n<seed:cot_budget_reflect>9 left.</seed:cot_budget_reflect></seed:think>',
      '<seed:eos>',
    ],
    ERNIE: ['<think>', '</think>\n<response>', '</response>\n'],
    GLM: ['<think>', '</think>', '<|user|>'],
    Apriel: ['Here are my reasoning steps:\n', '\n[BEGIN FINAL RESPONSE]\n', '\n[END FINAL RESPONSE]<|end|>'],
  };
  for (const [name, [open, close, end]] of Object.entries(MARKERS)) {
    it(`of ${name} are no part of a step, with or without the opening one`, () => {
      for (const opening of [open, '']) {
        const { steps, answer, metadata } = read(opening + THINKING + close + REPLY + end);
        assert.deepEqual(
          steps.map(({ channel, text }) => [channel, text]),
          STEPS.map((text) => ['thinking', text]),
        );
        assert.deepEqual([answer?.text, metadata.cutOff], [REPLY, false]);
      }
    });
  }

  it("take Granite's words only as a pair", () => {
    const paired = read(`Here is my thought process:\n${THINKING}\n\nHere is my response:\n${REPLY}`);
    assert.deepEqual([stepsOf(paired), paired.answer?.text], [STEPS, REPLY]);
    const plain = read(`Here is my thought process:\n\n${THINKING}`);
    assert.deepEqual([plain.steps[0].channel, plain.metadata.cutOff], ['reply', false]);
  });

  it('stay where they are text', () => {
    for (const text of [
      'The old price is struck out: <s>84</s>',
      'A turn ends with the <|im_end|> token, as usual.',
    ])
      assert.deepEqual(stepsOf(read(text)), [text]);
  });

  it('leave thinking that never closes cut off', () => {
    const trace = read(`<|channel>thought\n${THINKING}<eos>`);
    assert.deepEqual([stepsOf(trace), trace.metadata.cutOff], [STEPS, true]);
  });
});

describe('a model that runs on', () => {
  const answered = `${THINKING}\n\nAnswer: 84`;
  const next = 'A cart has 3 sacks of 20 nuts. How many nuts is that?';
  const ENDINGS = [
    `\n\nQ: ${next}\nA: The answer is 60.`,
    `\n\n**Problem 2:** ${next}`,
    `\n[Question]${next}\n#### 60`,
    `\n\n### Question\n${next}\n\n### Answer\n60`,
    `\n\nHuman: Write a poem.`,
    `\n\nQuestion: ${PROBLEM}\nAnswer: 48`,
    `\n\n问题：三袋各有20个，共有多少？\n答案：60`,
    `<|endoftext|>${next}`,
    `<|im_end|>\n<|im_start|>user\n${next}<|im_end|>\n<|im_start|>assistant\n<think>It is`,
  ];
  for (const ending of ENDINGS) {
    it(`ends before ${JSON.stringify(ending.slice(0, 24))}, and is not cut off`, () => {
      const trace = read(answered + ending, PROBLEM, { finish_reason: 'length' });
      assert.deepEqual(gist(trace), gist(read(answered)));
      assert.equal(trace.metadata.cutOff, false);
      assert.match(trace.notes.join(), /question of its own/);
    });
  }

  it('needs no stated answer where the question has new numbers, or after an echo of the problem', () => {
    assert.deepEqual(stepsOf(read(`${THINKING}\n\nQuestion: ${next}`)), STEPS);
    assert.equal(read(`Question: ${PROBLEM}\n\n${answered}\n\nQuestion: ${next}`).answer?.text, 'Answer: 84');
  });

  it('is seen within a line, and after a bare answer', () => {
    assert.equal(read(`${answered}. Q: ${next} A: 60.`).answer?.text, 'Answer: 84.');
    assert.equal(read(' Oslo\n\nQ: And of Peru?\nA: Lima', 'The capital of Norway?').answer?.text, 'Oslo');
  });

  const WHOLE = {
    'questions that it asks itself': [
      'Q: How many boxes?\nAnswer: 7\n\nQ: How many pears?\nAnswer: 84',
      PROBLEM,
    ],
    'a question about its own numbers': [`${THINKING}\n\nQuestion: Is 84 more than 12?\nIt is.`, PROBLEM],
    'a check': [`${answered}\n\nQuestion: Is that right?\nIt is.`, PROBLEM],
    'a question in its thinking': [`The answer is 48.\n\nQuestion: ${next}\n</think>\n84`, PROBLEM],
    'the second part of the problem': [
      `${answered}\n\nQuestion: How many figs are left?\nNine.`,
      `${PROBLEM} How many figs are left?`,
    ],
    'a numbered part': [
      `${answered}\n\nQuestion 2: The fruit that remains.\nNine.`,
      `1. ${PROBLEM}\n2. Count the figs.`,
    ],
  };
  for (const [name, [response, problem]] of Object.entries(WHOLE))
    it(`is not seen in ${name}`, () => assert.deepEqual(read(response, problem).notes, []));
});

describe('LaTeX whose backslashes were not doubled', () => {
  it("is kept in a model's JSON, whether or not they make an escape", () => {
    const steps = [
      String.raw`So \(\sqrt{4} \times 3 \neq \underline{5}\ne\rho\).`,
      String.raw`\boxed{\frac{1}{2}}`,
    ];
    const trace = read(`{"steps": ["${steps.join('", "')}", "a\\nb \\\\frac"], "answer": "\\theta"}`);
    assert.deepEqual([stepsOf(trace), trace.answer?.text], [[...steps, 'a\nb \\frac'], '\\theta']);
  });

  it('is not seen in indented code', () => {
    const code = 'if x:\n\ttimes = 2\n\text = 1\neq = 3';
    assert.equal(read('It is 2 * 3 = 6.', code).problem?.text, code);
  });
});

describe('the last claim of a trace that was cut off', () => {
  const errorsOf = (ending: string, reason: string) => {
    const trace = read(`The boxes hold 9 * 17 = 163 pens.\n\nIn all 163 + 250 = ${ending}`, PROBLEM, {
      finish_reason: reason,
    });
    return runChecks(trace)
      .evidence.findings.filter(({ severity }) => severity === 'error')
      .map(({ place }) => place);
  };

  it('proves nothing while its number could go on', () => {
    for (const ending of ['4', '400 +', '4.']) assert.deepEqual(errorsOf(ending, 'length'), [0]);
    assert.deepEqual(errorsOf('4', 'stop'), [0, 1]);
    assert.deepEqual(errorsOf('400 pens, and', 'length'), [0, 1]);
  });
});
