import assert from 'node:assert/strict';
import { openAiBackend, testConnection } from '../../server/src/adapters/library/index';
import { verdicts } from '../support/scripted-judge';
import { completion, failure, PASS, useVendor, type Asked, type Route } from '../support/vendor-server';
import { outcomes, targetOf, useJudge } from './support';

const NAME = 'plum:latest';
const TOO_LONG = 'the prompt is longer than the context length currently available to the model';

interface Setting {
  readonly trained?: number;
  readonly loaded?: number;
  readonly capabilities?: string[];
  /** From before `truncate`. */
  readonly isOld?: boolean;
  readonly replyTokens?: number;
  readonly routes?: Record<string, Route>;
}

const optionsOf = (body: Asked['body']) =>
  body['options'] as { num_ctx: number; num_predict: number; temperature: number };

describe('Ollama', () => {
  const judge = useJudge();
  const serve = useVendor();
  let digest = 'a1';

  /** Takes four Latin letters for a token, and any other character for two. */
  async function ollama({
    trained = 131_072,
    loaded,
    capabilities = [],
    isOld,
    replyTokens = 20,
    routes,
  }: Setting = {}) {
    const server = await serve({
      '/v1/models': () => ({ object: 'list', data: [{ id: NAME, object: 'model', owned_by: 'library' }] }),
      '/v1/chat/completions': () => completion(PASS),
      '/api/tags': () => ({ models: [{ name: NAME, model: NAME, digest }] }),
      '/api/ps': () => ({ models: loaded ? [{ name: NAME, digest, context_length: loaded }] : [] }),
      '/api/show': () => ({
        model_info: { 'general.architecture': 'llama', 'llama.context_length': trained },
        capabilities: ['completion', ...capabilities],
      }),
      '/api/chat': ({ body }, response) => {
        const prompt = body.messages.map(({ content }) => content).join('\n');
        const tokens = Math.ceil(prompt.length / 4) + 2 * (prompt.match(/[^\0-~]/g)?.length ?? 0);
        const { num_ctx } = optionsOf(body);
        if (tokens >= num_ctx && body['truncate'] === false && !isOld)
          return failure(response, 400, { error: TOO_LONG });
        const step = Number(/^Judge steps? (\d+)/m.exec(prompt)?.[1]);
        const isCut = !isOld && tokens + replyTokens > num_ctx;
        const pieces = isCut ? [] : (verdicts({ step, verdict: 'correct' }).match(/\w+|\W+/g) ?? []);
        const top_logprobs = [
          { token: 'correct', logprob: Math.log(0.8) },
          { token: 'incorrect', logprob: Math.log(0.2) },
        ];
        const lines = [
          {
            message: { role: 'assistant', content: '', ...(capabilities.length > 0 && { thinking: 'Hm.' }) },
            done: false,
          },
          ...pieces.map((token) => ({
            message: { role: 'assistant', content: token },
            done: false,
            ...(body['logprobs'] === true && { logprobs: [{ token, logprob: Math.log(0.8), top_logprobs }] }),
          })),
          {
            message: { role: 'assistant', content: '' },
            done: true,
            done_reason: isCut ? 'length' : 'stop',
            prompt_eval_count: Math.min(tokens, num_ctx),
            eval_count: isCut ? num_ctx - tokens : replyTokens,
          },
        ];
        response.writeHead(200, { 'content-type': 'application/x-ndjson' });
        return void response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
      },
      ...routes,
    });
    const backend = () => openAiBackend({ url: server.url, model: 'plum' });
    return {
      ...server,
      backend,
      critic: () => judge.engine.critic(backend(), { cacheFolder: judge.scratch.folder, retryDelayMs: 1 }),
      sizes: () => server.chats().map((body) => optionsOf(body).num_ctx),
    };
  }

  it('is asked through its own API, with a schema and probabilities', async () => {
    const server = await ollama();
    const { critique } = (await server.critic().critique(targetOf(), { steps: 0 })).steps[0]!;
    assert.deepEqual(
      [critique?.verdict, critique?.basis, critique?.probability.toFixed(1)],
      ['correct', 'tokens', '0.8'],
    );
    const [body] = server.chats();
    assert.deepEqual(
      [body!['truncate'], body!['shift'], (body!['format'] as { type: string }).type],
      [false, false, 'object'],
    );
    assert.deepEqual(body!['options'], {
      num_ctx: 8192,
      num_predict: 4096,
      temperature: 0,
      seed: 0,
      repeat_penalty: 1,
    });
    assert.equal((await testConnection(server.backend())).works, true);
    assert.ok(server.asked.every(({ url }) => url !== '/v1/chat/completions'));
  });

  const said = (part: object) => ({ ...part, done: true, done_reason: 'stop' });

  it('goes without a schema that it rejects, which is then not sent again', async () => {
    const route: Route = ({ body }, response) =>
      body['format']
        ? failure(response, 500, { error: 'invalid JSON schema in format' })
        : said({ message: { content: 'Verdict: correct' } });
    const server = await ollama({ routes: { '/api/chat': route } });
    const critic = server.critic();
    for (const steps of [0, 1])
      assert.equal(outcomes(await critic.critique(targetOf([`Ada counts ${steps}.`])))[0], 'correct');
    assert.deepEqual(
      server.chats().map((body) => 'format' in body),
      [true, false, true, false],
    );
  });

  for (const [template, closing, route] of [
    ['leaves it open', '', '/api/chat'],
    ['closes it', '<end><assistant>', '/api/generate'],
    ['is not shown', null, '/api/chat'],
  ] as const) {
    it(`goes on with a turn that we have begun, where the template ${template}`, async () => {
      const chat: Route = ({ body }) =>
        body['_debug_render_only'] && closing !== null
          ? { _debug_info: { rendered_template: `<user>Count.<end><assistant>One, two,${closing}` } }
          : said({ message: { content: ' three' } });
      const server = await ollama({
        routes: { '/api/chat': chat, '/api/generate': () => said({ response: ' three' }) },
      });
      const { text } = await server.backend().chat(
        {
          messages: [{ role: 'user', content: 'Count.' }],
          prefill: { opening: 'One, two,' },
          ...{ maxTokens: 9, temperature: 0, seed: 0, schema: null, wantsProbabilities: false },
        },
        { signal: new AbortController().signal, onText: () => {} },
      );
      const { url, body } = server.asked.at(-1)!;
      assert.deepEqual(
        [text, url, body['prompt'], 'repeat_penalty' in optionsOf(body)],
        ['One, two, three', route, closing ? '<user>Count.<end><assistant>One, two,' : undefined, false],
      );
    });
  }

  it('gets a context that holds the prompt, and keeps one that is loaded', async () => {
    const [fresh, roomy] = [await ollama(), await ollama({ loaded: 40_000 })];
    for (const each of [fresh, roomy])
      await each.critic().critique(targetOf(['pears and more '.repeat(2000)]));
    assert.deepEqual([fresh.sizes(), roomy.sizes()], [[16_384], [40_000]]);
  });

  for (const isOld of [false, true]) {
    const version = isOld ? 'only fills its context' : 'says so';
    const dense = targetOf(['梨'.repeat(9000)]);

    it(`gets a larger context when a prompt is denser than we reckoned and it ${version}`, async () => {
      const server = await ollama({ isOld });
      assert.deepEqual(
        [outcomes(await server.critic().critique(dense)), server.sizes()],
        [['correct'], [16_384, 32_768]],
      );
    });

    it(`passes no step that the model cannot hold when it ${version}`, async () => {
      const { critique, unjudged } = (
        await (await ollama({ isOld, trained: 16_384 })).critic().critique(dense)
      ).steps[0]!;
      assert.equal(critique, null);
      assert.match(unjudged!.cause, /too long/);
    });
  }

  it("fits the prompt to a small model, and finds the reply again without the server's help", async () => {
    const server = await ollama({ trained: 4096 });
    const target = targetOf(
      Array.from({ length: 12 }, (_, at) => `Part ${at}: ${'pears and more '.repeat(100)}`),
    );
    assert.equal(outcomes(await server.critic().critique(target, { steps: 11 }))[11], 'correct');
    assert.match(server.chats()[0]!.messages.at(-1)!.content, /are left out/);
    const asked = server.asked.length;
    assert.equal(outcomes(await server.critic().known(target))[11], 'correct');
    assert.equal(server.asked.length, asked);
  });

  it('lets a thinking model sample, and gives it more room once it needs it', async () => {
    const server = await ollama({ capabilities: ['thinking'], replyTokens: 20_000 });
    const { critique } = (await server.critic().critique(targetOf(), { steps: 0 })).steps[0]!;
    assert.match(critique!.reasoning, /^Hm\./);
    const { temperature, num_predict } = optionsOf(server.chats()[0]!);
    assert.deepEqual([temperature, num_predict, server.sizes()], [0.6, 32_768, [16_384, 32_768]]);
  });

  for (const route of ['/api/tags', '/api/show']) {
    it(`is not taken for another server when ${route} fails`, async () => {
      const server = await ollama({
        routes: { [route]: (_, response) => failure(response, 500, { error: 'busy' }) },
      });
      assert.equal(outcomes(await server.critic().critique(targetOf(), { steps: 0 }))[0], 'failed');
      assert.deepEqual(server.chats(), []);
    });
  }

  for (const [rest, cause] of [
    ['{"error":"model runner has unexpectedly stopped"}\n', /runner has unexpectedly stopped/],
    ['', /dropped/],
  ] as const) {
    it(`passes no step on half a reply (${cause.source})`, async () => {
      const half = JSON.stringify({ message: { content: PASS }, done: false });
      const server = await ollama({
        routes: { '/api/chat': (_, response) => void response.end(`${half}\n${rest}`) },
      });
      assert.match(
        (await server.critic().critique(targetOf(), { steps: 0 })).steps[0]!.unjudged!.cause,
        cause,
      );
    });
  }

  it('is asked again when its digest shows other weights behind the name', async () => {
    const server = await ollama();
    const calls = [];
    for (digest of ['a1', 'a1', 'b2'])
      calls.push((await server.critic().critique(targetOf())).review.usage.calls);
    assert.deepEqual(calls, [1, 0, 1]);
  });
});
