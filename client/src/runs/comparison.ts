import type { ComparisonAction, ComparisonView } from '../../../server/src/protocol/pages';
import type { TraceLink } from '../../../server/src/protocol/records';
import { Job } from '../job';
import { failureText } from '../notices';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { namesOf } from './run-names';

/** The page's files are the old run and the new. */
export function controlComparison(page: Page<ComparisonView>, server: Server): Controller<ComparisonAction> {
  const reading = new Job();
  const compare = (): Promise<void> => {
    const [old = '', now = ''] = page.files.map(String);
    reading.cancel();
    page.show({ names: namesOf(page.files), comparison: null, pairText: null });
    return page.work('Reading…', async (watcher) => ({
      comparison: await server.request('steplint/compare', { old, new: now }, watcher),
    }));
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
  return {
    load: compare,
    dispose: () => reading.cancel(),
    receive: (action) => {
      if (action.type === 'readPair') return readPair(action.key, action);
      page.reorder(page.files.toReversed());
      return compare();
    },
  };
}
