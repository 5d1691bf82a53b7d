import type { VNode } from 'preact';
import { useCallback, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RunRow } from '../../../../server/src/protocol/explorer';
import { counted } from '../../../../server/src/protocol/figures';
import { Choices } from '../runs/choices';
import { type Sorting, Table } from '../runs/table';
import { whole } from '../runs/words';
import { Charts } from './charts';
import { COLUMNS, FILE_COLUMN } from './columns';
import { Failures } from './failures';
import { failureOf, FILTER_LIST, type FilterName, type Kind } from './filters';
import { Header } from './header';
import { send } from './host';
import { useRun } from './use-run';

const WITH_FILE = [FILE_COLUMN, ...COLUMNS];
const TABS = [
  { name: 'table', title: 'Traces' },
  { name: 'overview', title: 'Failures and charts' },
] as const;

export function ExplorerPage(): VNode | null {
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState<FilterName>('all');
  const [kind, setKind] = useState<Kind | null>(null);
  const [sorting, setSorting] = useState<Sorting | null>(null);
  const [selected, setSelected] = useState<number | null>(null);
  const [tab, setTab] = useState<'table' | 'overview'>('table');
  const query = useMemo(() => {
    const key = WITH_FILE.find(({ title }) => title === sorting?.by)?.key;
    return {
      search,
      filter,
      kind,
      order: sorting && key ? { key, isDescending: sorting.isDescending } : null,
    };
  }, [search, filter, kind, sorting]);
  const { status, progress, view } = useRun(query);
  const isSelected = useCallback((row: RunRow) => row.index === selected, [selected]);
  const current = useMemo(() => view?.rows.find(isSelected), [view, isSelected]);
  const searchBox = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const find = (event: KeyboardEvent): void => {
      if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      searchBox.current?.focus();
    };
    document.addEventListener('keydown', find);
    return () => document.removeEventListener('keydown', find);
  }, []);
  if (!status || !view) return null;

  const open = ({ file, id, place }: RunRow, step: number | null, takeFocus = false): void =>
    send({ type: 'open', trace: { file, id, place }, step, takeFocus });
  const clear = (): void => {
    setSearch('');
    setFilter('all');
    setKind(null);
  };
  const rowCount = progress?.rowCount ?? 0;
  const isWorking = status.failure === null && progress?.state !== 'done' && progress?.state !== 'stopped';
  const filters = FILTER_LIST.filter(
    ([name, { isRare }]) => !isRare || name === filter || view.counts.has(name),
  );
  return (
    <>
      <Header status={status} progress={progress} view={view} />
      <div class="toolbar">
        <input
          ref={searchBox}
          type="search"
          aria-label="Search"
          placeholder="Search ids, problems, answers and findings"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <Choices
          label="Filter"
          look="chips"
          choices={filters.map(([name, { title }]) => ({ name, title, count: view.counts.get(name) ?? 0 }))}
          chosen={filter}
          onChoose={setFilter}
        />
        {kind && (
          <button class="chip" aria-label={`Stop showing only ${kind.kind}`} onClick={() => setKind(null)}>
            {kind.kind} ✕
          </button>
        )}
      </div>
      <Choices label="Section" look="tabs" choices={TABS} chosen={tab} onChoose={setTab} />
      <main data-tab={tab} aria-busy={view.query !== query}>
        <div class="pane">
          <Table
            label="Traces"
            columns={(progress?.fileCount ?? 0) > 1 ? WITH_FILE : COLUMNS}
            items={view.rows}
            isSelected={isSelected}
            onSelect={({ index }) => setSelected(index)}
            onOpen={(row, takeFocus) =>
              open(row, (kind && failureOf(row, kind)?.step) ?? row.result?.suspect ?? null, takeFocus)
            }
            sorting={sorting}
            onSort={setSorting}
            scope={view.query}
          >
            {rowCount > 0 ? (
              <>
                No trace matches{isWorking && ' so far'}.{' '}
                <button class="link" onClick={clear}>
                  Show all
                </button>
              </>
            ) : isWorking ? (
              'Reading…'
            ) : (
              'No trace found. steplint reads JSON, JSONL, CSV, Inspect logs and trace documents.'
            )}
          </Table>
          <footer>
            <span class="selection">
              {current?.result && (
                <>
                  {current.result.summary}{' '}
                  {current.result.fault && <span class="aside">· {current.result.fault.message}</span>}
                </>
              )}
            </span>
            <span class="aside">
              {view.rows.length < rowCount && `${whole(view.rows.length)} of `}
              {counted(rowCount, 'trace')}
            </span>
          </footer>
        </div>
        <aside>
          <Failures
            groups={view.groups}
            onOpen={open}
            onShow={(chosen) => {
              setKind(chosen);
              setTab('table');
            }}
          />
          <Charts histograms={view.histograms} />
        </aside>
      </main>
    </>
  );
}
