import assert from 'node:assert/strict';
import { judgeOutcome } from '../../server/src/core/maths/answers/outcome';
import { NOTES } from '../../server/src/formats/draft';
import { gist, jsonl, PROBLEM, STEPS, stepsOf, THINKING, traceOf } from './support';

const asked = { role: 'user', content: PROBLEM };
const request = { messages: [asked] };
const PIECES = ['There are 7 boxes', ' of 12.\n\nThat makes 7 * 12 = 8', '4.'];

describe('thinking, as vendors and libraries save it', () => {
  const message = (fields: object) => ({
    messages: [asked, { role: 'assistant', content: '84', ...fields }],
  });
  const langChain = (name: string, kwargs: object) => ({
    lc: 1,
    type: 'constructor',
    id: ['langchain', name],
    kwargs,
  });
  const reasoned = { content: '84', additional_kwargs: { reasoning_content: THINKING } };
  const delta = (contentBlockIndex: number, delta: object) => ({
    contentBlockDelta: { contentBlockIndex, delta },
  });
  const logs = {
    "Bedrock's stream": jsonl(
      request,
      { messageStart: { role: 'assistant' } },
      ...PIECES.map((text) => delta(0, { reasoningContent: { text } })),
      delta(1, { text: '84' }),
      { messageStop: { stopReason: 'end_turn' } },
    ),
    "a stream of Gemini's interactions": jsonl(
      request,
      { event_type: 'interaction.created', interaction: { id: 'i' } },
      ...PIECES.map((text) => ({
        event_type: 'step.delta',
        index: 0,
        delta: { type: 'thought_summary', content: { text } },
      })),
      { event_type: 'step.delta', index: 1, delta: { type: 'text', text: '84' } },
      { event_type: 'interaction.completed', interaction: { id: 'i', status: 'completed' } },
    ),
    "a fetched interaction of Gemini's": {
      object: 'interaction',
      status: 'completed',
      steps: [
        { type: 'user_input', content: [{ type: 'text', text: PROBLEM }] },
        { type: 'thought', signature: 'c2ln', summary: [{ type: 'text', text: THINKING }] },
        { type: 'model_output', content: [{ type: 'text', text: '84' }] },
      ],
    },
    "LangChain's constructors": [
      langChain('HumanMessage', { content: PROBLEM }),
      langChain('AIMessageChunk', reasoned),
    ],
    "LangChain's dictionaries": [
      { type: 'human', data: { content: PROBLEM } },
      { type: 'ai', data: reasoned },
    ],
    "LangChain's blocks for Bedrock": message({
      content: [
        { type: 'reasoning_content', reasoning_content: { text: THINKING } },
        { type: 'text', text: '84' },
      ],
    }),
    "Mistral's chunks": message({
      content: [
        ...PIECES.map((text) => ({ type: 'thinking', thinking: [{ type: 'text', text }] })),
        { type: 'text', text: '8' },
        { type: 'thinking', thinking: [] },
        { type: 'text', text: '4' },
      ],
    }),
    'stored pieces of a stream': message({
      reasoning_details: PIECES.map((text) => ({ type: 'reasoning.text', index: 0, text })),
    }),
    "OpenTelemetry's parts": [
      { role: 'user', parts: [{ type: 'text', content: PROBLEM }] },
      {
        role: 'assistant',
        parts: [
          { type: 'reasoning', content: THINKING },
          { type: 'text', content: '84' },
        ],
      },
    ],
  };

  for (const [name, log] of Object.entries(logs)) {
    it(`is read from ${name}`, () => {
      const trace = traceOf(log);
      assert.deepEqual(
        [gist(trace), trace.metadata.cutOff],
        [{ problem: PROBLEM, steps: STEPS, answer: '84', references: [] }, false],
      );
    });
  }

  it('stays apart where stored pieces have different indices', () => {
    const texts = ['So 3 * 20 = 60', '5 are lost.'];
    const reasoning_details = texts.map((text, index) => ({ type: 'reasoning.text', index, text }));
    assert.deepEqual(stepsOf(traceOf(message({ reasoning_details }))), texts);
  });
});

describe('a finish reason', () => {
  const text = `${THINKING}\n\nOf those, the`;
  const message = { role: 'assistant', content: text };
  const vendors: Record<
    string,
    [response: (reason: string) => object, finished: string, unfinished: string]
  > = {
    'a chat completion': [
      (finish_reason) => ({ choices: [{ message, finish_reason }] }),
      'stop tool_calls eos other',
      'length abort error content_filter',
    ],
    Anthropic: [
      (stop_reason) => ({ ...message, stop_reason }),
      'end_turn stop_sequence',
      'max_tokens refusal pause_turn',
    ],
    Gemini: [
      (finishReason) => ({ candidates: [{ content: { parts: [{ text }] }, finishReason }] }),
      'STOP',
      'MAX_TOKENS SAFETY PROHIBITED_CONTENT BLOCKLIST SPII LANGUAGE MALFORMED_FUNCTION_CALL OTHER',
    ],
    Responses: [
      (status) => ({ object: 'response', status, output: [{ type: 'message', ...message }] }),
      'completed',
      'incomplete failed cancelled',
    ],
    Bedrock: [
      (stopReason) => ({ output: { message }, stopReason }),
      'end_turn',
      'max_tokens guardrail_intervened',
    ],
  };

  for (const [name, [response, finished, unfinished]] of Object.entries(vendors)) {
    it(`of ${name} says whether the reply is cut off`, () => {
      const isCutOff = (reason: string) =>
        judgeOutcome(traceOf({ request, response: response(reason), reference: '84' })).outcome === 'cut-off';
      assert.equal(`${finished} ${unfinished}`.split(' ').filter(isCutOff).join(' '), unfinished);
    });
  }
});

describe('the note on thinking that is not there', () => {
  it('says that the model reasoned, where an Inspect log only counts the tokens', () => {
    const notesFor = (reasoning_tokens: number) => {
      const message = { role: 'assistant', content: '84' };
      const output = { choices: [{ message }], usage: { output_tokens: 300, reasoning_tokens } };
      return traceOf({ id: 1, epoch: 1, input: PROBLEM, target: '84', messages: [asked, message], output })
        .notes;
    };
    assert.deepEqual([notesFor(256), notesFor(0)], [[NOTES.withheld], [NOTES.absent]]);
  });

  it('says that Gemini blocked the reply or the prompt', () => {
    const usageMetadata = { thoughtsTokenCount: 40 };
    const responses = [
      { candidates: [{ finishReason: 'SAFETY' }], usageMetadata },
      { candidates: [{ content: { role: 'model' }, finishReason: 'PROHIBITED_CONTENT' }] },
      { promptFeedback: { blockReason: 'OTHER' } },
    ];
    for (const response of responses) assert.deepEqual(traceOf({ request, response }).notes, [NOTES.blocked]);
  });
});

describe('the role of a message', () => {
  const reply = { role: 'assistant', content: THINKING };

  it('may have spaces around it, and any letter case', () => {
    const trace = traceOf([{ ...asked, role: ' User ' }, reply]);
    assert.deepEqual([trace.problem?.text, trace.notes], [PROBLEM, []]);
  });

  it("is named in a note if it is a type of LangChain's that is unknown", () => {
    const trace = traceOf([asked, { type: 'critic', content: 'Count again.', additional_kwargs: {} }, reply]);
    assert.deepEqual([trace.problem?.text, trace.notes.length], [PROBLEM, 1]);
  });

  it("is named in a note if it is unknown, and is not taken for a tool's", () => {
    const trace = traceOf([asked, { role: 'critic', content: 'Count again.' }, reply]);
    assert.deepEqual(
      [trace.events.map(({ kind }) => kind), trace.notes],
      [['user', 'given', 'reply'], ['The role "critic" is unknown, so its messages are only context.']],
    );
  });
});
