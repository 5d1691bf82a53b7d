import assert from 'node:assert/strict';
import { openAiBackend, type ChatRequest } from '../../server/src/adapters/library/index';
import { completion, streamed, useVendor, type Route } from '../support/vendor-server';

const TOOL = { name: 'refund', parameters: { type: 'object' } };
const REQUEST: ChatRequest = {
  messages: [
    { role: 'user', content: 'Refund A7.' },
    { role: 'assistant', content: '', calls: [{ name: 'find', arguments: '{"id":"A7"}', result: 'paid' }] },
  ],
  tools: [TOOL],
  ...{ maxTokens: 99, temperature: 0, seed: 0, wantsProbabilities: false, schema: null },
};
const BOTH = [
  { name: 'refund', arguments: '{"id":"A7"}' },
  { name: 'refund', arguments: '{"id":"B2"}' },
];

describe('tool calls in a chat', () => {
  const serve = useVendor();
  async function chat(routes: Record<string, Route>) {
    const server = await serve(routes);
    const backend = openAiBackend({ url: server.url, model: 'plum:latest' });
    const { calls } = await backend.chat(REQUEST, { signal: new AbortController().signal, onText() {} });
    return { calls, sent: server.chats()[0]! };
  }

  it('sends the tools, and each result after its call', async () => {
    const tool_calls = BOTH.map((call, at) => ({ id: `c${at}`, type: 'function', function: call }));
    const { calls, sent } = await chat({ '/v1/chat/completions': () => completion('', { tool_calls }) });
    assert.deepEqual(calls, BOTH);
    assert.deepEqual(sent['tools'], [{ type: 'function', function: TOOL }]);
    assert.equal(sent['continue_final_message'], undefined);
    const made = { id: 'call00001', type: 'function', function: { name: 'find', arguments: '{"id":"A7"}' } };
    assert.deepEqual(sent.messages.slice(1), [
      { role: 'assistant', content: '', tool_calls: [made] },
      { role: 'tool', tool_call_id: 'call00001', content: 'paid' },
    ]);
  });

  const STREAMS = {
    'numbered and interleaved': [
      { index: 0, id: 'a', function: { name: 'refund', arguments: '' } },
      { index: 1, id: 'b', function: { name: 'refund', arguments: '{"id":' } },
      { index: 0, function: { arguments: '{"id":"A7"}' } },
      { index: 1, function: { arguments: '"B2"}' } },
    ],
    'without numbers or ids': BOTH.map((call) => ({ id: '', function: call })),
    'all numbered 0': BOTH.map((call, at) => ({ index: 0, id: `c${at}`, function: call })),
  };
  for (const [manner, pieces] of Object.entries(STREAMS)) {
    it(`joins streamed calls that come ${manner}`, async () => {
      const deltas = pieces.map((piece) => ({ tool_calls: [piece] }));
      const { calls } = await chat({
        '/v1/chat/completions': (_, response) => streamed(response, ...deltas),
      });
      assert.deepEqual(calls, BOTH);
    });
  }

  it("speaks Ollama's own shapes", async () => {
    const tool_calls = ['A7', 'B2'].map((id) => ({ function: { name: 'refund', arguments: { id } } }));
    const { calls, sent } = await chat({
      '/v1/models': () => ({ object: 'list', data: [{ id: 'plum:latest', owned_by: 'library' }] }),
      '/api/tags': () => ({ models: [{ name: 'plum:latest', model: 'plum:latest', digest: 'a1' }] }),
      '/api/ps': () => ({ models: [] }),
      '/api/show': () => ({ model_info: { 'general.architecture': 'llama', 'llama.context_length': 8192 } }),
      '/api/chat': () => ({ message: { content: '', tool_calls }, done: true }),
    });
    assert.deepEqual(calls, BOTH);
    assert.deepEqual(sent.messages.slice(1), [
      {
        role: 'assistant',
        content: '',
        tool_calls: [{ function: { name: 'find', arguments: { id: 'A7' } } }],
      },
      { role: 'tool', tool_name: 'find', content: 'paid' },
    ]);
  });
});
