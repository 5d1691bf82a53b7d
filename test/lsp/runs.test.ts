import assert from 'node:assert/strict';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CodeLens } from 'vscode-languageserver';
import {
  CONFIRM_CALLS_REQUEST,
  type PlannedCalls,
  RUN_NOTIFICATION,
  type RunEvent,
  type RunRequests,
} from '../../server/src/protocol/run-requests';
import { idsIn, stockRecord, stockRun } from '../support/made-up-runs';
import { useScratch } from '../support/scratch';
import { type Client, connect, RICH_CLIENT } from './connection';

const SAMPLES = stockRecord(1, 'slip', 'a') + stockRecord(1, 'none', 'b') + stockRecord(1, 'slip', 'c');

describe('the language server, on whole runs', () => {
  const scratch = useScratch();
  const events: RunEvent[] = [];
  let client: Client;
  before(async () => {
    client = await connect(RICH_CLIENT);
    client.rpc.onNotification(RUN_NOTIFICATION, (event: RunEvent) => void events.push(event));
  });
  after(() => client.stop());

  const uriOf = (name: string, content?: string) =>
    pathToFileURL(content === undefined ? path.join(scratch.folder, name) : scratch.write(name, content))
      .href;
  const ask = <Method extends keyof RunRequests>(method: Method, params: RunRequests[Method]['params']) =>
    client.rpc.sendRequest<RunRequests[Method]['result']>(method, params);

  it('sends rows as events, exports them, and forgets a closed page', async () => {
    const run = uriOf('run.jsonl', stockRun(3, { 2: 'slip' }));
    await ask('steplint/explore', { view: 1, run, afresh: true, scores: true });
    const rows = events.flatMap((event) => ('update' in event ? event.update.rows : []));
    assert.deepEqual(
      [rows[0]?.result, rows.findLast(({ index }) => index === 1)?.result?.suspect],
      [null, 1],
    );
    const order = { view: 1, kind: 'records', keys: [rows[1].key], target: uriOf('kept.jsonl') } as const;
    await ask('steplint/exportRows', order);
    assert.deepEqual(idsIn(path.join(scratch.folder, 'kept.jsonl')), ['stock-2']);
    await ask('steplint/closeRun', { view: 1 });
    await assert.rejects(ask('steplint/exportRows', order), /Reload the page/);
  });

  it('compares a file with a folder, and sees a change to either', async () => {
    scratch.write('new/part.jsonl', stockRun(3, { 2: 'slip' }));
    const order = { view: 2, afresh: false, old: uriOf('old.jsonl', stockRun(3)), new: uriOf('new') };
    const { worse, pairs } = await ask('steplint/compare', order);
    assert.deepEqual(worse, ['stock-2']);
    assert.match((await ask('steplint/runTrace', pairs[0]!.new)).summary, /^first error in step 2/);
    scratch.write('new/part.jsonl', stockRecord(3, 'slip') + stockRecord(1, 'none'));
    await assert.rejects(ask('steplint/runTrace', pairs[0]!.new), /has changed/);
    assert.deepEqual((await ask('steplint/compare', order)).worse, ['stock-3']);
  });

  it('ranks by each method, keeps what could not be read, and exports the picks', async () => {
    const order = {
      view: 3,
      afresh: false,
      run: uriOf('samples.jsonl', `${SAMPLES}{oops}\n`),
      usesJudge: false,
    };
    const vote = await ask('steplint/rank', { ...order, by: 'vote' });
    const best = await ask('steplint/rank', { ...order, by: 'best' });
    assert.deepEqual([vote.groups[0]?.outcome, best.groups[0]?.best], ['incorrect', 'b']);
    assert.deepEqual(
      best.problems.map(({ line }) => line),
      [3],
    );
    await ask('steplint/exportPicks', { view: 3, target: uriOf('picks.jsonl') });
    assert.deepEqual(idsIn(path.join(scratch.folder, 'picks.jsonl')), ['b']);
  });

  it('asks the user before it calls a judge', async () => {
    const run = uriOf('samples.jsonl', SAMPLES);
    const order = { view: 4, afresh: false, run, by: 'knockout', usesJudge: true } as const;
    await assert.rejects(ask('steplint/rank', order), /No judge is chosen/);
    const asked: PlannedCalls[] = [];
    client.settings.judge = {
      endpoint: 'vscode',
      model: 'mine',
      contextTokens: null,
      method: 'whole',
      effort: 'quick',
    };
    client.rpc.onRequest(CONFIRM_CALLS_REQUEST, (calls: PlannedCalls) => asked.push(calls) < 0);
    await assert.rejects(ask('steplint/rank', order), /not asked/);
    assert.deepEqual(asked, [{ fewest: 4, most: 4, model: 'mine' }]);
    delete client.settings.judge;
  });

  it('puts a lens on a data file, and offers ranking where a problem has several samples', async () => {
    const commandsOn = async (name: string, text: string) => {
      const document = await client.open(text, uriOf(name, text), 'jsonl');
      const lenses = await document.ask<CodeLens[]>('codeLens');
      return lenses
        .map(({ command }) => command?.title ?? '')
        .filter((title) => /^(Explore|Compare|Rank)/.test(title));
    };
    assert.deepEqual(await commandsOn('one.jsonl', stockRun(1)), []);
    assert.deepEqual(await commandsOn('run.jsonl', stockRun(2)), ['Explore run', 'Compare…']);
    assert.deepEqual(await commandsOn('samples.jsonl', SAMPLES), ['Explore run', 'Compare…', 'Rank samples']);
  });
});
