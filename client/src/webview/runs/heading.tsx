import type { VNode } from 'preact';
import type { Column, Sorting, Widths } from './column';

interface Props<Item> {
  readonly columns: readonly Column<Item>[];
  readonly sorting?: Sorting | null;
  readonly onSort?: (sorting: Sorting | null) => void;
  /** Null gives every column its own width back. */
  readonly onResize: (widths: Widths | null) => void;
}

const NARROWEST = 40;
const KEY_STEPS: Readonly<Partial<Record<string, number>>> = { ArrowLeft: -16, ArrowRight: 16 };

export function Heading<Item>({ columns, sorting, onSort, onResize }: Props<Item>): VNode {
  /** The columns to its left are pinned, so that the edge stays under the pointer. */
  const resize = (handle: HTMLElement, index: number, change: (box: DOMRect) => number): void => {
    const cells = [...(handle.closest('.heading')?.children ?? [])].slice(0, index + 1);
    const widths = cells.map((cell, at): [string, number] => {
      const box = cell.getBoundingClientRect();
      return [columns[at]?.title ?? '', Math.max(NARROWEST, box.width + (at === index ? change(box) : 0))];
    });
    onResize(Object.fromEntries(widths));
  };
  return (
    <div role="row" class="heading" aria-rowindex={1}>
      {columns.map(({ title, hint, isNumber, key, width }, index) => {
        const order = sorting?.by !== title ? undefined : sorting.isDescending ? 'descending' : 'ascending';
        const next = order === 'descending' ? null : { by: title, isDescending: order === 'ascending' };
        return (
          <div
            key={title}
            role="columnheader"
            class={isNumber ? 'number' : undefined}
            aria-label={title}
            aria-sort={order}
            title={hint}
          >
            {key && onSort ? <button onClick={() => onSort(next)}>{title}</button> : title}
            <div
              class="resizer"
              role="separator"
              tabIndex={0}
              aria-orientation="vertical"
              aria-label={`Width of ${title}`}
              aria-valuenow={Math.round(width)}
              title="Drag to resize. Double-click to reset all."
              onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
              onPointerMove={({ currentTarget, pointerId, clientX }) => {
                if (currentTarget.hasPointerCapture(pointerId))
                  resize(currentTarget, index, ({ right }) => clientX - right);
              }}
              onDblClick={() => onResize(null)}
              onKeyDown={(event) => {
                const step = KEY_STEPS[event.key];
                if (step !== undefined) resize(event.currentTarget, index, () => step);
                else if (event.key === 'Enter') onResize(null);
                else return;
                event.preventDefault();
              }}
            />
          </div>
        );
      })}
    </div>
  );
}
