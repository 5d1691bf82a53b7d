import { useEffect, useState } from 'preact/hooks';
import type { RunProgress, RunRow } from '../../../../server/src/protocol/explorer';
import type { ExplorerView } from '../../../../server/src/protocol/pages';
import { listen } from '../host';
import { type Query, type View, viewOf } from './view';

/** These change together, so the page never says "done" over rows that are still to come. */
export interface Run {
  readonly progress: RunProgress | null;
  readonly all: readonly RunRow[];
  readonly view: View;
}

const rows: RunRow[] = [];
let progress: RunProgress | null = null;
let onUpdate = (): unknown => null;

listen<ExplorerView>(({ update }) => {
  if (!update) return;
  for (const row of update.rows) rows[row.index] = row;
  progress = update.progress;
  rows.length = progress.rowCount;
  onUpdate();
});

/** A view of the run's rows, which follows the query at once and the updates as fast as it can. */
export function useRun(query: Query): Run | null {
  const [run, setRun] = useState<Run | null>(null);
  useEffect(() => {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const follow = async (): Promise<void> => {
      while (!signal.aborted) {
        const updated = new Promise((resolve) => (onUpdate = () => resolve(null)));
        // A page that was loaded anew has gaps until its rows are sent again.
        const all = rows.filter(Boolean);
        const next = { progress, all, view: await viewOf(all, query, signal) };
        signal.throwIfAborted();
        setRun(next);
        await updated;
      }
    };
    follow().catch((error: unknown) => signal.aborted || reportError(error));
    return () => cancellation.abort();
  }, [query]);
  return run;
}
