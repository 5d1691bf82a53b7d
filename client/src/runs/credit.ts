import { counted } from '../../../server/src/protocol/figures';
import type { CreditAction, CreditView } from '../../../server/src/protocol/pages';
import { Job } from '../job';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { exportFrom } from './export';

export function controlCredit(page: Page<CreditView>, server: Server): Controller<CreditAction> {
  const run = page.file.toString();
  const drawing = new Job();
  const read = (): Promise<void> =>
    page.work('Reading the samples…', async (watcher) => ({
      index: await server.request('steplint/credit', { run }, watcher),
    }));
  const draw = async (key: string): Promise<void> => {
    const tree = await drawing.run((watcher) => server.request('steplint/creditTree', { run, key }, watcher));
    if (tree !== undefined) page.show({ drawn: { key, tree } });
  };
  const exportPairs = async (): Promise<void> => {
    const exportTo = (target: string | null): Promise<number> =>
      server.request('steplint/exportPairs', { run, target });
    if ((await exportTo(null)) === 0)
      throw new Error('No two sibling steps differ in value, so there are no pairs.');
    await exportFrom(page.file, {
      title: 'Export Preference Pairs',
      suffix: 'pairs',
      extension: '.jsonl',
      write: async (target) => `Exported ${counted(await exportTo(target), 'preference pair')}.`,
    });
  };
  return {
    load: read,
    follow: read,
    dispose: () => {
      drawing.cancel();
      return server.request('steplint/closeCredit', { run });
    },
    receive: (action) => (action.type === 'draw' ? draw(action.key) : exportPairs()),
  };
}
