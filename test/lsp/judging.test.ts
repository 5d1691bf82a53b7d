import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  CancellationTokenSource,
  type CodeAction,
  type Hover,
  type MarkupContent,
} from 'vscode-languageserver';
import { chatWithEditorModel } from '../../client/src/models/editor-models';
import type { CritiquedTrace, CritiqueEvent } from '../../server/src/protocol/critique';
import { partSender, request as send } from '../../server/src/protocol/requesting';
import { advance, draftText, NO_PROGRESS } from '../../server/src/protocol/progress';
import { eventually } from '../support/eventually';
import { fakeEditorApi } from '../support/fake-editor-api';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_DOCUMENT, SOUND_STEPS } from '../support/plums';
import { faulting, type ScriptedJudge, startScriptedJudge, verdicts } from '../support/scripted-judge';
import { WHALE_DOCUMENT, WHALE_FAULT, WHALE_STEPS } from '../support/whale';
import { type Client, connect, RICH_CLIENT } from './connection';

describe('the language server, with a judge', () => {
  const cache = mkdtempSync(path.join(tmpdir(), 'steplint-cache-'));
  const events: CritiqueEvent[] = [];
  const keys: Record<string, string> = {};
  let client: Client;
  let judge: ScriptedJudge;
  let modelCount = 0;

  before(async () => {
    judge = await startScriptedJudge(faulting());
    client = await connect(RICH_CLIENT, { STEPLINT_CACHE_DIR: cache });
    client.rpc.onRequest('steplint/judgeKey', ({ endpoint }: { endpoint: string }) => keys[endpoint] ?? null);
  });
  beforeEach(() => {
    judge.script = faulting({ 2: WHALE_FAULT });
    judge.calls.length = events.length = 0;
    choose({});
  });
  after(async () => {
    await client.stop();
    await judge.close();
    rmSync(cache, { recursive: true });
  });

  /** Each model has its own entries in the cache. */
  function choose(setup: object) {
    const model = `model-${++modelCount}`;
    client.settings.judge = {
      endpoint: judge.url,
      model,
      contextTokens: null,
      method: 'stepwise',
      effort: 'quick',
      ...setup,
    };
  }

  /** What the panel showed of the reply just before the step's verdict came. */
  const lastDraft = (step: number) =>
    draftText(events.filter(({ kind }) => kind !== 'step').reduce(advance, NO_PROGRESS), step);

  async function open(text = WHALE_DOCUMENT, name?: string, language?: string) {
    const file = await client.open(text, name, language);
    const request = (method: string, params: object = {}, { token } = new CancellationTokenSource()) => {
      const place = { uri: file.uri, version: file.document.version, position: { line: 0, character: 0 } };
      const watcher = { token, onPart: (event: CritiqueEvent) => events.push(event) };
      return send<Record<string, never>, CritiqueEvent>(
        client.rpc,
        `steplint/${method}`,
        { ...place, ...params },
        watcher,
      );
    };
    const trace = async (): Promise<CritiquedTrace> => (await request('trace')).trace;
    return {
      ...file,
      request,
      trace,
      verdicts: async () => (await trace()).steps.map(({ critique }) => critique?.verdict ?? null),
      hover: async (needle: string) =>
        ((await file.ask<Hover>('hover', { position: file.at(needle) })).contents as MarkupContent).value,
      actions: (needle: string) =>
        file.ask<CodeAction[]>('codeAction', {
          range: { start: file.at(needle), end: file.at(needle) },
          context: { diagnostics: [] },
        }),
    };
  }

  it('makes no call for opening, hovering, listing fixes or estimating', async () => {
    const file = await open(SLIPPED_DOCUMENT);
    assert.doesNotMatch(await file.hover('88'), /Judge/);
    const titles = (await file.actions('88')).map(({ title }) => title);
    assert.deepEqual(titles.slice(-3, -1), ['Rewrite this step…', 'Rewrite from here…']);
    assert.deepEqual(await file.actions('There are'), []);
    assert.deepEqual(await file.request('estimate', { steps: 'all' }), { fewest: 3, most: 3 });
    assert.deepEqual(await file.request('estimate', { steps: 'suspects' }), { fewest: 2, most: 2 });
    assert.equal(judge.calls.length, 0);
  });

  it('streams a critique, then shows it as a warning and in the hover', async () => {
    const file = await open();
    await file.request('critique', { steps: 'all' });
    const progress = events.reduce(advance, NO_PROGRESS);
    assert.deepEqual(progress.asked, [0, 1, 2]);
    assert.equal(lastDraft(1), WHALE_FAULT.reason);
    assert.equal(progress.judgements[1]?.critique?.reason, WHALE_FAULT.reason);
    assert.deepEqual(progress.usage, { calls: 3, cached: 0, inputTokens: 300, outputTokens: 60 });

    const warning = (await file.diagnostics()).find(({ code }) => code === 'judged-wrong')!;
    assert.equal(file.document.getText(warning.range), WHALE_FAULT.quote);
    assert.match(
      await file.hover('so a whale'),
      /Judge:\*\* incorrect\n\n“Everything.*Living in the sea.*\n\nClassify/,
    );
    assert.doesNotMatch(await file.hover('the sea is a fish'), /Living in the sea/);
  });

  it("hides a critiqued trace's finding once it is dismissed, and keeps the critiques", async () => {
    const file = await open(WHALE_DOCUMENT, pathToFileURL(path.join(cache, 'whale.trace')).href);
    await file.request('critique', { steps: 'all' });
    const dismissal = (await file.actions(WHALE_FAULT.quote)).find(({ title }) =>
      title.startsWith('Dismiss this judged'),
    );
    await client.rpc.sendRequest('workspace/executeCommand', dismissal!.command);
    assert.deepEqual(
      (await file.trace()).dismissed.map(({ rule }) => rule),
      ['judged-wrong'],
    );
    assert.deepEqual(await file.verdicts(), ['correct', 'incorrect', 'correct']);
  });

  it('drops the critiques that rest on an edited step, and has them back after an undo or a reopening', async () => {
    const file = await open();
    await file.request('critique', { steps: 'all' });
    await file.change(`\n${WHALE_DOCUMENT.replace('Everything in', 'Most of')}`);
    assert.deepEqual(await file.verdicts(), ['correct', null, null]);
    assert.ok((await file.diagnostics()).every(({ code }) => code !== 'judged-wrong'));
    await file.change(WHALE_DOCUMENT);
    assert.deepEqual(await file.verdicts(), ['correct', 'incorrect', 'correct']);
    assert.deepEqual(await (await open()).verdicts(), ['correct', 'incorrect', 'correct']);
    assert.equal(judge.calls.length, 3);
  });

  it('dismisses a critique with its warning, until the step is asked about again', async () => {
    const file = await open();
    await file.request('critique', { steps: 'all' });
    await file.request('dismiss', { step: 1 });
    assert.deepEqual(await file.verdicts(), ['correct', null, 'correct']);
    assert.ok((await file.diagnostics()).every(({ code }) => code !== 'judged-wrong'));
    await file.request('critique', { steps: 1 });
    assert.deepEqual(await file.verdicts(), ['correct', 'incorrect', 'correct']);
  });

  it('keeps what has arrived when it is cancelled', async () => {
    judge.script = (call) => (call.steps[0] === 1 ? faulting()(call) : { manner: 'hang' });
    const file = await open();
    const cancellation = new CancellationTokenSource();
    const done = file.request('critique', { steps: 'all' }, cancellation);
    await eventually(() => assert.ok(events.some(({ kind }) => kind === 'step')));
    cancellation.cancel();
    await done;
    const kinds = (await file.trace()).steps.map(({ unjudged }) => unjudged?.kind);
    assert.deepEqual(kinds, [undefined, 'cancelled', 'cancelled']);
  });

  it('gives the cause for a step that the judge failed on, also after a dismissal', async () => {
    judge.script = (call) => (call.steps[0] === 2 ? 'No idea.' : faulting()(call));
    const file = await open();
    await file.request('critique', { steps: 'all' });
    assert.match(await file.hover('Everything'), /Unjudged:\*\* .*malformed/);
    await file.request('dismiss', { step: 0 });
    assert.match(await file.hover('Everything'), /Unjudged:\*\* .*malformed/);
  });

  it("keeps a critique's markup as text in the hover", async () => {
    const markup = '![a](b.png) [c](command:d) <img src=e>';
    judge.script = faulting({ 2: { ...WHALE_FAULT, reason: markup, directive: markup } });
    const file = await open();
    await file.request('critique', { steps: 1 });
    const escaped = String.raw`!\[a\](b.png) \[c\](command:d) \<img src=e\>`;
    assert.equal((await file.hover('so a whale')).split(escaped).length, 3);
  });

  it("offers the critique's rewrite, judged again, rescored and tied to its version", async () => {
    const file = await open();
    await file.request('critique', { steps: 1 });
    judge.script = faulting();
    const fix = await file.request('rewrite', { step: 1, extent: 'step' });
    assert.equal(file.edited(fix.edits), WHALE_DOCUMENT.replace(WHALE_STEPS[1], WHALE_FAULT.rewrite));
    assert.equal(fix.version, 1);
    assert.match(
      fix.description,
      /^With the rewrite: the judge finds the step correct.* Before: the judge finds the step incorrect/,
    );
    assert.equal(judge.calls.length, 2);

    await file.change(`${WHALE_DOCUMENT}\n`);
    await assert.rejects(
      file.request('rewrite', { step: 1, extent: 'step', version: 1 }),
      /text has changed/,
    );
  });

  it('rewrites from a step to the answer, and declines a rewrite that fails the checks', async () => {
    const file = await open(SLIPPED_DOCUMENT);
    judge.script = () => JSON.stringify({ steps: SOUND_STEPS.slice(1), closing: '79' });
    const fix = await file.request('rewrite', { step: 1, extent: 'rest' });
    assert.equal(file.edited(fix.edits), SOUND_DOCUMENT);
    assert.match(fix.description, /answer 79, as expected.*Before: .*first error in step 2/);

    judge.script = () => JSON.stringify({ steps: ['That is 7 * 12 = 90 plums.'] });
    assert.match((await file.request('rewrite', { step: 1, extent: 'step' })).declined, /failed the checks/);
  });

  it("suggests a prompt change from one trace's faults or the file's", async () => {
    const change = { reason: 'It slips.', replaces: null, instruction: 'Check each product.' };
    judge.script = () => JSON.stringify({ changes: [change] });
    const records = [recordOf('a', SLIPPED_STEPS), recordOf('b', SOUND_STEPS), recordOf('c', SLIPPED_STEPS)];
    const file = await open(records.join('\n'), 'r.jsonl', 'jsonl');
    const one = await file.request('suggestPrompt', { scope: 'trace' });
    assert.deepEqual([one.changes, one.traces], [[change], 1]);
    assert.equal((await file.request('suggestPrompt', { scope: 'file' })).traces, 2);
  });

  it('sends a key to its own endpoint alone', async () => {
    const other = await startScriptedJudge(faulting());
    try {
      keys[judge.url] = 'plum-key';
      await (await open()).request('critique', { steps: 0 });
      choose({ endpoint: other.url });
      await (await open()).request('critique', { steps: 0 });
      const sent = [judge, other].map(({ calls }) => calls[0].headers.authorization);
      assert.deepEqual(sent, ['Bearer plum-key', undefined]);
    } finally {
      await other.close();
    }
  });

  it("holds a call to the settings' time-out and longest reply", async () => {
    client.settings.judge = { ...(client.settings.judge as object), timeout: 1, maxTokens: 300 };
    judge.script = () => ({ manner: 'hang' });
    const file = await open();
    await file.request('critique', { steps: 1 });
    assert.deepEqual(
      judge.calls.map(({ body }) => body['max_tokens']),
      [300, 300],
    );
  });

  it('asks nothing of any model while the client names no judge', async () => {
    client.settings.judge = null;
    await assert.rejects((await open()).request('critique', { steps: 'all' }), /No judge is chosen/);
    assert.equal(judge.calls.length, 0);
  });

  describe("that is one of the editor's models, here a fake", () => {
    function relayTo(reply: () => string) {
      choose({ endpoint: 'vscode', model: `fake/model-${modelCount}` });
      const api = fakeEditorApi(`model-${modelCount - 1}`, reply);
      client.rpc.onRequest('steplint/chat', (call: never, token) =>
        chatWithEditorModel(api, call, partSender(client.rpc, call), token),
      );
    }

    it('streams through the client, and counts the tokens', async () => {
      relayTo(() => verdicts({ step: 2, verdict: 'incorrect', ...WHALE_FAULT }));
      const file = await open();
      await file.request('critique', { steps: 1 });
      assert.deepEqual(await file.verdicts(), [null, 'incorrect', null]);
      assert.equal(lastDraft(1), WHALE_FAULT.reason);
      assert.ok((await file.trace()).review.usage.outputTokens > 20);
    });

    for (const [name, calls] of [
      ['ChatQuotaExceeded', 1],
      ['ChatRateLimited', 3],
    ] as const) {
      it(`makes ${calls} of 3 attempts after Copilot's ${name}`, async () => {
        let attempts = 0;
        relayTo(() => {
          attempts++;
          throw Object.assign(
            new Error('Sorry, you are over your ' + (calls === 1 ? 'quota.' : 'token limit.')),
            { name },
          );
        });
        const file = await open();
        await file.request('critique', { steps: 1 });
        assert.equal(attempts, calls);
      });
    }

    it('does not ask again once the user has withheld consent', async () => {
      let attempts = 0;
      relayTo(() => {
        attempts++;
        throw Object.assign(new Error('Consent was not given.'), { code: 'NoPermissions' });
      });
      const file = await open();
      await file.request('critique', { steps: 1 });
      assert.match((await file.trace()).steps[1].unjudged!.cause, /Consent was not given/);
      assert.equal(attempts, 1);
    });
  });
});
