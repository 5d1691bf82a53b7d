import type { RunRow } from '../../../../server/src/protocol/explorer';
import { FILTER_LIST, type FilterName, FILTERS, searcher } from './filters';
import { Contents, Faults, gradeOf, Histograms } from './tallies';

type SortKey = number | string | null;

export interface Query {
  /** The title of a group of failed traces. */
  readonly cause: string | null;
  readonly search: string;
  readonly filter: FilterName;
  readonly tool: string | null;
  readonly order: { readonly key: (row: RunRow) => SortKey; readonly isDescending: boolean } | null;
}

/** Each of the query's parts narrows what the one before it left. */
export interface View {
  readonly query: Query;
  /** Of the whole run. */
  readonly grades: Readonly<Record<ReturnType<typeof gradeOf>, number>>;
  readonly contents: Contents;
  readonly faults: Faults;
  /** Of what the cause, the search and the tool leave. */
  readonly counts: ReadonlyMap<FilterName, number>;
  /** Of what the filter leaves. */
  readonly rows: readonly RunRow[];
  readonly histograms: Histograms;
}

const SLICE_MS = 10;
const ROWS_AT_ONCE = 1024;

/** Works in slices, so that the page keeps answering whatever the size of the run. Rejects if it is cancelled. */
export async function viewOf(all: readonly RunRow[], query: Query, signal: AbortSignal): Promise<View> {
  const { cause, filter, tool, order } = query;
  const pause = pauser(signal);
  const isFound = searcher(query.search);
  const grades = { right: 0, wrong: 0, ungraded: 0 };
  const contents = new Contents();
  const counts = new Map<FilterName, number>();
  const [faults, histograms] = [new Faults(), new Histograms()];
  const kept: Keyed[] = [];
  for (let start = 0; start < all.length; start += ROWS_AT_ONCE) {
    for (const row of all.slice(start, start + ROWS_AT_ONCE)) {
      if (row.result) grades[gradeOf(row.result)]++;
      contents.add(row);
      faults.add(row);
      if (cause !== null && row.result?.cause?.title !== cause) continue;
      if (!isFound(row) || (tool !== null && !row.calls?.tools.includes(tool))) continue;
      for (const [name, { holds }] of FILTER_LIST)
        if (holds(row.result)) counts.set(name, (counts.get(name) ?? 0) + 1);
      if (!FILTERS[filter].holds(row.result)) continue;
      histograms.add(row);
      kept.push({ row, key: order?.key(row) ?? null });
    }
    await pause();
  }
  const rows = (order ? await sorted(kept, order.isDescending ? -1 : 1, pause) : kept).map(({ row }) => row);
  return { query, grades, contents, faults, counts, rows, histograms };
}

interface Keyed {
  readonly row: RunRow;
  readonly key: SortKey;
}

/** Ties keep the run's order. The built-in sort merges two sorted halves in one pass. */
async function sorted(items: Keyed[], direction: 1 | -1, pause: () => Promise<void>): Promise<Keyed[]> {
  const half = items.length >> 1;
  const halves =
    items.length <= ROWS_AT_ONCE
      ? items
      : (await sorted(items.slice(0, half), direction, pause)).concat(
          await sorted(items.slice(half), direction, pause),
        );
  await pause();
  return halves.sort(({ key: a }, { key: b }) => {
    if (a === b) return 0;
    return a === null ? 1 : b === null ? -1 : a < b ? -direction : direction;
  });
}

function pauser(signal: AbortSignal): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await new Promise((resume) => setTimeout(resume));
    signal.throwIfAborted();
    since = performance.now();
  };
}
