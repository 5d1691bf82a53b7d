import assert from 'node:assert/strict';
import { hostname, networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { listModels, openAiBackend, type CriticOptions } from '../../server/src/adapters/library/index';
import { errorOf } from '../../server/src/models/chat/server-errors';
import { proxiesFor } from '../../server/src/models/proxy';
import { baseUrlOf } from '../../server/src/protocol/endpoints';
import type { MethodName } from '../../server/src/protocol/critique';
import { faulting, verdicts } from '../support/scripted-judge';
import { completion, failure, PASS, streamed, useVendor, type Route } from '../support/vendor-server';
import { outcomes, targetOf, useJudge } from './support';

const CHAT = '/v1/chat/completions';

describe("the vendors' servers", () => {
  const judge = useJudge();
  const serve = useVendor();
  const critic = (url: string, options: CriticOptions & { model?: string; key?: string } = {}) =>
    judge.engine.critic(openAiBackend({ url, model: 'plum', ...options }), {
      cacheFolder: null,
      retryDelayMs: 1,
      ...options,
    });
  const firstStep = async (...given: Parameters<typeof critic>) =>
    (await critic(...given).critique(targetOf(), { steps: 0 })).steps[0]!;

  it("OpenAI's reasoning models get the cap under its new name", async () => {
    const complaints = {
      max_tokens:
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      temperature: "Unsupported value: 'temperature' does not support 0.6 with this model.",
    };
    const server = await serve({
      [CHAT]: ({ body }, response) => {
        const [param, message] = Object.entries(complaints).find(([name]) => name in body) ?? [];
        const error = { message, type: 'invalid_request_error', param, code: 'unsupported_parameter' };
        return param ? failure(response, 400, { error }) : streamed(response, { content: PASS });
      },
    });
    const o3 = critic(server.url, { model: 'o3-mini' });
    for (let run = 0; run < 2; run++)
      assert.equal(outcomes(await o3.critique(targetOf(), { steps: 0 }))[0], 'correct');
    assert.deepEqual(
      server.chats().map((body) => body['max_completion_tokens']),
      [undefined, 32_768, 32_768, 32_768],
    );
  });

  describe('Gemini', () => {
    const overQuota = (period: string, retryDelay?: string) => [
      {
        error: {
          code: 429,
          message: 'You exceeded your current quota, please check your plan and billing details.',
          status: 'RESOURCE_EXHAUSTED',
          details: [
            {
              '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
              violations: [{ quotaId: `GenerateRequests${period}PerProjectPerModel-FreeTier` }],
            },
            { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
          ],
        },
      },
    ];
    const read = (status: number, body: object) =>
      errorOf(new Response(null, { status }), JSON.stringify(body), { url: 'http://127.0.0.1' });

    it('is waited for at its limit per minute', async () => {
      const times: number[] = [];
      const server = await serve({
        [CHAT]: (_, response) =>
          times.push(Date.now()) === 1
            ? failure(response, 429, overQuota('PerMinute', '0s'))
            : completion(PASS),
      });
      assert.equal((await firstStep(server.url)).critique?.verdict, 'correct');
      assert.ok(times[1]! - times[0]! >= 990);
      const waits = ['26s', '60s', undefined].map(
        (delay) => read(429, overQuota('PerMinute', delay)).retryAfterMs,
      );
      assert.deepEqual(waits, [27_000, 60_000, 60_000]);
    });

    it('is tried more than three times while it names a wait', async () => {
      const trace = await judge
        .critic((call) =>
          call.index < 4 ? { status: 429, headers: { 'retry-after': '0.01' } } : faulting()(call),
        )
        .critique(targetOf(), { steps: 0 });
      assert.equal(outcomes(trace)[0], 'correct');
    });

    it('ends the job at its limit per day', async () => {
      const server = await serve({
        [CHAT]: (_, response) => failure(response, 429, overQuota('PerDay', '26s')),
      });
      const { steps } = await critic(server.url, { concurrency: 1 }).critique(targetOf());
      assert.equal(server.chats().length, 1);
      assert.match(steps[2]!.unjudged!.cause, /^Your quota is spent \(HTTP 429\): You exceeded/);
    });

    it('has a bad key and a long prompt told apart, though both are a 400', () => {
      const key = { message: 'API key not valid.', details: [{ reason: 'API_KEY_INVALID' }] };
      const long = { message: 'The input token count (9) exceeds the maximum number of tokens allowed (8).' };
      assert.deepEqual(
        [key, long].map((error) => read(400, [{ error }]).fault),
        ['refused', 'overlong'],
      );
    });
  });

  it('Anthropic lists its models for its own headers, and chats for a bearer', async () => {
    const key = 'sk-ant-api03-plum';
    const server = await serve({
      '/v1/models': ({ headers }, response) =>
        headers['x-api-key'] === key && headers['anthropic-version'] === '2023-06-01'
          ? { data: [{ type: 'model', id: 'plum', max_input_tokens: 200_000 }], has_more: false }
          : failure(response, 401, {
              type: 'error',
              error: { type: 'authentication_error', message: 'No.' },
            }),
      [CHAT]: () => completion(PASS),
    });
    assert.deepEqual(await listModels({ url: server.url, key }), [{ id: 'plum', contextTokens: 200_000 }]);
    await firstStep(server.url, { key });
    assert.equal(server.asked.at(-1)!.headers.authorization, `Bearer ${key}`);
  });

  it('a listed context bounds the prompt, though the user gave none', async () => {
    const server = await serve({ '/v1/models': () => ({ data: [{ id: 'plum', meta: { n_ctx: 2048 } }] }) });
    const { steps } = await critic(server.url).critique(targetOf(['pears and more '.repeat(1000)]));
    assert.match(steps[0]!.unjudged!.cause, /too long for a context of 2,048/);
  });

  it("Mistral's chunks are read as thinking and text", async () => {
    const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] };
    const deltas = [
      { content: [thinking] },
      { content: [{ type: 'text', text: PASS.slice(0, 9) }] },
      { content: PASS.slice(9) },
    ];
    const server = await serve({ [CHAT]: (_, response) => streamed(response, ...deltas) });
    assert.equal((await firstStep(server.url)).critique?.reasoning, 'Hm.\n\nI worked it out.');
  });

  it("Azure is called at its deployment's URL, with the key in `api-key`", async () => {
    const route = '/openai/deployments/plum/chat/completions?api-version=2025-01-01-preview';
    const server = await serve({
      [route]: (_, response) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write('data: {"choices":[],"prompt_filter_results":[{"prompt_index":0}]}\n\n');
        return streamed(response, { role: 'assistant', content: '' }, { content: PASS });
      },
    });
    const url = baseUrlOf(server.url + route);
    assert.deepEqual(await listModels({ url }), [{ id: 'plum', contextTokens: null }]);
    for (const key of ['0a1b', 'eyJ0.a.b'])
      assert.equal((await firstStep(url, { key })).critique?.verdict, 'correct');
    assert.deepEqual(
      server.asked.map(({ headers }) => [headers['api-key'], headers.authorization]),
      [
        ['0a1b', undefined],
        [undefined, 'Bearer eyJ0.a.b'],
      ],
    );
    assert.equal(baseUrlOf('https://plum.openai.azure.com/'), 'https://plum.openai.azure.com/openai/v1');
    assert.throws(() => baseUrlOf(`${url}&api-key=0a1b`), /Give the key apart/);
  });

  describe('a model that thinks', () => {
    const settingsOf = async (model: string, route: Route) => {
      const server = await serve({ [CHAT]: route });
      await firstStep(server.url, { model });
      return server.chats().map((body) => [body['temperature'], body['max_tokens']]);
    };
    const [PLAIN, THINKING] = [
      [0, 4096],
      [0.6, 32_768],
    ];

    it('is known by its name', async () => {
      for (const [settings, models] of [
        [THINKING, ['Qwen/Qwen3-8B', 'deepseek-r1:7b', 'deepseek-reasoner', 'openai/gpt-oss-20b']],
        [PLAIN, ['gpt-4o', 'Qwen3-4B-Instruct-2507', 'llama3.1:8b']],
      ] as const) {
        for (const model of models)
          assert.deepEqual(await settingsOf(model, () => completion(PASS)), [settings], model);
      }
    });

    it('or by its first reply', async () => {
      for (const first of [
        completion('', { reasoning_content: 'Wait. Wait.' }, 'length'),
        completion('<think>Wait. Wait.', {}, 'length'),
        completion('', {}, 'length'),
      ]) {
        const replies = [first, completion(PASS)];
        assert.deepEqual(await settingsOf('plum', () => replies.shift()), [PLAIN, THINKING]);
      }
    });

    it('may be silent for ten minutes, and any other for two', async () => {
      const { setTimeout } = globalThis;
      const backend = { id: 'mute', contextTokens: null, chat: () => new Promise<never>(() => {}) };
      const causes = [];
      globalThis.setTimeout = ((run: () => void, ms: number) =>
        setTimeout(run, ms / 10_000)) as typeof setTimeout;
      try {
        for (const name of ['o3', 'plum']) {
          const mute = judge.engine.critic({ ...backend, name }, { cacheFolder: null });
          causes.push((await mute.critique(targetOf(), { steps: 0 })).steps[0]!.unjudged!.cause);
        }
      } finally {
        globalThis.setTimeout = setTimeout;
      }
      assert.deepEqual(
        causes.map((cause) => /\d+ s/.exec(cause)?.[0]),
        ['600 s', '120 s'],
      );
    });
  });

  describe('a busy server', () => {
    for (const [type, sign] of [
      ['text/event-stream', ': keep-alive\n\n'],
      ['application/json', '\n'],
    ] as const) {
      it(`keeps a call in ${type} alive with ${JSON.stringify(sign)}`, async () => {
        const server = await serve({
          [CHAT]: async (_, response) => {
            response.writeHead(200, { 'content-type': type });
            for (let count = 0; count < 12; count++) await sleep(100, response.write(sign));
            if (type === 'application/json') response.end(JSON.stringify(completion(PASS)));
            else streamed(response, { content: PASS });
          },
        });
        assert.equal((await firstStep(server.url, { timeoutMs: 800 })).critique?.verdict, 'correct');
      });
    }

    it('cannot do so for ever', async () => {
      const backend = {
        ...{ id: 'busy', name: 'busy', contextTokens: null },
        async chat(_: unknown, { signal, onText }: { signal: AbortSignal; onText: (piece: string) => void }) {
          while (!signal.aborted) await new Promise((resolve) => setImmediate(resolve, onText('')));
          return { text: '' };
        },
      };
      const busy = judge.engine.critic(backend, { cacheFolder: null, timeoutMs: 20, retryDelayMs: 1 });
      assert.match((await busy.critique(targetOf(), { steps: 0 })).steps[0]!.unjudged!.cause, /timed out/);
    });

    it('may take calls in turn, however long the others write', async () => {
      let turn = Promise.resolve();
      const server = await serve({
        [CHAT]: ({ body }, response) =>
          (turn = turn.then(async () => {
            response.writeHead(200, { 'content-type': 'text/event-stream' });
            const thought = `data: ${JSON.stringify({ choices: [{ delta: { reasoning: 'Hm. ' } }] })}\n\n`;
            for (let count = 0; count < 6; count++) await sleep(100, response.write(thought));
            const step = Number(/^Judge step (\d)/m.exec(body.messages.at(-1)!.content)?.[1]);
            streamed(response, { content: verdicts({ step, verdict: 'correct' }) });
          })),
      });
      const trace = await critic(server.url, { timeoutMs: 800 }).critique(targetOf(), { method: 'stepwise' });
      assert.deepEqual([outcomes(trace), server.chats().length], [['correct', 'correct', 'correct'], 3]);
    });
  });

  describe('a proxy', () => {
    const isProxy = ([name]: [string, unknown]) => /_proxy$/i.test(name);
    const original = Object.entries(process.env).filter(isProxy);
    const setProxies = (entries: typeof original) => {
      for (const [name] of Object.entries(process.env).filter(isProxy))
        Reflect.deleteProperty(process.env, name);
      Object.assign(process.env, Object.fromEntries(entries));
    };
    afterEach(() => setProxies(original));

    it('carries a call to another machine', async () => {
      const proxy = await serve({ [`http://judge.invalid${CHAT}`]: () => completion(PASS) });
      setProxies([['HTTP_PROXY', proxy.url]]);
      assert.equal((await firstStep('http://judge.invalid')).critique?.verdict, 'correct');
    });

    it('never sees a call to this machine', async () => {
      const [proxy, server] = [await serve({}), await serve({ [CHAT]: () => completion(PASS) })];
      setProxies([['http_proxy', proxy.url]]);
      assert.deepEqual([(await firstStep(server.url)).critique?.verdict, proxy.asked], ['correct', []]);
      const own = Object.values(networkInterfaces()).flatMap((each = []) =>
        each.map(({ address, family }) => (family === 'IPv6' ? `[${address}]` : address)),
      );
      const names = [
        'LOCALHOST',
        'app.localhost',
        '127.8.0.1',
        '0.0.0.0',
        '[::1]',
        '[::ffff:127.0.0.1]',
        hostname(),
      ];
      const proxied = [...names, ...own, 'localhost.invalid'].filter((host) =>
        proxiesFor(new URL(`https://${host}:81`)),
      );
      assert.deepEqual(proxied, ['localhost.invalid']);
    });

    it('is named if it is malformed', async () => {
      setProxies([['HTTP_PROXY', 'not an address']]);
      assert.match((await firstStep('http://judge.invalid')).unjudged!.cause, /HTTP_PROXY must be addresses/);
    });
  });

  describe('a trained format', () => {
    const ANALYSE = "<analyze>\nLet's analyze the Paragraph 1 step by step: ";
    const OUTPUT = 'Fine.\n</analyze>\n<output>\n**Judgement**: $\\boxed';
    const WHOLE = `${ANALYSE}${OUTPUT}{Yes}$\n</output>`;
    const run = async (owned_by: string, method: MethodName, route: Route, steps: number | 'all' = 0) => {
      const server = await serve({
        '/v1/models': () => ({ data: [{ id: 'plum', owned_by }] }),
        [CHAT]: route,
      });
      const trace = await critic(server.url).critique(targetOf(), { method, steps });
      return { trace, chats: server.chats(), lasts: server.chats().map(({ messages }) => messages.at(-1)!) };
    };

    for (const [manner, owner, reply] of [
      ['goes on', 'vllm', (_: string, rest: string) => completion(rest)],
      ['takes it all for thinking', 'vllm', (_: string, rest: string) => completion('', { reasoning: rest })],
      ['repeats them', 'llamacpp', (begun: string, rest: string) => completion(begun + rest)],
    ] as const) {
      it(`gets GenPRM's two openings from a server that ${manner}`, async () => {
        const route: Route = ({ body }) => {
          const begun = body.messages.at(-1)!.content;
          return reply(begun, begun.endsWith('boxed') ? '{Yes}$\n' : 'Fine.\n');
        };
        const { trace, chats, lasts } = await run(owner, 'genprm', route, 'all');
        assert.deepEqual(
          [outcomes(trace), trace.steps[0]!.critique!.reason],
          [['correct', 'correct', 'correct'], 'Fine.'],
        );
        assert.deepEqual(
          lasts.slice(0, 2),
          [ANALYSE, ANALYSE + OUTPUT].map((content) => ({ role: 'assistant', content })),
        );
        assert.deepEqual([chats[0]!['stop'], chats[0]!['continue_final_message']], [['</analyze>'], true]);
        assert.deepEqual(
          [chats[2]!.messages[2]!.content, lasts[2]!.content],
          [WHOLE, ANALYSE.replace('1', '2')],
        );
      });
    }

    it("gets ThinkPRM's opening", async () => {
      const chain = '\n\nStep 1: As given. \\boxed{correct}\n</think>\nIs the solution correct? Yes';
      const { trace, lasts } = await run('vllm', 'thinkprm', () => completion(chain));
      assert.deepEqual(
        [outcomes(trace)[0], lasts[0]!.content],
        ['correct', "<think>\nLet's verify step by step:"],
      );
    });

    it('goes without where the server would start a new turn, or refuses', async () => {
      const error = {
        code: 400,
        message: 'Assistant response prefill is incompatible with enable_thinking.',
      };
      const route: Route = ({ body }, response) =>
        body.messages.at(-1)!.role === 'assistant' ? failure(response, 400, { error }) : completion(WHOLE);
      const [plain, refusing] = [
        await run('system', 'genprm', route),
        await run('llamacpp', 'genprm', route),
      ];
      assert.deepEqual([outcomes(plain.trace)[0], plain.chats.length], ['correct', 1]);
      assert.deepEqual([outcomes(refusing.trace)[0], refusing.chats.at(-1)!['stop']], ['correct', undefined]);
    });
  });
});
