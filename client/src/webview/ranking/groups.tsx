import type { VNode } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import type { RankedGroup } from '../../../../server/src/protocol/ranking';
import { Answer, Text } from '../runs/cells';
import { Choices } from '../runs/choices';
import { type Column, Table } from '../runs/table';
import { GroupView, openSample } from './group';

const FILTERS = {
  all: { title: 'All', holds: () => true },
  missed: {
    title: 'Right sample missed',
    holds: ({ outcome, samples }) =>
      outcome !== 'correct' && samples.some((sample) => sample.outcome === 'correct'),
  },
  gated: { title: 'With rejections', holds: ({ samples }) => samples.some(({ isRejected }) => isRejected) },
  unpicked: { title: 'No pick', holds: ({ best }) => best === null },
} satisfies Record<string, { title: string; holds: (group: RankedGroup) => boolean }>;

type FilterName = keyof typeof FILTERS;

const pickOf = ({ best, samples }: RankedGroup): RankedGroup['samples'][number] | undefined =>
  best === null ? undefined : samples[0];

const COLUMNS: readonly Column<RankedGroup>[] = [
  {
    title: 'Problem',
    width: 100,
    grows: 2,
    cell: ({ problem, samples }) => <Text text={problem ?? samples[0]?.id ?? null} />,
  },
  {
    title: 'Pick',
    width: 80,
    grows: 1,
    cell: (group) => {
      const pick = pickOf(group);
      return pick ? <Answer trace={pick} /> : <Text text="none" isAside />;
    },
  },
  {
    title: 'Votes',
    width: 72,
    isNumber: true,
    hint: "How many of the samples give the pick's answer.",
    cell: (group) =>
      `${group.answers[pickOf(group)?.answerIndex ?? -1]?.votes ?? 0} of ${group.samples.length}`,
  },
  {
    title: 'Rejected',
    width: 84,
    isNumber: true,
    hint: 'By a gate.',
    cell: ({ samples }) => samples.filter(({ isRejected }) => isRejected).length || null,
  },
];

export function Groups({ groups }: { readonly groups: readonly RankedGroup[] }): VNode {
  const [filter, setFilter] = useState<FilterName>('all');
  const [chosen, setChosen] = useState<RankedGroup | null>(null);
  const lists = useMemo(
    () =>
      (Object.keys(FILTERS) as FilterName[]).map((name) => ({
        name,
        title: FILTERS[name].title,
        items: groups.filter(FILTERS[name].holds),
      })),
    [groups],
  );
  const itemsOf = (name: FilterName): readonly RankedGroup[] =>
    lists.find((list) => list.name === name)?.items ?? [];
  const items = itemsOf(filter);
  const selected = chosen && items.includes(chosen) ? chosen : items[0];
  return (
    <main>
      <div class="pane list">
        <div class="toolbar">
          <Choices
            label="Filter"
            look="chips"
            choices={lists
              .map((list) => ({ ...list, count: list.items.length }))
              .filter(({ count }) => count > 0)}
            chosen={filter}
            onChoose={setFilter}
          />
        </div>
        <Table
          label="Problems"
          columns={itemsOf('gated').length > 0 ? COLUMNS : COLUMNS.slice(0, -1)}
          items={items}
          isSelected={useCallback((group: RankedGroup) => group === selected, [selected])}
          onSelect={setChosen}
          onOpen={({ samples: [first] }, takeFocus) => takeFocus && first && openSample(first)}
          scope={filter}
        />
      </div>
      {selected && <GroupView key={groups.indexOf(selected)} group={selected} />}
    </main>
  );
}
