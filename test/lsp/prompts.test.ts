import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CancellationTokenSource } from 'vscode-languageserver';
import type { Judge } from '../../server/src/protocol/judging';
import type { TryChoices } from '../../server/src/protocol/prompts';
import { eventually } from '../support/eventually';
import { FAILED_RUN } from '../support/refund-runs';
import { useScratch } from '../support/scratch';
import { type ScriptedJudge, startScriptedJudge } from '../support/scripted-judge';
import { policyWith, walk } from '../support/scripted-policy';
import { SHOP_CURE, SHOP_PROMPT, SHOP_RUN, shopkeeper } from '../support/shopkeeper';
import { type Client, connect, RICH_CLIENT } from './connection';

describe("the language server, with the user's own model", () => {
  const scratch = useScratch();
  const cache = mkdtempSync(path.join(tmpdir(), 'steplint-cache-'));
  const uriOf = (name: string) => pathToFileURL(path.join(scratch.folder, name)).href;
  let client: Client;
  let model: ScriptedJudge;
  let judge: ScriptedJudge;
  let policy: Judge;
  let modelCount = 0;

  before(async () => {
    [model, judge] = await Promise.all([startScriptedJudge(shopkeeper), startScriptedJudge(shopkeeper)]);
    client = await connect(RICH_CLIENT, { STEPLINT_CACHE_DIR: cache });
    client.rpc.onRequest('steplint/judgeKey', ({ endpoint }: { endpoint: string }) =>
      endpoint === model.url ? 'own-key' : null,
    );
  });
  beforeEach(() => {
    scratch.write('run.jsonl', SHOP_RUN);
    model.script = shopkeeper;
    model.calls.length = judge.calls.length = 0;
    client.settings.judge = null;
    // Each model has its own entries in the cache.
    policy = { endpoint: model.url, model: `model-${++modelCount}`, contextTokens: null };
  });
  after(async () => {
    await Promise.all([client.stop(), model.close(), judge.close()]);
    rmSync(cache, { recursive: true });
  });

  const orderFor = (choices: Partial<TryChoices> = {}) => ({
    ...{ run: uriOf('run.jsonl'), target: uriOf('new.jsonl'), policy, prompt: SHOP_CURE },
    ...choices,
  });
  const compare = (only: readonly string[] | null) =>
    client.request('steplint/compare', {
      old: uriOf('run.jsonl'),
      new: uriOf('new.jsonl'),
      only: only ?? undefined,
    });

  it("gives a run's prompt and a try's cost without a call, and tries the failed traces with no judge", async () => {
    const own = await client.request('steplint/runPrompt', { run: uriOf('run.jsonl') });
    assert.deepEqual(own, { prompt: SHOP_PROMPT, variants: 1 });
    const order = orderFor({ failed: true });
    assert.equal((await client.request('steplint/estimateTry', order)).most, 8);
    assert.equal(model.calls.length, 0);

    const said: unknown[] = [];
    const onProgress = ({ message }: { message?: string }) => said.push(message);
    const { calls, only } = await client.request('steplint/try', order, { onProgress });
    assert.deepEqual(calls, { planned: 8, answered: 8, failed: 0 });
    assert.match(said.join(), /\d of 8 calls/);
    assert.ok(model.calls.every(({ headers }) => headers.authorization === 'Bearer own-key'));
    const { better, unpaired } = await compare(only);
    assert.deepEqual([better.length, unpaired], [8, []]);
  });

  it('tries the trace that the editor finds at a place, in a data file or a document', async () => {
    scratch.write(
      'a.trace',
      'Problem: What is 2 + 2?\n\n1. 2 + 2 = 5.\n\nProblem: What is 3 + 3?\n\n1. 3 + 3 = 7.\n',
    );
    for (const [name, line, asked] of [
      ['run.jsonl', 5, /kettle/],
      ['a.trace', 6, /3 \+ 3/],
    ] as const) {
      const source = { uri: uriOf(name), isUnsaved: false };
      await client.open(readFileSync(path.join(scratch.folder, name), 'utf8'), source.uri);
      const query = { at: { line, character: 3 } };
      const found = await client.request('steplint/findRecord', { source, query });
      const order = { ...orderFor({ digests: [found!.anchor.digest!] }), run: source.uri };
      assert.equal((await client.request('steplint/try', order)).calls.answered, 1);
      assert.match(model.calls.at(-1)!.prompt, asked);
    }
  });

  it('counts a failed call apart, and asks only for what is missing when the order is sent again', async () => {
    model.script = (call) =>
      call.prompt.includes('kettle') ? { status: 400, text: 'No.' } : shopkeeper(call);
    const first = await client.request('steplint/try', orderFor());
    assert.deepEqual(first.calls, { planned: 24, answered: 23, failed: 1 });
    assert.deepEqual((await compare(first.only)).worse, []);

    model.script = shopkeeper;
    const second = await client.request('steplint/try', orderFor());
    assert.deepEqual([second.calls.answered, second.usage.calls], [24, 1]);
  });

  it('answers with what it has when it is cancelled, and resumes', async () => {
    model.script = (call) => (call.index < 5 ? shopkeeper(call) : { manner: 'hang' });
    const cancellation = new CancellationTokenSource();
    const trying = client.request('steplint/try', orderFor(), { token: cancellation.token });
    await eventually(() => assert.ok(model.calls.length > 6));
    cancellation.cancel();
    const { isCancelled, calls } = await trying;
    assert.deepEqual([isCancelled, calls.failed, calls.answered > 0], [true, 0, true]);

    model.script = shopkeeper;
    const { usage } = await client.request('steplint/try', orderFor());
    assert.equal(usage.calls, 24 - calls.answered);
  });

  it('writes over no file that it did not make', async () => {
    const file = scratch.write('new.jsonl', SHOP_RUN);
    await assert.rejects(client.request('steplint/try', orderFor()), /new\.jsonl/);
    assert.deepEqual([model.calls.length, readFileSync(file, 'utf8')], [0, SHOP_RUN]);
  });

  it("samples an agent's faulty step again, and leaves nothing to compare", async () => {
    scratch.write('run.jsonl', FAILED_RUN!);
    model.script = () => 'Shall I leave the shipping out?';
    const { replays, only } = await client.request('steplint/try', orderFor());
    const [{ step, samples, differs, matches }] = replays;
    assert.deepEqual([step, samples, differs, matches, only], [3, 4, 4, 0, []]);
  });

  it('improves a prompt with the judge proposing and the model answering', async () => {
    const order = { run: uriOf('run.jsonl'), policy, prompt: SHOP_PROMPT, budget: 200 };
    assert.equal((await client.request('steplint/estimateImprove', order)).most, 200);
    await assert.rejects(client.request('steplint/improve', order), /No judge is chosen/);
    assert.equal(model.calls.length, 0);

    client.settings.judge = { endpoint: judge.url, model: 'judge', contextTokens: null, method: 'auto' };
    const { accepted, prompt, heldOut } = await client.request('steplint/improve', order);
    assert.deepEqual([accepted, heldOut.before, heldOut.after], [true, 0, 1]);
    assert.ok(prompt.startsWith(SHOP_PROMPT) && prompt.endsWith(SHOP_CURE));
    assert.deepEqual(new Set(judge.calls.map(({ headers }) => headers.authorization)), new Set([undefined]));
  });

  it('rolls a trace out on it, with no judge', async () => {
    model.script = policyWith((length) => (length <= 1 ? 1 : 0));
    const { problem, steps } = walk(3);
    const { uri } = await client.open(
      `Problem: ${problem}\n\n${steps.join('\n\n')}\n\nAnswer: 7\n\nReference: 42\n`,
    );
    const place = { uri, version: 1, position: { line: 0, character: 0 } };
    const result = await client.request('steplint/rollOut', { ...place, policy, rollouts: 2 });
    assert.deepEqual([result.policy, result.deadEnd], [policy.model, 1]);
  });
});
