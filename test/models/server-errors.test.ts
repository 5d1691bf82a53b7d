import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { openAiBackend, testConnection } from '../../server/src/adapters/library/index';
import { embeddedError, errorOf } from '../../server/src/models/chat/server-errors';
import { listen } from '../support/loopback';

describe("a chat server's error", () => {
  const endpoint = { url: 'http://127.0.0.1/v1' };

  const cases: [name: string, status: number, body: object, fault: string][] = [
    ['spent credit, by its code', 429, { error: { code: 'insufficient_quota', message: 'No.' } }, 'refused'],
    [
      'a rate limit that speaks of a quota',
      429,
      { error: { message: 'You exceeded your current quota.' } },
      'busy',
    ],
    ['a rate limit that speaks of tokens', 429, { error: { message: 'Too many tokens.' } }, 'busy'],
    ['a long prompt, by its code', 400, { error: { code: 'context_length_exceeded' } }, 'overlong'],
    [
      'a long prompt, by its type',
      400,
      { error: { code: 400, type: 'exceed_context_size_error' } },
      'overlong',
    ],
    ['a long prompt with no code', 400, { message: 'The maximum context is 8 tokens.' }, 'overlong'],
    ['a refusal that speaks of the context', 403, { error: 'No key has this context size.' }, 'refused'],
    ['any other bad request', 400, { error: { message: 'No.' } }, 'rejected'],
  ];
  for (const [name, status, body, fault] of cases) {
    it(`is "${fault}" for ${name}`, () => {
      assert.equal(errorOf(new Response(null, { status }), JSON.stringify(body), endpoint).fault, fault);
    });
  }

  it('has the same meaning inside a stream', () => {
    assert.equal(embeddedError({ code: 'insufficient_quota' }, endpoint).fault, 'refused');
  });

  it('costs only the parameter that its `param` names', async () => {
    const bodies: object[] = [];
    const error = { param: 'stream', message: 'Not at this temperature.' };
    const server = await listen(async (request, response) => {
      if (request.method === 'GET') return void response.writeHead(404).end();
      const body = (await json(request)) as object;
      bodies.push(body);
      if ('stream' in body) response.writeHead(400).end(JSON.stringify({ error }));
      else response.end(JSON.stringify({ choices: [{ message: { content: 'ready' } }] }));
    });
    const { works } = await testConnection(openAiBackend({ url: server.url, model: 'plum' }));
    await server.close();
    assert.deepEqual(
      [works, Object.keys(bodies[1]!)],
      [true, ['model', 'messages', 'max_tokens', 'temperature', 'seed']],
    );
  });
});
