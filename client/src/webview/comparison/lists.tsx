import type { VNode } from 'preact';
import { useCallback, useEffect, useMemo, useState } from 'preact/hooks';
import type { Comparison, Pair, Unpaired } from '../../../../server/src/protocol/comparison';
import type { PairText } from '../../../../server/src/protocol/run-pages';
import type { Sample } from '../../../../server/src/protocol/runs';
import { RichText } from '../rich-text';
import { Answer, Text } from '../runs/cells';
import { Choices } from '../runs/choices';
import { type Column, Table } from '../runs/table';
import { send } from './host';
import { PairView } from './pair';

const LISTS = {
  worse: { title: 'Worse', none: 'Nothing got worse.' },
  better: { title: 'Better', none: 'Nothing got better.' },
  same: { title: 'Same', none: 'No pair stayed the same.' },
  unpaired: { title: 'No partner', none: 'Every trace has a partner.' },
};

type ListName = keyof typeof LISTS;
type Item = Pair | Unpaired;

const ID_COLUMN: Column<Item> = { title: 'Trace', width: 90, grows: 1, cell: ({ id }) => <Text text={id} /> };
const sideColumn = (title: string, run: 'old' | 'new'): Column<Item> => ({
  title,
  width: 80,
  grows: 0.6,
  hint: `The ${run} run's answer.`,
  cell: (item) =>
    isPair(item) ? (
      <Answer trace={item[run]} />
    ) : item.run === run ? (
      <Answer trace={item} />
    ) : (
      <Text text="absent" isAside />
    ),
});
const COLUMNS: readonly Column<Item>[] = [
  ID_COLUMN,
  sideColumn('Old', 'old'),
  sideColumn('New', 'new'),
  {
    title: 'New error',
    width: 110,
    grows: 1,
    needs: 420,
    cell: (item) => isPair(item) && <Text text={item.new.rules.join(', ')} />,
  },
];

interface Props {
  readonly comparison: Comparison;
  readonly text: PairText | null;
  readonly names: readonly string[];
}

export function Lists({ comparison: { pairs, unpaired }, text, names }: Props): VNode {
  const lists = useMemo((): Record<ListName, readonly Item[]> => {
    const thatAre = (change: Pair['change']): Pair[] => pairs.filter((pair) => pair.change === change);
    return { worse: thatAre('worse'), better: thatAre('better'), same: thatAre('same'), unpaired };
  }, [pairs, unpaired]);
  const choices = (Object.keys(LISTS) as ListName[]).map((name) => ({
    name,
    ...LISTS[name],
    count: lists[name].length,
  }));
  const [list, setList] = useState(choices.find(({ count }) => count > 0)?.name ?? 'worse');
  const [selections, setSelections] = useState<Partial<Record<ListName, Item>>>({});
  const selected = selections[list] ?? lists[list][0];
  const index = useMemo(
    () => (selected && isPair(selected) ? pairs.indexOf(selected) : -1),
    [pairs, selected],
  );
  useEffect(() => {
    if (index >= 0) send({ type: 'readPair', index });
  }, [index]);

  return (
    <main>
      <div class="pane list">
        <div class="toolbar">
          <Choices label="List" look="chips" choices={choices} chosen={list} onChoose={setList} />
        </div>
        <Table
          label={LISTS[list].title}
          columns={COLUMNS}
          items={lists[list]}
          isSelected={useCallback((item: Item) => item === selected, [selected])}
          onSelect={(item) => setSelections({ ...selections, [list]: item })}
          onOpen={(item, takeFocus) => takeFocus && open(isPair(item) ? item.new : item)}
          scope={list}
        >
          {LISTS[list].none}
        </Table>
      </div>
      {selected && isPair(selected) ? (
        <PairView key={index} pair={selected} text={text?.index === index ? text : null} names={names} />
      ) : (
        <section class="detail">{selected && <Alone trace={selected} />}</section>
      )}
    </main>
  );
}

function Alone({ trace }: { readonly trace: Unpaired }): VNode {
  return (
    <>
      <h2>
        {trace.id} <span class="aside">· only in the {trace.run} run</span>
      </h2>
      <p>
        {trace.reason}{' '}
        <button class="link" onClick={() => open(trace)}>
          Open
        </button>
      </p>
      <p class="problem">
        <RichText text={trace.problem ?? ''} />
      </p>
    </>
  );
}

function open(trace: Sample): void {
  send({ type: 'open', trace, step: trace.firstError, takeFocus: true });
}

function isPair(item: Item): item is Pair {
  return 'change' in item;
}
