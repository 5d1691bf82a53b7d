import './runs.css';
import './table.css';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useSaved } from '../host';
import { useSize } from '../use-size';
import { type Column, laidOut, leastWidth, type Sorting, type Widths } from './column';
import { Heading } from './heading';

interface Props<Item> {
  readonly label: string;
  readonly columns: readonly Column<Item>[];
  readonly items: readonly Item[];
  readonly selected: Item | undefined;
  readonly onSelect: (item: Item) => void;
  /** On a click or Space, and on a double click or Enter, which take the focus along. */
  readonly onOpen: (item: Item, takeFocus: boolean) => void;
  readonly sorting?: Sorting | null;
  readonly onSort?: (sorting: Sorting | null) => void;
  /** The table goes back to its top when this changes. */
  readonly scope?: unknown;
  /** Stands under the heading when there are no items. */
  readonly children?: ComponentChildren;
}

const ROW_HEIGHT = 26;
const SPARE_ROWS = 5;

/** A table of any length, which draws only the rows in view. */
export function Table<Item>(props: Props<Item>): VNode {
  const { label, items, onSelect, onOpen, scope, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  const { width, height } = useSize(scroller);
  const [top, setTop] = useState(0);
  const selected = useMemo(() => items.findIndex((item) => item === props.selected), [items, props.selected]);
  const bringIntoView = (index: number): void => {
    const element = scroller.current;
    if (index < 0 || !element) return;
    const lowest = (index + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(lowest, element.scrollTop));
  };
  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [scope]);
  useLayoutEffect(() => bringIntoView(selected), [selected >= 0]);

  const [widths, setWidths] = useSaved<Widths | null>('widths', null);
  const sortedBy = props.sorting?.by;
  const columns = useMemo(() => {
    // The column that explains the order is never left out.
    const offered = props.columns.map((each) => (each.title === sortedBy ? { ...each, spare: 0 } : each));
    return laidOut(offered, items, width, widths ?? {});
  }, [props.columns, sortedBy, items, width, widths]);
  const fitting = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
  const first = Math.max(0, Math.min(top, items.length - fitting) - SPARE_ROWS);
  const drawn = items.slice(first, first + fitting + 2 * SPARE_ROWS);

  const moveTo = (wanted: number): void => {
    const index = Math.max(0, Math.min(items.length - 1, wanted));
    const item = items[index];
    if (item === undefined) return;
    bringIntoView(index);
    onSelect(item);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return;
    const moves = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: fitting,
      PageUp: -fitting,
      End: Infinity,
      Home: -Infinity,
    };
    const move = (moves as Partial<Record<string, number>>)[event.key];
    const item = items[selected];
    if (move !== undefined) moveTo(selected + move);
    else if (item !== undefined && (event.key === 'Enter' || event.key === ' '))
      onOpen(item, event.key === 'Enter');
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={scroller}
      class="table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={items.length + 1}
      aria-activedescendant={selected >= first && selected < first + drawn.length ? id : undefined}
      style={{
        '--row-height': `${ROW_HEIGHT}px`,
        '--least-width': `${leastWidth(columns)}px`,
        '--columns': columns
          .map((column) =>
            column.grows ? `minmax(${column.width}px, ${column.grows}fr)` : `${column.width}px`,
          )
          .join(' '),
      }}
      onScroll={({ currentTarget }) => setTop(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      onKeyDown={onKeyDown}
    >
      <Heading
        {...props}
        columns={columns}
        onResize={(change) => setWidths(change && { ...widths, ...change })}
      />
      <div
        role="rowgroup"
        style={{ height: `${items.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
      >
        {drawn.map((item, offset) => (
          <div
            key={(first + offset) % drawn.length}
            id={first + offset === selected ? id : undefined}
            role="row"
            aria-rowindex={first + offset + 2}
            aria-selected={first + offset === selected}
            onClick={({ detail }) => {
              // The first click of two may open an editor, which narrows the page and moves its rows.
              const clicked = detail > 1 ? (items[selected] ?? item) : item;
              onSelect(clicked);
              onOpen(clicked, detail > 1);
            }}
          >
            {columns.map(({ title, cell, isNumber }) => (
              <div key={title} role="gridcell" class={isNumber ? 'number' : undefined}>
                {cell(item)}
              </div>
            ))}
          </div>
        ))}
      </div>
      {items.length === 0 && <div class="empty">{children}</div>}
    </div>
  );
}
