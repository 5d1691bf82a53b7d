import assert from 'node:assert/strict';
import { CancellationTokenSource, type Hover } from 'vscode-languageserver/node';
import { markText } from '../../server/src/protocol/marks';
import { SCORER_NOTIFICATION, VIEW_NOTIFICATION } from '../../server/src/protocol/messages';
import type { ScorerStatus } from '../../server/src/protocol/models';
import { PRM, useHub } from '../models/support';
import { eventually } from '../support/eventually';
import { stallAfter } from '../support/loopback-hub';
import { gate, SERVED_PRM, startVllm, type LoopbackVllm } from '../support/loopback-vllm';
import { recordOf, SLIPPED_DOCUMENT, SOUND_DOCUMENT } from '../support/plums';
import { tinyModelFiles } from '../support/tiny-model-files';
import { type Client, connect, RICH_CLIENT } from './connection';

type Opened = Awaited<ReturnType<Client['open']>>;

describe('a slow scorer in the language server', () => {
  const setting = useHub();
  let [client, vllm, statuses] = [
    undefined as unknown as Client,
    undefined as unknown as LoopbackVllm,
    [] as ScorerStatus[],
  ];
  beforeEach(async () => {
    [client, vllm, statuses] = [await connect(RICH_CLIENT), await startVllm(), []];
    client.rpc.onNotification(SCORER_NOTIFICATION, (status: ScorerStatus) => void statuses.push(status));
    client.rpc.onRequest('steplint/scorer', () => client.settings.scorer ?? null);
    choose(SERVED_PRM, vllm.url);
  });
  afterEach(() => Promise.all([client.stop(), vllm.close()]));

  const choose = (model: string, endpoint: string | null = null) =>
    void (client.settings.scorer = { model, endpoint, stepSeparator: null });
  const gutter = async (opened: Opened) =>
    (await opened.overview()).traces.flatMap((trace) =>
      trace.gutter.map((mark) => (mark.isStandIn ? 'built-in' : markText(mark))),
    );
  const shows = (opened: Opened, marks: string[]) =>
    eventually(async () => assert.deepEqual(await gutter(opened), marks));
  const finished = (opened: Opened) =>
    eventually(async () => assert.ok((await opened.overview()).isComplete));

  it('shows built-in scores, proofs and hovers while the scorer has yet to answer', async () => {
    const held = gate();
    vllm.intercept = held.wait;
    const opened = await client.open(SLIPPED_DOCUMENT);
    await shows(opened, ['built-in', '✗ 0', 'built-in']);
    assert.match(
      JSON.stringify(await opened.ask<Hover>('hover', { position: opened.at('There are') })),
      /built-in score \d+/,
    );
    assert.equal((await opened.overview()).isComplete, false);
    held.open();
    await shows(opened, ['· 77', '✗ 0', '↳']);
    await finished(opened);
  });

  it('keeps the scores before an edit, and drops the answer for a text that is gone', async () => {
    const opened = await client.open(SOUND_DOCUMENT);
    await shows(opened, ['· 77', '· 77', '· 77']);
    const held = gate();
    vllm.intercept = held.wait;
    await opened.change(SOUND_DOCUMENT.replace('Eating', 'A dubious eating of'));
    await shows(opened, ['· 77', '· 77', 'built-in']);
    await eventually(() => assert.equal(vllm.calls.length, 2));
    await opened.change(SOUND_DOCUMENT.replace('Eating', 'Taking'));
    await eventually(() => assert.equal(vllm.calls.length, 3));
    held.open();
    await finished(opened);
    assert.deepEqual([await gutter(opened), await opened.diagnostics()], [['· 77', '· 77', '· 77'], []]);
  });

  it('scores what is on screen first, leaves the far end of a long file, and follows a scroll', async () => {
    const uri = 'untitled:/long.jsonl';
    const view = (first: number) =>
      client.rpc.sendNotification(VIEW_NOTIFICATION, { visible: [{ uri, first, last: first + 2 }] });
    await view(100);
    const lines = Array.from({ length: 120 }, (_, index) => recordOf(`t${index}`, [`Note number ${index}.`]));
    const opened = await client.open(lines.join('\n'), uri, 'jsonl');
    await finished(opened);
    assert.match(vllm.calls[0]!.input[0]!, /number 100\./);
    assert.deepEqual([vllm.calls.length, (await gutter(opened))[0]], [50, 'built-in']);
    await view(0);
    await eventually(async () => assert.equal((await gutter(opened))[0], '· 77'));
  });

  it('lets the built-in scorer stand in for one that fails, says why, and recovers when told to', async () => {
    vllm.intercept = (response) => response.writeHead(403).end();
    const opened = await client.open(SOUND_DOCUMENT);
    await finished(opened);
    assert.deepEqual(await gutter(opened), ['built-in', 'built-in', 'built-in']);
    assert.match(JSON.stringify(statuses.at(-1)), /"failed".*403/);
    vllm.intercept = () => false;
    await client.rpc.sendRequest('steplint/restartScorer', {});
    await shows(opened, ['· 77', '· 77', '· 77']);
  });

  it('downloads nothing for a setting, but does when asked, with progress and a way to cancel', async () => {
    choose(PRM);
    const opened = await client.open(SOUND_DOCUMENT);
    await finished(opened);
    assert.match(JSON.stringify(statuses.at(-1)), /is not on this machine/);
    assert.deepEqual(setting.hub.calls, []);

    const messages: (string | undefined)[] = [];
    setting.hub.fault = stallAfter(1000);
    const cancel = new CancellationTokenSource();
    const cancelled = client.request('steplint/addModel', { name: PRM }, { token: cancel.token });
    await eventually(() => assert.equal(setting.hub.weightCalls.length, 1));
    cancel.cancel();
    await assert.rejects(cancelled);
    setting.hub.fault = () => false;
    await client.request(
      'steplint/addModel',
      { name: PRM },
      { onProgress: ({ message }) => messages.push(message) },
    );
    assert.match(messages.join('\n'), /^Downloading: .* of /m);
    await client.rpc.sendRequest('steplint/restartScorer', {});
    await eventually(async () => assert.ok(!(await gutter(opened)).includes('built-in')));
  });

  it('tries a local judge, and downloads none for a setting', async () => {
    const judge = {
      endpoint: 'local',
      model: setting.folderOf('chat', tinyModelFiles('causal')),
      contextTokens: null,
      method: 'whole',
    };
    assert.match(
      JSON.stringify(await client.rpc.sendRequest('steplint/tryJudge', judge)),
      /"failed".*context holds 1024/,
    );
    await assert.rejects(
      client.rpc.sendRequest('steplint/tryJudge', { ...judge, model: 'plums/chat' }),
      /not on this machine/,
    );
  });

  it("takes another editor's scorer from the command line, and never from its settings", async () => {
    const plain = await connect({ capabilities: { workspace: { configuration: true } } }, {}, [
      '--model',
      SERVED_PRM,
      '--model-url',
      vllm.url,
    ]);
    plain.settings.scorer = { model: PRM };
    const opened = await plain.open(SOUND_DOCUMENT.replace('Eating', 'A dubious eating of'));
    await eventually(async () =>
      assert.match(JSON.stringify(await opened.diagnostics()), /it gives 5 of 100/),
    );
    await plain.stop();
    assert.deepEqual(setting.hub.calls, []);
  });
});
