import assert from 'node:assert/strict';
import { contextOf } from '../../server/src/core/trace/events';
import { fieldCandidates } from '../../server/src/formats/field-candidates';
import { parseFieldMap } from '../../server/src/formats/field-map';
import { splitText } from '../../server/src/formats/read';
import {
  fixture,
  gist,
  jsonl,
  PROBLEM,
  failuresIn,
  readFile,
  readText,
  STEPS,
  stepsOf,
  THINKING,
  traceOf,
  tracesIn,
  tracesOf,
} from './support';

const expected = { problem: PROBLEM, steps: STEPS, answer: undefined, references: ['84'] };

describe('home-made records', () => {
  it('pairs a list of problems with a list of responses', () => {
    const columns = {
      question: [PROBLEM, 'What is 2 + 2?'],
      response: [THINKING, '2 + 2 = 4'],
      answer: [84, 4],
    };
    assert.deepEqual(
      tracesOf(JSON.stringify(columns)).map(({ problem, references }) => [problem.text, references]),
      [
        [PROBLEM, ['84']],
        ['What is 2 + 2?', ['4']],
      ],
    );
  });

  it("reads a step's calculation with its explanation", () => {
    const steps = [{ explanation: 'Multiply.', output: '7 * 12 = 84', result: 'correct' }];
    for (const record of [{ steps }, { response: JSON.stringify({ steps }) }])
      assert.deepEqual(stepsOf(traceOf({ problem: PROBLEM, ...record })), ['Multiply.\n7 * 12 = 84']);
  });

  it('takes a response that is a number for the answer', () => {
    assert.equal(traceOf({ problem: PROBLEM, response: 84 }).answer.text, '84');
  });

  it('does not suggest the problem as the response', () => {
    const [{ message }] = failuresIn(readText(jsonl({ prompt: PROBLEM, chosen: '84' }), 'pairs.jsonl'));
    assert.match(message, /--map response=chosen/);
  });

  const records = [
    { problem: PROBLEM, response: THINKING, answer: '84' },
    { problem: PROBLEM, steps: STEPS, response: 'Ignored.\n\nAll of it.', answer: 84 },
    { Question: PROBLEM, 'Model Output': THINKING, 'Ground-Truth': 84, answer: '86' },
    { input: PROBLEM, output: THINKING, completion: THINKING, generation: '84', target: ['84'] },
    { question: PROBLEM, answer: THINKING, correct_answer: '84' },
    { question: PROBLEM, model_answer: THINKING, human_answer: '84' },
    { problem: PROBLEM, solution: THINKING, answer: '84' },
    {
      prompt: [{ role: 'user', content: PROBLEM }],
      completion: THINKING,
      reward_model: { ground_truth: '84' },
    },
    { messages: [{ role: 'user', content: PROBLEM }], response: THINKING, reference: '84' },
    { prompt: PROBLEM, outputs: [{ text: THINKING }], expected: '84' },
    { problem: PROBLEM, steps: STEPS.map((text, step) => ({ step, text })), gold: '84' },
    { user_question: PROBLEM, gpt4_response: THINKING, label: '84' },
    {
      question: PROBLEM,
      response: THINKING,
      target: 84,
      history: [
        { role: 'user', content: 'Hi' },
        { role: 'assistant', content: 'Hello' },
      ],
    },
    { question: PROBLEM, response: THINKING, target: 84, error: { message: 'Retried once.' } },
    { q7: { question: PROBLEM, response: THINKING, target: '84' } },
    { model: 'm', results: [{ question: PROBLEM, response: THINKING, target: '84' }] },
  ];
  for (const record of records)
    it(`guesses ${Object.keys(record).join(', ')}`, () => assert.deepEqual(gist(traceOf(record)), expected));

  it('finds thinking under a longer name, and inside an output', () => {
    for (const fields of [
      { model_reasoning: THINKING, model_answer: '84' },
      { completion: { reasoning: THINKING, content: '84' } },
    ]) {
      assert.deepEqual(gist(traceOf({ question: PROBLEM, ...fields, target: 84 })), {
        ...expected,
        answer: '84',
      });
    }
  });

  it('reads a list of steps in a cell, as JSON or as pandas writes it', () => {
    const stepsIn = (cell: string) =>
      stepsOf(traceOf(`question,steps\nWhy?,"${cell.replaceAll('"', '""')}"`, 'a.csv'));
    const steps = ["It's 1.", 'So\n\n\\frac{1}{2}\u00a0.'];
    assert.deepEqual(stepsIn(JSON.stringify(steps)), steps);
    assert.deepEqual(stepsIn(String.raw`["It's 1.", 'So\n\n\\frac{1}{2}\xa0.']`), steps);
  });

  it('keeps given steps exactly', () => {
    const steps = ['1. One.\n\n2. Two.\r\n', '', ' <think>', 'Answer: 4'];
    assert.deepEqual(stepsOf(traceOf({ problem: PROBLEM, steps })), steps);
  });

  it("takes `answer` beside only thinking for the model's own", () => {
    assert.deepEqual(gist(traceOf({ question: PROBLEM, reasoning: THINKING, answer: 84 })), {
      ...expected,
      answer: '84',
      references: [],
    });
  });

  it('names records by id, else by position, and numbers several traces in one', () => {
    const text = jsonl(
      { id: 7, response: THINKING },
      { response: THINKING },
      { id: 'x', responses: [THINKING, THINKING] },
    );
    assert.deepEqual(
      tracesOf(text).map(({ id }) => id),
      ['7', '1', 'x#0', 'x#1'],
    );
  });

  it('names the candidates where the response is ambiguous or unknown', () => {
    const paths = (record: object) =>
      failuresIn(readText(jsonl(record), ''))[0].candidates?.fields.map(({ path }) => path);
    assert.deepEqual(paths({ question: PROBLEM, response: STEPS[0], output: STEPS[1] }), [
      'response',
      'output',
    ]);
    assert.deepEqual(paths({ ask: PROBLEM, run: { said: THINKING } }), ['run.said', 'ask']);
  });

  it('follows a map', () => {
    const record = { ask: PROBLEM, key: 'k', runs: [{ cot: { text: [THINKING] } }], meta: { want: 84 } };
    for (const path of ['runs[0].cot.text', 'runs.0.cot.text[0]', 'runs[].cot.text', 'Runs.cot.text']) {
      const trace = traceOf(record, '', {
        map: parseFieldMap(`problem=ask,response=${path},reference=meta.want,id=key`),
      });
      assert.deepEqual([trace.id, gist(trace)], ['k', expected]);
    }
  });

  it('says what is wrong with a map', () => {
    const text = jsonl({ question: PROBLEM, response: THINKING });
    assert.match(
      failuresIn(readText(text, '', { map: { response: 'reply' } }))[0].message,
      /no field "reply".*response/,
    );
    assert.match(traceOf(text, '', { map: { reference: 'gold' } }).notes.join(), /no reference at "gold"/);
    assert.throws(() => parseFieldMap('reply=x'), /ROLE=PATH/);
  });

  it('offers the likeliest field of each role first', () => {
    const [record] = splitText(jsonl({ n: 3, question: PROBLEM, said: THINKING, target: 84 }), '');
    const first = Object.fromEntries(
      fieldCandidates(record).map(({ role, fields }) => [role, fields[0]?.path]),
    );
    assert.deepEqual(
      [first.problem, first.response, first.reference, first.id],
      ['question', 'said', 'target', 'n'],
    );
  });
});

describe('datasets', () => {
  const labelsOf = (record: object) => traceOf(record).labels;

  it('reads first-error and step labels', () => {
    const record = { problem: PROBLEM, steps: ['a', 'b', 'c'] };
    assert.deepEqual(labelsOf({ ...record, label: 1 }), {
      steps: ['correct', 'incorrect', null],
      firstError: 1,
    });
    assert.deepEqual(labelsOf({ ...record, label: -1 }), {
      steps: ['correct', 'correct', 'correct'],
      firstError: null,
    });
    assert.deepEqual(labelsOf({ ...record, first_error: 2, step_labels: [0, null, -1] }), {
      steps: ['neutral', null, 'incorrect'],
      firstError: 2,
    });
    assert.equal(labelsOf({ ...record, first_error: null }), null);
  });

  it('reads TRL completions as steps', () => {
    const trace = traceOf({ prompt: PROBLEM, completions: [THINKING, 'b'], labels: [true, false] });
    assert.deepEqual(
      [stepsOf(trace), trace.labels],
      [[THINKING, 'b'], { steps: ['correct', 'incorrect'], firstError: 1 }],
    );
  });

  it('reads both phases of PRM800K', () => {
    const step = (chosen_completion: number | null, ...pairs: [string, number][]) => ({
      chosen_completion,
      completions: pairs.map(([text, rating]) => ({ text, rating })),
    });
    const question = { problem: PROBLEM, ground_truth_answer: '84' };
    const first = traceOf({
      question,
      label: {
        steps: [step(1, ['x', -1], ['a', 0]), { ...step(null, ['y', -1]), human_completion: { text: 'b' } }],
      },
    });
    assert.deepEqual(
      [stepsOf(first), first.labels],
      [['a', 'b'], { steps: ['neutral', 'correct'], firstError: null }],
    );
    const written = { ...question, pre_generated_steps: ['a', 'b', 'c'] };
    const second = labelsOf({
      question: written,
      label: { steps: [step(0, ['a', 1]), step(null, ['z', 1], ['b', -1])] },
    });
    assert.deepEqual(second, { steps: ['correct', 'incorrect', null], firstError: 1 });
    assert.equal(labelsOf({ question: written, label: { steps: [step(0, ['a', 1])] } }), null);
  });

  it("reads Math-Shepherd's signs only where the marks stand", () => {
    const input = `${PROBLEM} Step 1: 9 - 2 = <<9-2=7>>7 ки\nStep 2: 7 + 12 = 19. The answer is: 19 ки`;
    const trace = traceOf({ input, label: input.replace('ки', '+').replace('ки', '-') });
    assert.deepEqual(gist(trace), {
      ...expected,
      steps: ['Step 1: 9 - 2 = <<9-2=7>>7', 'Step 2: 7 + 12 = 19. The answer is: 19'],
      references: [],
    });
    assert.deepEqual(trace.labels, { steps: ['correct', 'incorrect'], firstError: 1 });
  });

  it("reads OpenR1's parallel lists, and not its repeated messages", () => {
    const generations = [`<think>${THINKING}</think>84`, THINKING];
    const messages = [
      { role: 'user', content: PROBLEM },
      { role: 'assistant', content: generations[0] },
    ];
    const record = {
      uuid: 'u',
      problem: PROBLEM,
      solution: 'Multiply.',
      answer: '84',
      generations,
      messages,
    };
    const traces = tracesOf(
      jsonl({ ...record, correctness_math_verify: [true, false], is_reasoning_complete: [true, false] }),
    );
    assert.deepEqual(
      traces.map(({ id, references, metadata }) => [id, references, metadata.grade, metadata.cutOff]),
      [
        ['u#0', ['84'], 'correct', false],
        ['u#1', ['84'], 'incorrect', true],
      ],
    );
  });

  it('reads conversations in each of their wrappers', () => {
    const [user, assistant] = [
      { role: 'user', content: PROBLEM },
      { role: 'assistant', content: THINKING },
    ];
    const conversations = [
      { from: 'human', value: PROBLEM },
      { from: 'gpt', value: THINKING },
    ];
    for (const record of [
      { messages: [user, assistant] },
      { conversations },
      { prompt: [user], completion: [assistant] },
    ]) {
      assert.deepEqual(gist(traceOf({ ...record, answer: 84 })), expected);
    }
    assert.deepEqual(stepsOf(traceOf(JSON.stringify([user, assistant], null, 2))), STEPS);
    assert.equal(
      tracesOf(
        JSON.stringify([
          [user, assistant],
          [user, assistant],
        ]),
      ).length,
      2,
    );
  });

  it('makes a trace of an earlier turn only if it shows thinking', () => {
    const turn = (content: string, reply: string) => [
      { role: 'user', content },
      { role: 'assistant', content: reply },
    ];
    const traces = tracesOf(
      jsonl({
        answer: 84,
        messages: [...turn('a?', 'A'), ...turn('b?', '<think>Hm.</think>B'), ...turn(PROBLEM, THINKING)],
      }),
    );
    assert.deepEqual(
      traces.map(({ problem, references }) => [problem?.text, references]),
      [
        ['b?', []],
        [PROBLEM, ['84']],
      ],
    );
    assert.deepEqual(
      contextOf(traces[1]).map(({ text }) => text),
      ['a?', 'A', 'b?', 'B'],
    );
  });
});

describe('eval logs', () => {
  const pears = ['There are 7 boxes of 12 pears.', 'That makes 7 * 12 = 86 pears.'];

  for (const [name, epochs] of [
    ['inspect.json', 1],
    ['inspect-zstd.eval', 2],
  ] as const) {
    it(`reads ${name}`, async () => {
      const readings = await readFile(fixture(name));
      const byId = Object.fromEntries(tracesIn(readings).map((trace) => [trace.id, trace]));
      assert.deepEqual([Object.keys(byId).length, failuresIn(readings)], [3 * epochs, []]);
      assert.deepEqual(gist(byId.pears), {
        problem: PROBLEM,
        steps: pears,
        answer: '86',
        references: ['84'],
      });
      assert.deepEqual(
        [byId.pears.metadata.grade, byId.nails.metadata.grade, byId.days.metadata.cutOff],
        ['incorrect', 'correct', true],
      );
      assert.deepEqual(stepsOf(byId.nails), ['Half of 90 is 90 / 2 = 45.']);
      assert.match(byId.nails.notes.join(), /summary/);
    });
  }

  it("resolves Inspect's attachments", () => {
    const messages = [
      { role: 'user', content: PROBLEM },
      { role: 'assistant', content: 'attachment://h' },
    ];
    assert.deepEqual(
      gist(
        traceOf({ id: 1, epoch: 1, input: PROBLEM, target: '84', messages, attachments: { h: THINKING } }),
      ),
      expected,
    );
  });

  for (const name of ['promptfoo.json', 'promptfoo.jsonl', 'promptfoo.csv']) {
    it(`reads ${name}`, async () => {
      const readings = await readFile(fixture(name));
      const traces = tracesIn(readings).sort((a, b) => a.id.localeCompare(b.id));
      assert.deepEqual(
        traces.map(({ id }) => id),
        ['0.0', '0.1', '1.0', '1.1'],
      );
      const references = name.endsWith('csv') ? [] : ['84'];
      assert.deepEqual(gist(traces[1]), {
        problem: PROBLEM,
        steps: pears,
        answer: 'There are 86 pears.',
        references,
      });
      assert.deepEqual([traces[1].metadata.grade, traces[2].references], ['incorrect', []]);
      assert.match(failuresIn(readings)[0].message, /no output from the model/);
    });
  }

  it("reads an lm-eval sample once, without the prompt's few-shot examples", async () => {
    const traces = tracesIn(await readFile(fixture('lm-eval.jsonl')));
    assert.deepEqual(
      traces.map(({ problem, references }) => [problem?.text, references]),
      [
        [PROBLEM, ['84']],
        ['What is half of 90 nails?', ['45']],
      ],
    );
  });

  it('says that a likelihood task has no text', async () => {
    assert.match(failuresIn(await readFile(fixture('lm-eval-likelihood.jsonl')))[0].message, /likelihoods/);
  });
});
