import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Comparison, Pair, Unpaired } from '../../../../server/src/protocol/comparison';
import type { PairText } from '../../../../server/src/protocol/pages';
import { Problem } from '../rich-text';
import { Answer, Id, openSample, Text } from '../runs/cells';
import { Lists } from '../runs/lists';
import type { Identity } from '../runs/selection';
import type { Column } from '../runs/column';
import { keyOf, PairView } from './pair';

type Item = Pair | Unpaired;

const IDENTITY: Identity<Item> = {
  keyOf: (item) => (isPair(item) ? keyOf(item) : item.digest),
  nameOf: ({ problem }) => problem,
};

const sideColumn = (title: string, run: 'old' | 'new'): Column<Item> => ({
  title,
  width: 90,
  grows: 0.6,
  hint: `The ${run} run's answer.`,
  cell: (item) => {
    const trace = isPair(item) ? item[run] : item.run === run && item;
    return trace ? <Answer trace={trace} /> : <Text text="absent" isAside />;
  },
});
const COLUMNS: readonly Column<Item>[] = [
  { title: 'Trace', width: 70, fits: ({ id }) => id, cell: ({ id }) => <Id id={id} /> },
  sideColumn('Old', 'old'),
  sideColumn('New', 'new'),
  {
    title: 'New error',
    width: 110,
    grows: 1,
    spare: 1,
    cell: (item) => isPair(item) && <Text text={item.new.rules.join(', ')} />,
  },
];

interface Props {
  readonly comparison: Comparison;
  readonly text: PairText | null;
  readonly names: readonly string[];
}

export function Pairs({ comparison: { pairs, unpaired }, text, names }: Props): VNode {
  const lists = useMemo(() => {
    const thatAre = (change: Pair['change']): Item[] => pairs.filter((pair) => pair.change === change);
    return [
      { title: 'Worse', items: thatAre('worse'), none: 'Nothing got worse.' },
      { title: 'Better', items: thatAre('better'), none: 'Nothing got better.' },
      { title: 'Same', items: thatAre('same'), none: 'No pair stayed the same.' },
      { title: 'No partner', items: unpaired, none: 'Every trace has a partner.' },
    ];
  }, [pairs, unpaired]);
  return (
    <Lists
      lists={lists}
      columns={COLUMNS}
      identity={IDENTITY}
      onOpen={(item) => openSample(isPair(item) ? item.new : item)}
      detail={(item) =>
        isPair(item) ? <PairView pair={item} text={text} names={names} /> : <Alone trace={item} />
      }
    />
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
        <button class="link" onClick={() => openSample(trace)}>
          Open
        </button>
      </p>
      <Problem text={trace.problem} />
    </>
  );
}

function isPair(item: Item): item is Pair {
  return 'change' in item;
}
