import { counted } from '../../../server/src/protocol/figures';
import type { ExplorerAction, ExplorerView } from '../../../server/src/protocol/pages';
import { isFolder } from '../documents';
import type { Controller, Page } from '../pages/page';
import type { Server } from '../server';
import { exportFrom } from './export';

export function controlExplorer(page: Page<ExplorerView>, server: Server): Controller<ExplorerAction> {
  const run = page.file.toString();
  // After Cancel the rows still follow the disk, but are not scored.
  let scores = true;
  const explore = (): Promise<void> =>
    page.work('Reading…', async ({ token }) => {
      await server.request(
        'steplint/explore',
        { run, scores },
        { token, onPart: (update) => page.show({ update }) },
      );
      return {};
    });
  const close = (): Promise<null> => server.request('steplint/closeRun', { run });

  const exportRows = ({ kind, keys }: ExplorerAction): Promise<void> => {
    const title = isFolder(page.file) ? 'Export Records to a New Folder' : 'Export Records';
    return exportFrom(page.file, {
      ...(kind === 'csv'
        ? { title: 'Export CSV', suffix: 'table', extension: '.csv' }
        : { title, suffix: 'filtered', extension: null }),
      write: async (target, name) => {
        const { traces, others } = await server.request('steplint/exportRows', { run, kind, keys, target });
        const remark = others > 0 ? ` Their records also hold ${counted(others, 'other trace')}.` : '';
        return `Exported ${counted(traces, 'trace')} to ${name}.${remark}`;
      },
    });
  };

  return {
    load: async (isEmpty) => {
      scores = true;
      if (isEmpty) await close();
      await explore();
    },
    follow: explore,
    cancel: () => (scores = false),
    dispose: close,
    receive: exportRows,
  };
}
