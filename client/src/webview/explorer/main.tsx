import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { linkTo, type RunRow } from '../../../../server/src/protocol/explorer';
import { counted } from '../../../../server/src/protocol/figures';
import type { PageView } from '../../../../server/src/protocol/pages';
import { send, startPage, useSaved } from '../host';
import { SummaryLine } from '../rich-text';
import { Choices } from '../runs/choices';
import type { Sorting } from '../runs/column';
import { type Identity, useSelection } from '../runs/selection';
import { Table } from '../runs/table';
import { whole } from '../words';
import { Charts } from './charts';
import { COLUMNS, FILE_COLUMN } from './columns';
import { FaultGroups } from './faults';
import { FILTER_LIST, type FilterName } from './filters';
import { RunHeader } from './header';
import { ToolFilter } from './tool-filter';
import { useRun } from './use-run';
import './explorer.css';

const WITH_FILE = [FILE_COLUMN, ...COLUMNS];
const TABS = [
  { name: 'table', title: 'Traces' },
  { name: 'overview', title: 'Charts' },
] as const;
const IDENTITY: Identity<RunRow> = {
  keyOf: ({ key }) => key,
  nameOf: ({ id, hasOwnId, file }) => (hasOwnId ? `${file}\n${id}` : null),
};

startPage(ExplorerPage);

document.addEventListener('keydown', (event) => {
  if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  document.getElementById('search')?.focus();
});

function ExplorerPage(page: PageView): VNode | null {
  const [search, setSearch] = useSaved('search', '');
  const [filter, setFilter] = useSaved<FilterName>('filter', 'all');
  const [cause, setCause] = useSaved<string | null>('cause', null);
  const [tool, setTool] = useSaved<string | null>('tool', null);
  const [sorting, setSorting] = useSaved<Sorting | null>('sorting', null);
  const [tab, setTab] = useSaved<'table' | 'overview'>('tab', 'table');
  const query = useMemo(() => {
    const key = WITH_FILE.find(({ title }) => title === sorting?.by)?.key;
    const order = sorting && key ? { key, isDescending: sorting.isDescending } : null;
    return { cause, search, filter, tool, order };
  }, [cause, search, filter, tool, sorting]);
  const run = useRun(query);
  const [selected, select] = useSelection('selected', run?.all ?? [], IDENTITY);
  const columns = useMemo(
    () =>
      ((run?.progress?.fileCount ?? 0) > 1 ? WITH_FILE : COLUMNS).filter(
        ({ suits }) => !suits || (run && suits(run.view.contents)),
      ),
    [run],
  );
  if (!run) return null;

  const { progress, view } = run;
  const open = (row: RunRow, step: number | null, takeFocus = false): void =>
    send({ type: 'open', trace: linkTo(row), step, takeFocus });
  const clear = (): void => {
    setSearch('');
    setFilter('all');
    setCause(null);
    setTool(null);
  };
  const rowCount = progress?.rowCount ?? 0;
  const isCatchingUp =
    page.work?.state === 'done' && progress?.state !== 'done' && progress?.state !== 'stopped';
  const work = isCatchingUp ? ({ state: 'working', text: 'Reading…' } as const) : page.work;
  const isWorking = !work || work.state === 'working';
  const filters = FILTER_LIST.filter(
    ([name, { isRare }]) => !isRare || name === filter || view.counts.has(name),
  );
  return (
    <>
      <RunHeader page={{ ...page, work }} run={run} selected={selected} />
      <FaultGroups
        faults={view.faults}
        isWorking={isWorking}
        chosen={cause}
        onOpen={open}
        onChoose={(title) => {
          // The table then shows as many as the group counts.
          clear();
          setCause(title);
          setTab('table');
        }}
      />
      <div class="toolbar">
        <input
          id="search"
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
        <ToolFilter tools={view.contents.tools} chosen={tool} onChoose={setTool} />
        {cause !== null && (
          <button
            class="chip cause"
            aria-label={`Stop showing only: ${cause}`}
            onClick={() => setCause(null)}
          >
            <span>{cause}</span> ✕
          </button>
        )}
      </div>
      <Choices label="Section" look="tabs" choices={TABS} chosen={tab} onChoose={setTab} />
      <main data-tab={tab} aria-busy={view.query !== query}>
        <div class="pane">
          <Table
            label="Traces"
            columns={columns}
            items={view.rows}
            selected={selected}
            onSelect={select}
            onOpen={(row, takeFocus) =>
              open(
                row,
                (cause === null ? null : row.result?.cause?.step) ?? row.result?.suspect ?? null,
                takeFocus,
              )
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
              {selected?.result && <SummaryLine trace={selected.result} />}{' '}
              {selected?.result?.fault && <span class="aside">· {selected.result.fault.message}</span>}
            </span>
            <span class="aside">
              {view.rows.length < rowCount && `${whole(view.rows.length)} of `}
              {counted(rowCount, 'trace')}
            </span>
          </footer>
        </div>
        <aside>
          <Charts histograms={view.histograms} />
        </aside>
      </main>
    </>
  );
}
