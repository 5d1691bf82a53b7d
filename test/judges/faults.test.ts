import assert from 'node:assert/strict';
import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import {
  listModels,
  openAiBackend,
  testConnection,
  type CritiqueEvent,
} from '../../server/src/adapters/library/index';
import { baseUrlOf, isLoopback } from '../../server/src/protocol/endpoints';
import {
  faulting,
  SCRIPTED_MODEL,
  startScriptedJudge,
  type Script,
  type Scripted,
} from '../support/scripted-judge';
import { FAULT, outcomes, STEPS, STEPWISE, targetOf, useJudge } from './support';

const pass = faulting();

describe('a judge that fails', () => {
  const judge = useJudge();
  const firstStep = async (...given: Parameters<typeof judge.critic>) =>
    (await judge.critic(...given).critique(targetOf(), { steps: 0 })).steps[0]!;

  const faults: Record<string, [fault: Scripted, calls: number, cause: RegExp]> = {
    'a 503': [{ status: 503, text: 'Loading model' }, 3, /HTTP 503\): Loading model\./],
    'a 429': [{ status: 429, headers: { 'retry-after': '0' } }, 3, /limits the rate/],
    silence: [{ manner: 'hang' }, 2, /timed out/],
    'a stalled stream': [
      { text: 'Verdict: correct. And yet, on second thoughts', manner: 'stall' },
      2,
      /timed out/,
    ],
    'a dropped stream': [
      { text: 'Verdict: correct. And yet, on second thoughts', manner: 'drop' },
      3,
      /dropped/,
    ],
    'a stream that ends early': [
      { text: 'Verdict: correct. And yet, on second thoughts', manner: 'end' },
      3,
      /dropped/,
    ],
    'an error with status 200': [{ status: 200, text: 'Upstream is down' }, 3, /Upstream is down/],
    'a malformed verdict': [{ text: '{"verdict": "fine-ish"}' }, 2, /malformed/],
    'a reply that is cut off': [{ text: 'Verdict: correct', finishReason: 'length' }, 2, /cut off/],
  };
  for (const [name, [fault, calls, cause]] of Object.entries(faults)) {
    const timeoutMs = cause.source === 'timed out' ? 1000 : undefined;

    it(`recovers from ${name}`, async () => {
      const { critique } = await firstStep((call) => (call.index === 0 ? fault : pass(call)), { timeoutMs });
      assert.deepEqual([critique?.verdict, judge.server.calls.length], ['correct', 2]);
    });

    it(`gives up on ${name} that lasts, with the cause`, async () => {
      const { critique, unjudged } = await firstStep(() => fault, { timeoutMs });
      assert.deepEqual([critique, unjudged?.kind, judge.server.calls.length], [null, 'failed', calls]);
      assert.match(unjudged!.cause, cause);
    });
  }

  it('waits as long as Retry-After says', async () => {
    const times: number[] = [];
    await firstStep((call) =>
      times.push(Date.now()) === 1 ? { status: 429, headers: { 'retry-after': '1' } } : pass(call),
    );
    assert.ok(times[1]! - times[0]! >= 990);
  });

  it('does not sit out a Retry-After of an hour', async () => {
    const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
    const { unjudged } = await firstStep(() => ({ status: 429, headers: { 'retry-after': inAnHour } }));
    assert.match(unjudged!.cause, /asks to wait 3[56]\d\d s/);
  });

  it('stops asking once the key is refused, and keeps the key out of the cause', async () => {
    const critic = judge.critic(() => ({ status: 401, text: 'Bad key sk-0123456789' }), {
      concurrency: 1,
      key: 'sk-0123456789',
    });
    const trace = await critic.critique(targetOf(), STEPWISE);
    assert.deepEqual([outcomes(trace), judge.server.calls.length], [['failed', 'failed', 'failed'], 1]);
    assert.equal(trace.steps[2]!.unjudged!.cause, 'The server wants a valid key (HTTP 401): Bad key [key].');
  });

  it('says that a server cannot be reached', async () => {
    await judge.server.close();
    assert.match((await firstStep(pass)).unjudged!.cause, /cannot be reached \(ECONNREFUSED\)/);
  });

  it('leaves an overlong trace unjudged, whoever notices', async () => {
    const target = targetOf(['pears and more '.repeat(3000)]);
    const causeOf = async (...given: Parameters<typeof judge.critic>) =>
      (await judge.critic(...given).critique(target)).steps[0]!.unjudged!.cause;
    assert.match(await causeOf(pass, { contextTokens: 4096 }), /too long for a context of 4,096/);
    assert.equal(judge.server.calls.length, 0);
    assert.match(
      await causeOf(() => ({ status: 400, text: 'It exceeds the available context size' })),
      /too long/,
    );
    assert.match(await causeOf((call) => ({ text: pass(call), promptTokens: 4096 })), /read only part/);
    assert.equal(judge.server.calls.length, 2);
  });

  it('keeps what it has when cancelled', async () => {
    const cancel = new AbortController();
    const critic = judge.critic((call) => (call.steps[0] === 1 ? pass(call) : { manner: 'hang' }));
    const onEvent = ({ kind }: CritiqueEvent) => kind === 'step' && cancel.abort();
    assert.deepEqual(
      outcomes(await critic.critique(targetOf(), { ...STEPWISE, signal: cancel.signal, onEvent })),
      ['correct', 'cancelled', 'cancelled'],
    );
  });

  it('times out a backend that ignores its signal', async () => {
    const backend = {
      id: 'deaf',
      name: 'deaf',
      contextTokens: null,
      chat: () => new Promise<never>(() => {}),
    };
    const trace = await judge.engine
      .critic(backend, { cacheFolder: null, timeoutMs: 5, retryDelayMs: 1 })
      .critique(targetOf());
    assert.deepEqual(outcomes(trace), ['failed', 'failed', 'failed']);
  });
});

describe('an OpenAI-compatible server', () => {
  const judge = useJudge();

  it('may ignore `stream`', async () => {
    const trace = await judge
      .critic((call) => ({ text: pass(call), thinking: 'Hm.', manner: 'plain' }))
      .critique(targetOf());
    assert.equal(trace.steps[0]!.critique!.reasoning, 'Hm.\n\nI worked it out.');
  });

  for (const [parameter, complaint] of [
    ['logprobs', 'logprobs is not supported'],
    ['response_format', 'Bad request'],
    ['max_tokens', "Unsupported parameter: 'max_tokens'"],
  ] as const) {
    it(`may reject ${parameter}, which is then not sent again`, async () => {
      const script: Script = (call) =>
        parameter in call.body ? { status: 400, text: complaint } : pass(call);
      const trace = await judge.critic(script, { concurrency: 1 }).critique(targetOf(), STEPWISE);
      assert.deepEqual([outcomes(trace), judge.server.calls.length], [['correct', 'correct', 'correct'], 4]);
    });
  }

  it('gets its own key, and a redirect takes neither key nor trace elsewhere', async () => {
    const elsewhere = await startScriptedJudge(pass);
    const redirect = { status: 307, headers: { location: `${elsewhere.url}/chat/completions` } };
    const trace = await judge.critic(() => redirect, { key: 'sk-mine\n' }).critique(targetOf());
    await elsewhere.close();
    assert.equal(judge.server.calls[0]!.headers.authorization, 'Bearer sk-mine');
    assert.deepEqual([elsewhere.calls.length, outcomes(trace)[0]], [0, 'failed']);
  });

  it('lists its models and can be tested', async () => {
    const { url } = judge.server;
    assert.deepEqual(await listModels({ url }), [{ id: SCRIPTED_MODEL, contextTokens: 32768 }]);
    const backend = openAiBackend({ url, model: SCRIPTED_MODEL });
    assert.equal((await testConnection(backend)).works, true);
    judge.server.script = () => ({ status: 404, text: 'model not found' });
    assert.deepEqual(await testConnection(backend), {
      works: false,
      message: 'The server knows no such model or address (HTTP 404): model not found.',
    });
  });

  it('has one address however it is typed', () => {
    for (const typed of [
      'http://Host.test:81',
      ' http://host.test:81/v1/',
      'http://host.test:81/v1/chat/completions',
    ]) {
      assert.equal(baseUrlOf(typed), 'http://host.test:81/v1');
    }
    for (const typed of ['localhost:81', 'file:///v1', 'http://me:secret@host.test'])
      assert.throws(() => baseUrlOf(typed));
    assert.deepEqual(['http://[::1]:1', 'http://127.0.0.1.example.test'].map(isLoopback), [true, false]);
  });
});

describe('the reply cache', () => {
  const judge = useJudge();
  const entries = () =>
    readdirSync(judge.scratch.folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.json'))
      .map((name) => path.join(judge.scratch.folder, name));

  it('resumes without paying twice, and asks again what failed', async () => {
    await judge.critic((call) => (call.steps[0] === 2 ? 'Hm.' : pass(call))).critique(targetOf(), STEPWISE);
    const trace = await judge.critic(pass).critique(targetOf(), STEPWISE);
    assert.deepEqual(outcomes(trace), ['correct', 'correct', 'correct']);
    assert.deepEqual([trace.review.usage.calls, trace.review.usage.cached], [1, 2]);
  });

  it('goes by content, so an edit costs only the steps from it on', async () => {
    await judge.critic(pass).critique(targetOf(), STEPWISE);
    const trace = await judge
      .critic(pass)
      .critique(targetOf(STEPS.with(2, 'She has 17.'), { id: 'other' }), STEPWISE);
    assert.equal(trace.review.usage.calls, 1);
  });

  it('tells what is known, with its votes and probabilities, and makes no call', async () => {
    const critic = judge.critic((call) => ({
      text: faulting({ 2: FAULT })(call),
      chances: { incorrect: 0.9, correct: 0.1 },
    }));
    assert.deepEqual(outcomes(await critic.known(targetOf())), ['not-asked', 'not-asked', 'not-asked']);
    for (const effort of ['quick', 'recheck', 'thorough'] as const) {
      const { steps } = await critic.critique(targetOf(), { steps: 1, effort });
      assert.deepEqual((await critic.known(targetOf())).steps, steps);
    }
    assert.equal(judge.server.calls.length, 4);
  });

  it('takes a damaged entry, or one of another version, for a miss', async () => {
    await judge.critic(pass).critique(targetOf(), STEPWISE);
    const [damaged, newer] = entries().filter((file) => readFileSync(file, 'utf8').includes('"text"')) as [
      string,
      string,
    ];
    writeFileSync(damaged, '{"version":1,"te');
    writeFileSync(newer, readFileSync(newer, 'utf8').replace(/"version":\d+/, '"version":999'));
    assert.equal((await judge.critic(pass).critique(targetOf(), STEPWISE)).review.usage.calls, 2);
  });

  const LISTINGS = {
    'a digest': (digest: string) => ({ '/v1/models': { data: [{ id: SCRIPTED_MODEL, digest }] } }),
    "vLLM's path": (root: string) => ({
      '/v1/models': { data: [{ id: SCRIPTED_MODEL, root, created: Math.random() }] },
    }),
  };
  for (const [sign, listingOf] of Object.entries(LISTINGS)) {
    it(`asks again when ${sign} shows other weights behind the name`, async () => {
      const callsWith = async (weights: string) => {
        judge.server.listings = listingOf(weights);
        return (await judge.critic(pass).critique(targetOf(), STEPWISE)).review.usage.calls;
      };
      assert.deepEqual([await callsWith('a'), await callsWith('a'), await callsWith('b')], [3, 0, 3]);
    });
  }

  it('asks again after a week where the server does not say which weights it has', async () => {
    await judge.critic(pass).critique(targetOf(), STEPWISE);
    const lastWeek = new Date(Date.now() - 8 * 24 * 3_600_000);
    for (const entry of entries()) utimesSync(entry, lastWeek, lastWeek);
    assert.equal((await judge.critic(pass).critique(targetOf(), STEPWISE)).review.usage.calls, 3);
  });

  it('keeps no rewrite that failed the checks', async () => {
    const rewrite = (step: string) =>
      judge
        .critic(() => JSON.stringify({ analysis: '', steps: [step] }))
        .rewrite(targetOf(), { step: 1, extent: 'step' });
    assert.ok('declined' in (await rewrite('So 12 - 5 = 8.')));
    assert.ok('edits' in (await rewrite('So 12 - 5 = 7.')));
  });

  it('goes on, and says so, when it cannot be written', async () => {
    const critic = judge.critic(pass, { cacheFolder: judge.scratch.write('a-file', '') });
    assert.deepEqual(outcomes(await critic.critique(targetOf(), STEPWISE)), [
      'correct',
      'correct',
      'correct',
    ]);
    assert.match(critic.cacheFailure!, /could not be cached/);
  });
});
