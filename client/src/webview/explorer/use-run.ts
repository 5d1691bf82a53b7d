import { useEffect, useRef, useState } from 'preact/hooks';
import type { RunProgress, RunRow } from '../../../../server/src/protocol/explorer';
import type { ExplorerStatus } from '../../../../server/src/protocol/run-pages';
import { listen, send } from './host';
import { type Query, type View, viewOf } from './view';

interface Run {
  readonly status: ExplorerStatus | null;
  /** These two change together, so the page never says "done" over rows that are still to come. */
  readonly progress: RunProgress | null;
  readonly view: View | null;
}

/** Keeps the run's rows, and a view of them that follows the query at once and the news as fast as it can. */
export function useRun(query: Query): Run {
  const [status, setStatus] = useState<ExplorerStatus | null>(null);
  const [shown, setShown] = useState<Omit<Run, 'status'>>({ progress: null, view: null });
  const { current: latest } = useRef({
    rows: [] as RunRow[],
    progress: null as RunProgress | null,
    onNews: (): unknown => null,
  });

  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'status') {
        setStatus(message.status);
        return;
      }
      for (const row of message.rows) latest.rows[row.index] = row;
      latest.rows.length = message.progress.rowCount;
      latest.progress = message.progress;
      latest.onNews();
    });
    send({ type: 'ready' });
    return stop;
  }, []);

  useEffect(() => {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    const follow = async (): Promise<void> => {
      while (!signal.aborted) {
        const news = new Promise((resolve) => (latest.onNews = () => resolve(null)));
        const { progress } = latest;
        const view = await viewOf(latest.rows, query, signal);
        signal.throwIfAborted();
        setShown({ progress, view });
        await news;
      }
    };
    follow().catch((error: unknown) => signal.aborted || reportError(error));
    return () => cancellation.abort();
  }, [query]);

  return { status, ...shown };
}
