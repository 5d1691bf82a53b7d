import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { URI } from 'vscode-uri';
import type { Page } from '../../client/src/pages/page';
import type * as pagesModule from '../../client/src/pages/pages';
import type * as fileSystemModule from '../../client/src/records/file-system';
import type * as tabsModule from '../../client/src/records/tabs';
import type { PageView } from '../../server/src/protocol/pages';
import { RECORD_SCHEME, type RecordAddress, recordQuery } from '../../server/src/protocol/records';
import type { Watcher } from '../../server/src/protocol/requesting';
import { eventually } from '../support/eventually';
import { fakeWorkbench } from '../support/fake-workbench';

const RUN = URI.file('/runs/run.jsonl');

describe("a record's tab", () => {
  const uriOf = (record: number) => {
    const query = recordQuery(String(RUN), { place: { record, trace: 0 }, digest: 'digest' }, 0);
    return URI.from({ scheme: RECORD_SCHEME, path: '/a.trace', query });
  };

  /** Its server never ends a pass over the file. */
  async function start() {
    const workbench = fakeWorkbench();
    const passes: Watcher[] = [];
    const reads: RecordAddress[] = [];
    const request = (method: string, address: RecordAddress, watcher: Watcher) => {
      if (method === 'steplint/distinguish') return new Promise(() => passes.push(watcher));
      const anchor = { ...address.anchor, recordDigest: 'record' };
      return Promise.resolve({ anchor, text: `reading ${reads.push(address)}`, readOnly: null });
    };
    const { RecordTabs } = await workbench.load<typeof tabsModule>('records/tabs.ts');
    const { RecordFileSystem } = await workbench.load<typeof fileSystemModule>('records/file-system.ts');
    const server = { request } as never;
    const files = new RecordFileSystem(server, new RecordTabs(server, workbench.storage));
    const running = () => passes.map(({ token }) => !token?.isCancellationRequested);
    return { workbench, files, reads, running };
  }

  it('has its file watched and searched only for as long as it is open', async () => {
    const { workbench, files, running } = await start();
    const [first, second] = [uriOf(0), uriOf(1)];
    await Promise.all([files.readFile(first), files.readFile(second)]);
    assert.deepEqual([running(), workbench.watchers.size], [[], 0]);
    workbench.showTabs(first, second);
    await files.stat(first);
    assert.deepEqual(running(), [true, true]);
    workbench.showTabs(second);
    assert.deepEqual(running(), [false, true]);
    workbench.showTabs();
    assert.deepEqual([running(), workbench.watchers.size], [[false, false], 0]);
  });

  it('is read for its status once after a change, and again when it is reopened', async () => {
    const { workbench, files, reads } = await start();
    const uri = uriOf(0);
    await files.readFile(uri);
    workbench.showTabs(uri);
    await files.latest(uri);
    assert.equal(reads.length, 1);
    workbench.changeFile(RUN);
    await eventually(async () => assert.equal((await files.latest(uri))?.text, 'reading 2'));
    workbench.showTabs();
    const reloaded = new Promise((resolve) => files.onDidChangeFile(resolve));
    workbench.showTabs(uri);
    await reloaded;
    assert.equal((await files.latest(uri))?.text, 'reading 3');
  });
});

describe('a page', () => {
  async function start() {
    const workbench = fakeWorkbench();
    const { Pages } = await workbench.load<typeof pagesModule>('pages/pages.ts');
    const context = { extensionUri: URI.file('/x'), workspaceState: workbench.storage, subscriptions: [] };
    const pages: Page<PageView>[] = [];
    let cancellations = 0;
    const control = (page: Page<PageView>) => {
      pages.push(page);
      return { receive: () => null, cancel: () => void cancellations++ };
    };
    const show = new Pages(context as never, {} as never).register({ name: 'test', prefix: '', control });
    return { workbench, pages, show, cancellations: () => cancellations };
  }

  it('comes back only on files that the user has opened it on, in any order', async () => {
    const { workbench, show } = await start();
    const other = URI.file('/runs/other.jsonl');
    show([RUN, other]);
    assert.equal(await workbench.restores('steplint.test', { files: [other, RUN].map(String) }), true);
    for (const state of [undefined, {}, { files: 7 }, { files: [] }, { files: ['file:///private.jsonl'] }])
      assert.equal(await workbench.restores('steplint.test', state), false);
  });

  it('starts no work once it is closed, as when a question is answered late', async () => {
    const { workbench, pages, show } = await start();
    show([RUN]);
    workbench.panels[0].dispose();
    let isStarted = false;
    await pages[0].work('Asking…', async () => ({ isUnsaved: (isStarted = true) }));
    assert.deepEqual([isStarted, workbench.watchers.size], [false, 0]);
  });

  it('takes no notice of a Cancel that comes after the work has ended', async () => {
    const { workbench, pages, show, cancellations } = await start();
    show([RUN]);
    const work = pages[0].work('Reading…', () => setImmediate({}));
    workbench.panels[0].send({ type: 'cancel' });
    await work;
    workbench.panels[0].send({ type: 'cancel' });
    assert.equal(cancellations(), 1);
  });
});
