import * as vscode from 'vscode';
import type { ComparisonAction, ComparisonView } from '../../../server/src/protocol/pages';
import type { TraceLink } from '../../../server/src/protocol/records';
import { Job } from '../job';
import { failureText } from '../notices';
import type { Controller, Page } from '../pages/page';
import type { Tries } from './tries';
import type { Server } from '../server';
import { namesOf } from './run-names';

/** The page's files are the old run and the new. If a try made the new one, the page shows what else came of it. */
export function controlComparison(
  page: Page<ComparisonView>,
  server: Server,
  tries: Tries,
): Controller<ComparisonAction> {
  const reading = new Job();
  const update = (): Promise<void> => {
    const [old = '', now = ''] = page.files.map(String);
    const tried = tries.between(page.files)?.outcome ?? null;
    const runs = { old, new: now, only: tried?.only ?? undefined };
    page.show({ names: namesOf(page.files), tried });
    return page.work('Reading…', async (watcher) => ({
      // Agents' steps are not compared.
      comparison: runs.only?.length === 0 ? null : await server.request('steplint/compare', runs, watcher),
    }));
  };
  const compare = (): Promise<void> => {
    reading.cancel();
    page.show({ comparison: null, pairText: null });
    return update();
  };
  const readPair = async (key: string, pair: Record<'old' | 'new', TraceLink>): Promise<void> => {
    const text = await reading
      .run(async (watcher) => ({
        old: await server.request('steplint/runTrace', pair.old, watcher),
        new: await server.request('steplint/runTrace', pair.new, watcher),
      }))
      .catch((error: unknown) => ({ failure: failureText(error) }));
    if (text) page.show({ pairText: { key, ...text } });
  };
  const listener = tries.onChange(({ target }) => target === String(page.files[1]) && compare());
  return {
    load: compare,
    // The news that a try has written its file comes after its result.
    get follow() {
      return tries.between(page.files) && update;
    },
    dispose: () => {
      reading.cancel();
      listener.dispose();
    },
    receive: (action) => {
      if (action.type === 'readPair') return readPair(action.key, action);
      if (action.type === 'resume')
        return vscode.commands.executeCommand('steplint.resumeTry', tries.between(page.files)?.order);
      page.reorder(page.files.toReversed());
      return compare();
    },
  };
}
