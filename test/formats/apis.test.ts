import assert from 'node:assert/strict';
import { contextOf } from '../../server/src/core/trace/events';
import { NOTES } from '../../server/src/formats/draft';
import {
  gist,
  jsonl,
  PROBLEM,
  failuresIn,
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

const expected = { problem: PROBLEM, steps: STEPS, answer: '84', references: [] };
const request = {
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: PROBLEM },
  ],
};
const chat = (message: object, finish_reason = 'stop') => ({
  choices: [{ finish_reason, message: { role: 'assistant', content: '84', ...message } }],
});
const responses = (reasoning: object) => ({
  object: 'response',
  output: [
    { type: 'reasoning', ...reasoning },
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: '84' }] },
  ],
});
const claude = (block: object) => ({
  type: 'message',
  role: 'assistant',
  content: [block, { type: 'text', text: '84' }],
});

describe('API responses', () => {
  const pairs = {
    reasoning_content: [request, chat({ reasoning_content: THINKING })],
    reasoning: [request, chat({ reasoning_content: '', reasoning: THINKING })],
    reasoning_details: [request, chat({ reasoning_details: [{ type: 'reasoning.text', text: THINKING }] })],
    'inline tags': [request, chat({ content: `<think>${THINKING}</think>84` })],
    'a field repeated in tags': [
      request,
      chat({ reasoning: THINKING, content: `<think>${THINKING}</think>84` }),
    ],
    Mistral: [
      request,
      chat({
        content: [
          { type: 'thinking', thinking: [{ type: 'text', text: THINKING }] },
          { type: 'text', text: '84' },
        ],
      }),
    ],
    'structured output': [request, chat({ content: JSON.stringify({ steps: STEPS, answer: 84 }, null, 2) })],
    Responses: [
      { instructions: 'Be brief.', input: PROBLEM },
      responses({ content: [{ type: 'reasoning_text', text: THINKING }] }),
    ],
    Anthropic: [
      { system: 'Be brief.', messages: request.messages.slice(1) },
      claude({ type: 'thinking', thinking: THINKING }),
    ],
    'Gemini, with a thought after the answer': [
      { system_instruction: { parts: [{ text: 'Be brief.' }] }, contents: [{ parts: [{ text: PROBLEM }] }] },
      {
        candidates: [
          {
            finish_reason: 'STOP',
            content: { role: 'model', parts: [{ text: '84' }, { text: THINKING, thought: true }] },
          },
        ],
      },
    ],
    'Ollama chat': [
      request,
      { model: 'm', done: true, message: { role: 'assistant', thinking: THINKING, content: '84' } },
    ],
    'Ollama generate': [
      { system: 'Be brief.', prompt: PROBLEM },
      { model: 'm', done: true, thinking: THINKING, response: '84' },
    ],
  };
  for (const [name, [request, response]] of Object.entries(pairs)) {
    it(`reads ${name}, paired and alone`, () => {
      for (const record of [
        { request, response },
        { ...request, result: response },
      ]) {
        const paired = traceOf(record);
        assert.deepEqual(gist(paired), expected);
        assert.deepEqual(contextOf(paired), [{ role: 'system', text: 'Be brief.', beforeStep: 0 }]);
      }
      const alone = traceOf(JSON.stringify(response, null, 2));
      assert.deepEqual(stepsOf(alone), STEPS);
      assert.ok(alone.notes.includes(NOTES.noProblem));
    });
  }

  const unread = [
    [NOTES.encrypted, responses({ summary: [], encrypted_content: 'x' })],
    [NOTES.encrypted, claude({ type: 'thinking', thinking: '', signature: 'x' })],
    [NOTES.redacted, claude({ type: 'redacted_thinking', data: 'x' })],
    [
      NOTES.summary,
      responses({ summary: [{ type: 'summary_text', text: THINKING }], encrypted_content: 'x' }),
    ],
    [
      NOTES.withheld,
      { ...chat({ content: THINKING }), usage: { completion_tokens_details: { reasoning_tokens: 64 } } },
    ],
    [NOTES.absent, chat({})],
  ] as const;
  for (const [note, response] of unread)
    it(`says: ${note}`, () => assert.deepEqual(traceOf({ request, response }).notes, [note]));

  it('makes a trace of every choice, each with its own finish reason', () => {
    const traces = tracesOf(
      jsonl({ id: 'c', choices: [...chat({}).choices, ...chat({}, 'length').choices] }),
    );
    assert.deepEqual(
      traces.map(({ id, metadata }) => [id, metadata.cutOff]),
      [
        ['c#0', false],
        ['c#1', true],
      ],
    );
  });

  it("takes the user's text for the problem, never a tool's result", () => {
    const messages = [
      { role: 'user', content: PROBLEM },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: STEPS[0] },
          { type: 'tool_use', name: 'calc', input: { x: '7*12' } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', content: '84' }] },
    ];
    const trace = traceOf({
      request: { messages },
      response: claude({ type: 'thinking', thinking: STEPS[1] }),
    });
    const steps = [STEPS[0], 'calc({"x": "7*12"})', STEPS[1], '84'];
    assert.deepEqual(gist(trace), { ...expected, steps, answer: undefined });
    assert.deepEqual(contextOf(trace), [{ role: 'tool', text: '84', beforeStep: 2 }]);
  });

  it('takes a JSON reply without reasoning for the answer', () => {
    const content = '{\n"pears": 84,\n"boxes": 7\n}';
    assert.deepEqual(gist(traceOf({ request, response: chat({ content }) })), {
      ...expected,
      steps: [],
      answer: content,
    });
  });
});

describe('streams', () => {
  const tokens = THINKING.split(/(\n| )/).filter(Boolean);
  const streams = {
    'Chat Completions': [
      ...tokens.map((reasoning) => ({ id: 'a', choices: [{ index: 0, delta: { reasoning } }] })),
      { id: 'a', choices: [{ index: 0, delta: { content: '84' }, finish_reason: 'stop' }] },
    ],
    Responses: [
      { type: 'response.created', response: { id: 'a', output: [] } },
      ...tokens.map((delta) => ({ type: 'response.reasoning_text.delta', output_index: 0, delta })),
      { type: 'response.output_text.delta', output_index: 1, delta: '84' },
      {
        type: 'response.completed',
        response: { ...responses({ content: [{ text: THINKING }] }), id: 'a', status: 'completed' },
      },
    ],
    Anthropic: [
      { type: 'message_start', message: { id: 'a', role: 'assistant', content: [] } },
      { type: 'ping' },
      ...tokens.map((thinking) => ({
        type: 'content_block_delta',
        index: 0,
        delta: { type: 'thinking_delta', thinking },
      })),
      { type: 'content_block_delta', index: 1, delta: { type: 'text_delta', text: '84' } },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
    ],
    Gemini: [
      ...tokens.map((text) => ({
        candidates: [{ content: { role: 'model', parts: [{ text, thought: true }] } }],
      })),
      { candidates: [{ content: { role: 'model', parts: [{ text: '84' }] }, finishReason: 'STOP' }] },
    ],
    Ollama: [
      ...tokens.map((thinking) => ({
        model: 'm',
        message: { role: 'assistant', content: '', thinking },
        done: false,
      })),
      { model: 'm', message: { role: 'assistant', content: '84' }, done: true },
    ],
  };
  for (const [name, chunks] of Object.entries(streams)) {
    const sse = `: keep-alive\r\n\r\n${chunks.map((chunk) => `event: e\r\ndata: ${JSON.stringify(chunk)}\r\n\r\n`).join('')}data: [DONE]\r\n`;

    it(`joins ${name} however it was saved`, () => {
      for (const text of [
        sse,
        jsonl(...chunks),
        JSON.stringify(chunks, null, 2),
        chunks.map((each) => JSON.stringify(each, null, 2)).join('\n'),
      ]) {
        assert.deepEqual(gist(traceOf(text)), { ...expected, problem: undefined });
        assert.equal(traceOf(text).metadata.cutOff, false);
      }
      for (const text of [
        jsonl(request, ...chunks),
        jsonl({ request, chunks }),
        jsonl({ request, response: sse }),
      ]) {
        assert.deepEqual(gist(traceOf(text)), expected);
      }
    });

    it(`knows that ${name} was cut off`, () => {
      const trace = traceOf(jsonl(...chunks).slice(0, -10));
      assert.deepEqual([stepsOf(trace), trace.metadata.cutOff], [STEPS, true]);
    });

    it(`parts two ${name} responses in one file`, () => {
      assert.deepEqual(tracesOf(jsonl(...chunks, ...chunks)).map(stepsOf), [STEPS, STEPS]);
    });
  }

  it('takes a lone Gemini response without a finish reason for a whole one', () => {
    const trace = traceOf({ candidates: [{ content: { parts: [{ text: THINKING }] } }] });
    assert.deepEqual([stepsOf(trace), trace.metadata.cutOff], [STEPS, false]);
  });

  it('keeps interleaved choices apart', () => {
    const chunk = (index: number, content: string) => ({ id: 'a', choices: [{ index, delta: { content } }] });
    const traces = tracesOf(jsonl(chunk(0, '8'), chunk(1, '9'), chunk(0, '4'), chunk(1, '6')));
    assert.deepEqual(
      traces.map(({ answer }) => answer?.text),
      ['84', '96'],
    );
  });
});

describe('batches', () => {
  const write = scratchFiles();
  const input = (question: string) =>
    jsonl(
      { custom_id: 'a', body: request },
      { custom_id: 'b', body: { messages: [{ role: 'user', content: question }] } },
    );
  const output = jsonl(
    {
      id: 'x',
      custom_id: 'b',
      response: { status_code: 200, body: chat({ reasoning: THINKING }) },
      error: null,
    },
    { id: 'y', custom_id: 'c', response: null, error: { message: 'Expired.' } },
    {
      custom_id: 'a',
      result: { type: 'succeeded', message: claude({ type: 'thinking', thinking: THINKING }) },
    },
  );
  const problemsById = async (file: string) =>
    tracesIn(await readFile(file)).map(({ id, problem }) => [id, problem?.text]);

  it('joins results to their requests by custom_id, and reports a failed one', async () => {
    write('requests.jsonl', input('Other?'));
    const file = write('batch_123.jsonl', output);
    assert.deepEqual(await problemsById(file), [
      ['b', 'Other?'],
      ['a', PROBLEM],
    ]);
    assert.deepEqual(failuresIn(await readFile(file)), [
      { line: 1, message: 'The request failed, so there is no response to check: Expired.' },
    ]);
  });

  it('picks among inputs that share ids by name, and never guesses', async () => {
    write('v1_input.jsonl', input('First?'));
    write('v2_input.jsonl', input('Second?'));
    assert.deepEqual((await problemsById(write('v2_output.jsonl', output)))[0], ['b', 'Second?']);
    assert.deepEqual((await problemsById(write('other.jsonl', output)))[0], ['b', undefined]);
  });

  it('joins no input whose name is that of another job', async () => {
    write('payroll_input.jsonl', input('Secret?'));
    assert.deepEqual((await problemsById(write('maths_output.jsonl', output)))[0], ['b', undefined]);
    assert.deepEqual((await problemsById(write('batch_67_output.jsonl', output)))[0], ['b', 'Secret?']);
  });

  it('says what an input file is', () =>
    assert.match(failuresIn(readText(input('?'), ''))[0].message, /request of a batch/));
});
