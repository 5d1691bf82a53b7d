import type { ComponentChildren, VNode } from 'preact';
import { useSaved } from '../host';
import { Choices } from './choices';
import type { Column } from './column';
import { type Identity, useSelection } from './selection';
import { Table } from './table';

export interface List<Item> {
  readonly title: string;
  readonly items: readonly Item[];
  /** Stands for the items if there are none. Without it, an empty list is not offered. */
  readonly none?: string;
}

interface Props<Item> {
  readonly lists: readonly List<Item>[];
  readonly columns: readonly Column<Item>[];
  readonly identity: Identity<Item>;
  readonly onOpen: (item: Item) => void;
  readonly detail: (item: Item) => ComponentChildren;
}

/** One of a few lists, and beside it the item that is selected. */
export function Lists<Item>({ lists, columns, identity, onOpen, detail }: Props<Item>): VNode {
  const offered = lists.filter(({ items, none }) => items.length > 0 || none);
  const [chosen, choose] = useSaved<string | null>('list', null);
  const list = offered.find(({ title }) => title === chosen) ?? offered.find(({ items }) => items.length > 0);
  const { title = '', items = [], none } = list ?? {};
  const [selected = items[0], select] = useSelection(`selected in ${title}`, items, identity);
  const choices = offered.map((each) => ({ name: each.title, title: each.title, count: each.items.length }));
  return (
    <main>
      <div class="pane list">
        <div class="toolbar">
          <Choices label="List" look="chips" choices={choices} chosen={title} onChoose={choose} />
        </div>
        <Table
          label={title}
          columns={columns}
          items={items}
          selected={selected}
          onSelect={select}
          onOpen={(item, takeFocus) => takeFocus && onOpen(item)}
          scope={title}
        >
          {none}
        </Table>
      </div>
      <section class="detail" key={selected && identity.keyOf(selected)} aria-label="Selection" tabIndex={0}>
        {selected && detail(selected)}
      </section>
    </main>
  );
}
