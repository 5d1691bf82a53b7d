import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parseFieldMap } from '../../server/src/formats/field-map';
import { exportRecords } from '../../server/src/workspace/export-records';
import {
  failuresIn,
  PROBLEM,
  readFile,
  readText,
  scratchFiles,
  STEPS,
  stepsOf,
  THINKING,
  traceOf,
  tracesIn,
  tracesOf,
} from './support';

const RECORD = { question: PROBLEM, response: THINKING };
const readings = (record: unknown, map?: string) =>
  readText(JSON.stringify(record), 'a.json', map ? { map: parseFieldMap(map) } : {});
const traces = (record: unknown, map?: string) => tracesIn(readings(record, map));
const failureOf = (record: unknown, map?: string) => failuresIn(readings(record, map))[0]?.message;

describe('references', () => {
  const cases: [object, string[]][] = [
    [{ gts: '84' }, ['84']],
    [{ gts: [['84', '84.0']] }, ['84', '84.0']],
    [{ choices: ['48', '84'], label: 1 }, ['1']],
    [{ golden_answers: ['84', 'seven dozen'] }, ['84', 'seven dozen']],
    [{ answer: '84', answer_aliases: ['seven dozen'] }, ['84', 'seven dozen']],
    [{ reward_model: { ground_truth: { target: ['84', '84.0'] } } }, ['84', '84.0']],
    [{ answers: { text: ['84'], answer_start: [3] } }, ['84']],
    [{ answer: { value: '84', aliases: ['seven dozen'] } }, ['84', 'seven dozen']],
  ];
  for (const [fields, expected] of cases)
    it(`are read from ${JSON.stringify(fields)}`, () =>
      assert.deepEqual(traceOf({ ...RECORD, ...fields }).references, expected));

  it("are LLaMA-Factory's labels, even where one looks like a verdict", () => {
    assert.deepEqual(traceOf({ prompt: PROBLEM, predict: THINKING, label: '1' }).references, ['1']);
  });
});

describe('a prompt that is a list of messages', () => {
  const turns = (user: string, model: string, key: string) =>
    [
      [user, 'What is 1 + 1?'],
      [model, 'Two.'],
      [user, PROBLEM],
    ].map(([role, text]) => ({ role, [key]: text }));
  const messages = turns('user', 'assistant', 'content');

  it('is the problem of the prediction beside it', () => {
    for (const prompt of [
      { messages },
      { messages: [...messages, { role: 'assistant', content: 'Gold: 12 * 7 = 84.' }] },
      { prompt: messages },
      { origin_prompt: turns('HUMAN', 'BOT', 'prompt') },
    ]) {
      const trace = traceOf({ ...prompt, prediction: THINKING });
      assert.deepEqual([trace.problem?.text, stepsOf(trace)], [PROBLEM, STEPS]);
    }
  });

  it("is read from lm-eval's arguments", () => {
    const given = { gen_args_0: { arg_0: [JSON.stringify(messages)] } };
    const trace = traceOf({
      doc_id: 0,
      doc: {},
      arguments: given,
      resps: [[THINKING]],
      target: "['84', '84.0']",
    });
    assert.deepEqual([trace.problem?.text, trace.references], [PROBLEM, ['84', '84.0']]);
    const listed = { gen_args_0: { arg_0: messages } };
    assert.equal(
      traceOf({ doc_id: 0, doc: {}, arguments: listed, resps: [[THINKING]] }).problem?.text,
      PROBLEM,
    );
  });
});

describe('options in fields of their own', () => {
  const forms = [
    { choices: ['48', '84'] },
    { options: ['A. 48', 'B. 84'] },
    { options: { A: '48', B: '84' } },
    { choices: { text: ['48', '84'], label: ['A', 'B'] } },
    {
      choices: [
        { label: 'A', text: '48' },
        { label: 'B', text: '84' },
      ],
    },
    { option_a: 48, option_b: 84 },
  ];
  it('join the problem once, mapped or not', () => {
    const asked = `${PROBLEM}\nA. 48\nB. 84`;
    for (const form of [...forms, { ...forms[0], question: asked }])
      for (const map of [undefined, 'problem=question'])
        assert.equal(traces({ ...RECORD, ...form }, map)[0].problem?.text, asked);
    const messages = [
      { role: 'user', content: PROBLEM },
      { role: 'assistant', content: THINKING },
    ];
    assert.equal(traceOf({ messages, ...forms[0] }).problem?.text, asked);
    assert.equal(traceOf({ ...RECORD, a: 7, b: 12 }).problem?.text, PROBLEM);
  });

  it('tell an index from an option that is the same number', () => {
    const referenceOf = (answer: unknown) => traces({ ...RECORD, choices: ['1', '4'], answer })[0].references;
    assert.deepEqual([referenceOf(1), referenceOf('1')], [['B'], ['1']]);
  });
});

describe('a solution', () => {
  const gold = { problem: PROBLEM, solution: 'Multiply: 12 * 7 = 84.' };

  it('is not taken for the response where another field could be', () => {
    for (const other of [{ llama: THINKING }, { run: { txt: 'The answer is 48.' } }])
      assert.match(
        failureOf({ ...gold, ...other }),
        /"solution" may be the reference.*--map response=(?:llama|run\.txt)/,
      );
    assert.match(failureOf({ question: PROBLEM, answer: gold.solution, gpt: THINKING }), /response=gpt/);
  });

  it('is not taken for the response because the other field has "test", "code" or "meta" in its name', () => {
    for (const name of ['decoded', 'latest', 'qwen_test_run', 'meta_llama'])
      assert.match(failureOf({ ...gold, [name]: THINKING }), /"solution" may be the reference/);
    for (const name of ['unit_tests', 'test_cases', 'starter_code', 'metadata'])
      assert.equal(traces({ ...gold, [name]: THINKING }).length, 1);
  });

  it('is the reference of a response that is nested or mapped', () => {
    for (const [trace] of [
      traces({ ...gold, result: { output: THINKING } }),
      traces({ ...gold, llama: THINKING }, 'response=llama'),
    ])
      assert.deepEqual([stepsOf(trace), trace.references], [STEPS, [gold.solution]]);
  });

  it('is the response beside what only describes it', () => {
    const about = {
      type: 'Counting and probability for beginners',
      hint: THINKING,
      text: `${PROBLEM} ${gold.solution}`,
    };
    assert.deepEqual(stepsOf(traceOf({ ...gold, ...about })), [gold.solution]);
  });
});

describe('a map', () => {
  const fields = {
    answer: '48',
    ok: 'FAIL',
    docs: [{ page_content: 'A box holds 12.' }, 'Pears are sold.'],
    rules: 'Be brief.',
  };
  const MAP = 'answer=answer,grade=ok,context=docs,system=rules';
  const messages = [
    { role: 'system', content: 'Old.' },
    { role: 'user', content: PROBLEM },
    { role: 'assistant', content: THINKING },
  ];

  it('names the answer, the grade, the context and the system prompt of any format', () => {
    for (const record of [RECORD, { messages }]) {
      const [{ events, metadata, references }] = traces({ ...record, ...fields }, MAP);
      assert.deepEqual(
        events.map(({ kind, text }) => `${kind}: ${text.text}`),
        [
          'system: Be brief.',
          'passage: A box holds 12.',
          'passage: Pears are sold.',
          `user: ${PROBLEM}`,
          `reply: ${THINKING}`,
          'answer: 48',
        ],
      );
      assert.deepEqual([metadata.grade, references], ['incorrect', []]);
    }
  });

  it('gives each response its own grade, and none for partial credit', () => {
    const record = { ...RECORD, response: [THINKING, THINKING, THINKING], ok: [1, 0.5, false] };
    assert.deepEqual(
      traces(record, 'grade=ok').map(({ metadata }) => metadata.grade),
      ['correct', null, 'incorrect'],
    );
  });

  it('says that a field is missing, or that a grade is on another scale', () => {
    assert.deepEqual(traces(RECORD, 'context=docs')[0].notes, ['There is no context at "docs".']);
    assert.match(failureOf({ ...RECORD, ok: 4 }, 'grade=ok'), /grade "4" at "ok" is not/);
  });
});

describe('several lists of records in one file', () => {
  const write = scratchFiles();
  const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, ...RECORD }));
  const idsOf = (file: unknown) => tracesOf(JSON.stringify(file, null, 1), 'a.json').map(({ id }) => id);

  it('are all read, however late, and other lists are not', () => {
    const shots = [{ question: 'What is 1 + 1?', answer: 'It is 1 + 1 = 2.' }];
    const long = { ...a, padding: 'x'.repeat(300_000) };
    const file = {
      few_shot: shots,
      train: [long],
      metrics: [{ id: 1, mean: 0.5 }],
      runs: { é: [b] },
      tags: ['x'],
      two_shot: [c],
    };
    assert.deepEqual(idsOf(file), ['a', 'b', 'c']);
  });

  it('are found where the first record lacks a field', () => {
    const lacking = { id: 'x', response: THINKING };
    assert.deepEqual(idsOf({ train: [lacking, a], test: [lacking, b] }), ['x', 'a', 'x', 'b']);
  });

  it('are not passed over where the response has an unknown name', async () => {
    const file = write('a.json', JSON.stringify({ train: [a], test: [{ q: PROBLEM, gen: THINKING }] }));
    const failures = (await readFile(file)).flatMap((each) => each.failures);
    assert.match(failures.map(({ message }) => message).join(), /--map response=gen/);
  });

  it('keep their records in an export', async () => {
    const file = write('a.json', JSON.stringify({ v: 1, m1: { train: [a], test: [b] }, m2: [c], end: 2 }));
    const exported = async (...indices: number[]) => {
      await exportRecords(file, new Set(indices), `${file}.out`);
      return JSON.parse(readFileSync(`${file}.out`, 'utf8'));
    };
    assert.deepEqual(await exported(0, 2), { v: 1, m1: { train: [a] }, m2: [c], end: 2 });
    assert.deepEqual(await exported(1), { v: 1, m1: { train: [], test: [b] }, m2: [], end: 2 });
  });
});
