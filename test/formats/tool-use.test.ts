import assert from 'node:assert/strict';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { argumentsOf, callsOf, kindOf } from '../../server/src/core/trace/calls';
import type { Trace } from '../../server/src/core/trace/trace';
import { describeWithShared, sharedPath } from '../support/shared';
import { jsonl, readFile, stepsOf, traceOf, tracesIn, tracesOf } from './support';

const TASK = 'Refund order A7.';
const ORDER = { order: 'A7' };
const [PLAN, FAILURE, SORRY] = ['I look the order up.', 'No such order.', 'I could not refund it.'];
const SCHEMA = { type: 'object', properties: { order: { type: 'string' } } };

const asked = { role: 'user', content: TASK };
const said = (content: string) => ({ role: 'assistant', content });
const chatCall = {
  id: 'a',
  type: 'function',
  function: { name: 'refund', arguments: JSON.stringify(ORDER) },
};
const calling = { role: 'assistant', content: null, tool_calls: [chatCall] };
const answered = { role: 'tool', tool_call_id: 'a', content: FAILURE };

const callsIn = (trace: Trace) =>
  callsOf(trace).map(({ call }) => [call.name, argumentsOf(call), call.result?.text.text]);
const outline = ({ steps }: Trace) => steps.map((step) => `${kindOf(step)}: ${step.text}`);

describe('tool use', () => {
  /** The same run in each format, and what the format can say of it. */
  const runs: Record<string, { log: unknown; saysFailed?: true; declares?: true }> = {
    'OpenAI chat': {
      declares: true,
      log: {
        tools: [{ type: 'function', function: { name: 'refund', parameters: SCHEMA } }],
        messages: [asked, { ...calling, reasoning_content: PLAN }, answered, said(SORRY)],
      },
    },
    'OpenAI Responses': {
      declares: true,
      log: {
        request: {
          tools: [{ type: 'function', name: 'refund', parameters: SCHEMA }],
          input: [
            asked,
            { type: 'reasoning', summary: [{ type: 'summary_text', text: PLAN }] },
            { type: 'function_call', id: 'item', call_id: 'a', ...chatCall.function },
            { type: 'function_call_output', call_id: 'a', output: FAILURE },
          ],
        },
        response: { object: 'response', status: 'completed', output: [{ type: 'message', ...said(SORRY) }] },
      },
    },
    Anthropic: {
      declares: true,
      saysFailed: true,
      log: {
        tools: [{ name: 'refund', input_schema: SCHEMA }],
        messages: [
          asked,
          {
            role: 'assistant',
            content: [
              { type: 'thinking', thinking: PLAN },
              { type: 'tool_use', id: 'a', name: 'refund', input: ORDER },
            ],
          },
          {
            role: 'user',
            content: [{ type: 'tool_result', tool_use_id: 'a', content: FAILURE, is_error: true }],
          },
          said(SORRY),
        ],
      },
    },
    Gemini: {
      declares: true,
      log: {
        tools: [
          {
            functionDeclarations: [
              { name: 'refund', parameters: { type: 'OBJECT', properties: { order: { type: 'STRING' } } } },
            ],
          },
        ],
        contents: [
          { role: 'user', parts: [{ text: TASK }] },
          {
            role: 'model',
            parts: [{ text: PLAN, thought: true }, { functionCall: { name: 'refund', args: ORDER } }],
          },
          { role: 'user', parts: [{ functionResponse: { name: 'refund', response: FAILURE } }] },
          { role: 'model', parts: [{ text: SORRY }] },
        ],
      },
    },
    Bedrock: {
      declares: true,
      saysFailed: true,
      log: {
        toolConfig: { tools: [{ toolSpec: { name: 'refund', inputSchema: { json: SCHEMA } } }] },
        messages: [
          { role: 'user', content: [{ text: TASK }] },
          {
            role: 'assistant',
            content: [
              { reasoningContent: { reasoningText: { text: PLAN } } },
              { toolUse: { toolUseId: 'a', name: 'refund', input: ORDER } },
            ],
          },
          {
            role: 'user',
            content: [{ toolResult: { toolUseId: 'a', content: [{ text: FAILURE }], status: 'error' } }],
          },
          { role: 'assistant', content: [{ text: SORRY }] },
        ],
      },
    },
    Inspect: {
      declares: true,
      saysFailed: true,
      log: {
        id: 1,
        epoch: 1,
        input: TASK,
        target: '',
        output: {},
        events: [{ event: 'model', tools: [{ name: 'refund', parameters: SCHEMA }] }],
        messages: [
          asked,
          {
            role: 'assistant',
            content: [{ type: 'reasoning', reasoning: PLAN }],
            tool_calls: [{ id: 'a', function: 'refund', arguments: ORDER, type: 'function' }],
          },
          { ...answered, content: '', function: 'refund', error: { type: 'unknown', message: FAILURE } },
          said(SORRY),
        ],
      },
    },
    "LangChain's messages": {
      saysFailed: true,
      log: [
        { type: 'human', content: TASK },
        {
          type: 'ai',
          content: '',
          tool_calls: [{ id: 'a', name: 'refund', args: ORDER }],
          additional_kwargs: { reasoning_content: PLAN, tool_calls: [chatCall] },
        },
        { type: 'tool', tool_call_id: 'a', content: FAILURE, status: 'error' },
        { type: 'ai', content: SORRY },
      ],
    },
    "LangChain's executor": {
      log: {
        input: TASK,
        output: SORRY,
        intermediateSteps: [
          {
            action: { tool: 'refund', toolInput: ORDER, log: `Thought: ${PLAN}\nAction: refund` },
            observation: FAILURE,
          },
        ],
      },
    },
    Harmony: {
      log:
        `<|start|>user<|message|>${TASK}<|end|><|start|>assistant<|channel|>analysis<|message|>${PLAN}<|end|>` +
        '<|start|>assistant<|channel|>commentary to=functions.refund<|message|>{"order":"A7"}<|call|>' +
        `<|start|>functions.refund to=assistant<|message|>${FAILURE}<|end|>` +
        `<|start|>assistant<|channel|>final<|message|>${SORRY}<|return|>`,
    },
    'ReAct as a chat': {
      log: [
        asked,
        said(`Thought: ${PLAN}\nAction: refund\nAction Input: {"order": "A7"}`),
        { role: 'user', content: `Observation: ${FAILURE}` },
        said(SORRY),
      ],
    },
    'a chat template': {
      log: [
        asked,
        said(
          `<think>${PLAN}</think>\n<tool_call>\n{"name": "refund", "arguments": {"order": "A7"}}\n</tool_call>`,
        ),
        { role: 'user', content: `<tool_response>\n${FAILURE}\n</tool_response>` },
        said(SORRY),
      ],
    },
  };

  for (const [format, { log, saysFailed = false, declares }] of Object.entries(runs)) {
    it(`in ${format} is a step with its result`, () => {
      const trace = traceOf(log);
      assert.deepEqual(
        [trace.problem?.text, outline(trace), callsIn(trace), trace.steps[1].call?.result?.failed],
        [
          TASK,
          [`thinking: ${PLAN}`, 'tool-call: refund({"order": "A7"})', `reply: ${SORRY}`],
          [['refund', ORDER, FAILURE]],
          saysFailed,
        ],
      );
      assert.deepEqual(
        trace.tools?.map(({ name, schema }) => [name, schema]),
        declares && [['refund', SCHEMA]],
      );
    });
  }

  it("in promptfoo's output is a step, however the provider's call was saved", () => {
    const block = { type: 'tool_use', id: 'a', name: 'refund', input: ORDER };
    const outputs = [
      [chatCall],
      calling,
      [{ functionCall: { name: 'refund', args: ORDER } }],
      `${PLAN}\n\n${JSON.stringify(block)}`,
      JSON.stringify({ type: 'function_call', call_id: 'a', ...chatCall.function }),
    ];
    for (const output of outputs) {
      const trace = traceOf({
        prompt: { raw: TASK },
        provider: { id: 'p' },
        success: true,
        response: { output },
      });
      assert.deepEqual(callsIn(trace), [['refund', ORDER, undefined]]);
      assert.ok(!stepsOf(trace).join().includes('"type"'));
    }
  });

  it('is read from the text where a server left it there', () => {
    const forms = [
      '[TOOL_CALLS][{"name": "refund", "arguments": {"order": "A7"}}]',
      '[TOOL_CALLS]refund[ARGS]{"order": "A7"}',
      '<|python_tag|>{"name": "refund", "parameters": {"order": "A7"}}<|eom_id|>',
      '<tool_call>\n<function=refund>\n<parameter=order>\nA7\n</parameter>\n</function>\n</tool_call>',
      '<tool_call>refund\n<arg_key>order</arg_key>\n<arg_value>A7</arg_value>\n</tool_call>',
      '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>refund<｜tool▁sep｜>{"order": "A7"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
    ];
    for (const form of forms) {
      const trace = traceOf({ question: TASK, response: `${PLAN}\n\n${form}`, reference: '7' });
      assert.deepEqual(
        [outline(trace), judgeOutcome(trace).answer],
        [[`reply: ${PLAN}`, 'tool-call: refund({"order": "A7"})'], null],
        form,
      );
    }
  });

  it('is not read from a tag that is quoted, in code, or drafted in the thinking', () => {
    const call = '<tool_call>{"name": "refund"}</tool_call>';
    for (const response of [
      `I need no \`${call}\` here.`,
      `Write:\n\`\`\`\n${call}\n\`\`\``,
      `<think>${call}</think>No.`,
    ])
      assert.deepEqual(callsIn(traceOf({ question: TASK, response })), []);
  });

  it("lets no tag or fence in a tool's output change what the model wrote", () => {
    const call = '<tool_call>{"name": "refund", "arguments": {"order": "A7"}}</tool_call>';
    const output = '</think>\n```\n<think>\nSo 2 + 2 = 5.';
    const used = `${call}\n<tool_response>\n${output}\n</tool_response>`;
    const trace = traceOf({
      question: TASK,
      response: `<think>${PLAN}\n${used}\nAgain.\n${used}\nNo luck.</think>${SORRY}`,
    });
    assert.deepEqual(
      outline(trace).filter((step) => !step.startsWith('tool-call')),
      [`thinking: ${PLAN}`, 'thinking: Again.', 'thinking: No luck.', `reply: ${SORRY}`],
    );
    assert.deepEqual(
      [callsIn(trace), trace.metadata.cutOff],
      [Array(2).fill(['refund', ORDER, output]), false],
    );
  });

  it('gives an argument that was written as an element the type that its tool declares', () => {
    const content =
      '<function=refund>\n<parameter=order>\n1200\n</parameter>\n<parameter=sum>\n5\n</parameter>\n</function>';
    const trace = traceOf({
      tools: [{ name: 'refund', parameters: SCHEMA }],
      messages: [asked, said(content)],
    });
    assert.deepEqual(callsIn(trace)[0][1], { order: '1200', sum: 5 });
  });

  it('ties a result that comes before its call, or twice, to that call', () => {
    for (const middle of [
      [answered, calling],
      [calling, answered, answered],
    ]) {
      const trace = traceOf([asked, ...middle, said(SORRY)]);
      assert.deepEqual(
        trace.events.map(({ kind }) => kind),
        ['user', 'tool-call', 'tool-result', 'reply'],
      );
      assert.deepEqual(callsIn(trace), [['refund', ORDER, FAILURE]]);
    }
  });

  it('joins calls that stream in turns', () => {
    const chunk = (index: number, call: object) => ({
      choices: [{ delta: { tool_calls: [{ index, function: call }] } }],
    });
    const stream = jsonl(
      chunk(0, { name: 'add', arguments: '{"x"' }),
      chunk(1, { name: 'halve', arguments: '{"y"' }),
      chunk(0, { arguments: ': 2}' }),
      chunk(1, { arguments: ': 3}' }),
    );
    assert.deepEqual(stepsOf(traceOf(stream)), ['add({"x": 2})', 'halve({"y": 3})']);
  });
});

describe('a run', () => {
  const turns = [
    asked,
    said('Which card?'),
    { role: 'user', content: 'The blue one.' },
    calling,
    answered,
    said(SORRY),
  ];

  it('is one trace across its turns, while a chat without tools has one for its last turn', () => {
    assert.deepEqual(stepsOf(traceOf(turns)), ['Which card?', 'refund({"order": "A7"})', SORRY]);
    const chat = turns.filter((message) => message !== calling && message !== answered);
    assert.equal(traceOf(chat).problem?.text, 'The blue one.');
    assert.deepEqual(stepsOf(traceOf({ task_id: 4, reward: 0, messages: chat })), ['Which card?', SORRY]);
  });

  it('has the facts that its record gives', () => {
    const { metadata, expectedCalls, ending } = traceOf({
      task_id: 4,
      trial: 2,
      reward: 0,
      usage: { prompt_tokens: 30, completion_tokens: 12 },
      termination_reason: 'max_steps',
      expected_tool_calls: [{ name: 'refund', arguments: { order: 'B2' } }],
      messages: turns,
    });
    assert.deepEqual(
      [metadata.taskId, metadata.trial, metadata.reward, metadata.tokens, ending, expectedCalls],
      [
        '4',
        2,
        0,
        { total: 42, input: 30, output: 12 },
        { reason: 'max_steps', isLimit: true },
        [{ name: 'refund', arguments: { order: 'B2' } }],
      ],
    );
  });

  it('has them too where its calls stand in the text of a response', () => {
    const response = '<tool_call>{"name": "refund", "arguments": {}}</tool_call>';
    const { metadata, tools } = traceOf({ question: TASK, response, reward: 1, tools: [{ name: 'refund' }] });
    assert.deepEqual([metadata.reward, tools?.[0].name], [1, 'refund']);
  });

  it('keeps arguments that nest without end as text', () => {
    const given = '['.repeat(50_000) + ']'.repeat(50_000);
    const trace = traceOf([asked, { ...calling, tool_calls: [{ name: 'refund', arguments: given }] }]);
    assert.deepEqual([callsIn(trace)[0][1], stepsOf(trace)], [undefined, [`refund(${given})`]]);
  });

  it('owes no answer unless it has a reference', () => {
    const outcome = (facts: object) =>
      judgeOutcome(traceOf({ ...facts, messages: [asked, calling, answered] })).outcome;
    assert.deepEqual([outcome({}), outcome({ reference: '7' })], ['unknown', 'no-answer']);
  });

  it("takes its outcome from its reward, but a sample does not from a model's score", () => {
    const outcomes = (messages: object[]) =>
      tracesOf(jsonl(...[1, 0, 0.5].map((reward) => ({ reward, messages })))).map(
        (trace) => judgeOutcome(trace).outcome,
      );
    assert.deepEqual(outcomes(turns), ['correct', 'incorrect', 'unknown']);
    assert.deepEqual(outcomes([asked, said('Answer: 4')]), ['unknown', 'unknown', 'unknown']);
  });
});

describeWithShared('real runs that are saved as messages', () => {
  for (const name of ['langchain/messages.json', 'responses-items/weather.json']) {
    it(`${name} has one call with its result, and one reply`, async () => {
      const traces = tracesIn(await readFile(sharedPath('samples/agents', name)));
      assert.deepEqual(
        traces.map(({ steps }) => steps.map((step) => [kindOf(step), Boolean(step.call?.result)])),
        [
          [
            ['tool-call', true],
            ['reply', false],
          ],
        ],
      );
    });
  }
});
