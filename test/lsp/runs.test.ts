import assert from 'node:assert/strict';
import { cpSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CancellationTokenSource, type CodeLens } from 'vscode-languageserver';
import type { RunRow } from '../../server/src/protocol/explorer';
import type { WorkDone } from '../../server/src/protocol/requesting';
import { eventually } from '../support/eventually';
import { FIG_RUNS, jsonLines } from '../support/figs';
import { idsIn, stockRecord, stockRun } from '../support/made-up-runs';
import { useScratch } from '../support/scratch';
import { type Client, connect, RICH_CLIENT } from './connection';

const SAMPLES = stockRecord(1, 'slip', 'a') + stockRecord(1, 'none', 'b') + stockRecord(1, 'slip', 'c');

describe('the language server, on whole runs', () => {
  const scratch = useScratch();
  let client: Client;
  before(async () => void (client = await connect(RICH_CLIENT)));
  after(() => client.stop());

  const uriOf = (name: string, content?: string) =>
    pathToFileURL(content === undefined ? path.join(scratch.folder, name) : scratch.write(name, content))
      .href;
  const ask: Client['request'] = (...args) => client.request(...args);

  it('sends rows as partial results, exports them, and forgets a closed page', async () => {
    const run = uriOf('run.jsonl', stockRun(3, { 2: 'slip' }));
    const rows: RunRow[] = [];
    await ask('steplint/explore', { run, scores: true }, { onPart: (part) => rows.push(...part.rows) });
    assert.deepEqual(
      [rows[0]?.result, rows.findLast(({ index }) => index === 1)?.result?.suspect],
      [null, 1],
    );
    const order = { run, kind: 'records', keys: [rows[1].key], target: uriOf('kept.jsonl') } as const;
    await ask('steplint/exportRows', order);
    assert.deepEqual(idsIn(path.join(scratch.folder, 'kept.jsonl')), ['stock-2']);
    await ask('steplint/closeRun', { run });
    await assert.rejects(ask('steplint/exportRows', order), /Reload the page/);
  });

  it('sends no more rows once their page has closed the run', async () => {
    const run = uriOf('closed.jsonl', stockRun(40));
    const states: string[] = [];
    await Promise.all([
      ask(
        'steplint/explore',
        { run, scores: true },
        { onPart: ({ progress }) => states.push(progress.state) },
      ),
      ask('steplint/closeRun', { run }),
    ]);
    assert.ok(!states.includes('done'));
  });

  it('follows a subfolder that is copied, renamed and deleted', async () => {
    const folder = path.dirname(path.dirname(scratch.write('runs/a/part.jsonl', stockRun(1))));
    const rows: RunRow[] = [];
    const files = async () => {
      await ask(
        'steplint/explore',
        { run: uriOf('runs'), scores: true },
        {
          onPart: (part) => {
            for (const row of part.rows) rows[row.index] = row;
            rows.length = part.progress.rowCount;
          },
        },
      );
      return rows.map(({ file }) => path.dirname(file));
    };
    assert.deepEqual(await files(), ['a']);
    cpSync(path.join(folder, 'a'), path.join(folder, 'b'), { recursive: true });
    assert.deepEqual(await files(), ['a', 'b']);
    renameSync(path.join(folder, 'a'), path.join(folder, 'c'));
    assert.deepEqual(await files(), ['b', 'c']);
    rmSync(path.join(folder, 'b'), { recursive: true });
    assert.deepEqual(await files(), ['c']);
  });

  it("reports a job by the protocol's work-done progress, and ends it when it is cancelled", async () => {
    const reports: (WorkDone & { kind?: string })[] = [];
    const order = { run: uriOf('run.jsonl', stockRun(3)), by: 'best', usesJudge: false } as const;
    await ask('steplint/rank', order, { onProgress: (report) => reports.push(report) });
    assert.deepEqual(
      [reports[0]?.kind, reports[1]?.message, reports.at(-1)?.kind],
      ['begin', 'Checked 1 trace…', 'end'],
    );

    const cancellation = new CancellationTokenSource();
    const watcher = { token: cancellation.token, onProgress: () => cancellation.cancel() };
    await assert.rejects(
      ask('steplint/rank', { ...order, run: uriOf('long.jsonl', stockRun(2000)) }, watcher),
      /abort/,
    );
  });

  it("draws a problem's credit tree by its key after the file has changed", async () => {
    const run = uriOf('figs.jsonl', jsonLines(FIG_RUNS));
    const [{ key }] = (await ask('steplint/credit', { run })).groups;
    scratch.write('figs.jsonl', stockRun(1) + jsonLines(FIG_RUNS.slice(0, 3)));
    await ask('steplint/credit', { run });
    const tree = await ask('steplint/creditTree', { run, key });
    assert.deepEqual([tree?.right, tree?.count], [2, 3]);
    assert.equal(await ask('steplint/creditTree', { run, key: 'gone' }), null);
  });

  it('compares a file with a folder, and sees a change to either', async () => {
    scratch.write('new/part.jsonl', stockRun(3, { 2: 'slip' }));
    const order = { old: uriOf('old.jsonl', stockRun(3)), new: uriOf('new') };
    const { worse, pairs } = await ask('steplint/compare', order);
    assert.deepEqual(worse, ['stock-2']);
    assert.match((await ask('steplint/runTrace', pairs[0]!.new)).summary, /^first error in step 2/);
    scratch.write('new/part.jsonl', stockRecord(9, 'none') + stockRun(3, { 2: 'slip' }));
    assert.equal((await ask('steplint/runTrace', pairs[0]!.new)).id, 'stock-2');
    scratch.write('new/part.jsonl', stockRecord(3, 'slip') + stockRecord(1, 'none'));
    await assert.rejects(ask('steplint/runTrace', pairs[0]!.new), /has changed/);
    assert.deepEqual((await ask('steplint/compare', order)).worse, ['stock-3']);
  });

  it('ranks by each method, keeps what could not be read, and exports the picks', async () => {
    const order = {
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
    await ask('steplint/exportPicks', { run: order.run, groups: best.groups, target: uriOf('picks.jsonl') });
    assert.deepEqual(idsIn(path.join(scratch.folder, 'picks.jsonl')), ['b']);
  });

  it('asks the user before it calls a judge', async () => {
    const run = uriOf('samples.jsonl', SAMPLES);
    const order = { run, by: 'knockout', usesJudge: true } as const;
    await assert.rejects(ask('steplint/rank', order), /No judge is chosen/);
    const asked: object[] = [];
    client.settings.judge = {
      endpoint: 'vscode',
      model: 'mine',
      contextTokens: null,
      method: 'whole',
      effort: 'quick',
    };
    client.rpc.onRequest('steplint/confirmCalls', (calls: object) => asked.push(calls) < 0);
    await assert.rejects(ask('steplint/rank', order), /not asked/);
    assert.deepEqual(asked, [{ fewest: 4, most: 4, model: 'mine' }]);
    const wrong = uriOf(
      'wrong.jsonl',
      jsonLines([{ problem: 'How many?', steps: ['It is 3.'], reference: '4' }]),
    );
    await assert.rejects(ask('steplint/findCauses', { run: wrong }), /not asked/);
    assert.deepEqual(asked[1], { fewest: 1, most: 2, model: 'mine' });
    delete client.settings.judge;
  });

  it('puts a lens on a data file, and offers ranking where a problem has several samples', async () => {
    const commandsOn = async (name: string, text: string) => {
      const document = await client.open(text, uriOf(name, text), 'jsonl');
      await eventually(async () => assert.ok((await document.overview()).isComplete));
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
