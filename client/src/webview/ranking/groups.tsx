import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { RankedGroup, RankedSample } from '../../../../server/src/protocol/ranking';
import { Answer, openSample, Text } from '../runs/cells';
import { Lists } from '../runs/lists';
import type { Identity } from '../runs/selection';
import type { Column } from '../runs/column';
import { GroupView } from './group';

const FILTERS: Readonly<Record<string, (group: RankedGroup) => boolean>> = {
  All: () => true,
  'Right sample missed': ({ outcome, samples }) =>
    outcome !== 'correct' && samples.some((sample) => sample.outcome === 'correct'),
  'With rejections': hasRejections,
  'No pick': ({ best }) => best === null,
};

const IDENTITY: Identity<RankedGroup> = {
  // Each method puts the samples in another order.
  keyOf: ({ samples }) =>
    samples
      .map(({ digest }) => digest)
      .sort()
      .join(),
  nameOf: ({ problem }) => problem,
};

const COLUMNS: readonly Column<RankedGroup>[] = [
  {
    title: 'Problem',
    width: 100,
    grows: 2,
    cell: ({ taskId, problem, samples }) => (
      <Text text={[taskId, problem].filter(Boolean).join(' · ') || (samples[0]?.id ?? null)} />
    ),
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
  const lists = useMemo(
    () => Object.entries(FILTERS).map(([title, holds]) => ({ title, items: groups.filter(holds) })),
    [groups],
  );
  return (
    <Lists
      lists={lists}
      columns={groups.some(hasRejections) ? COLUMNS : COLUMNS.slice(0, -1)}
      identity={IDENTITY}
      onOpen={({ samples: [first] }) => first && openSample(first)}
      detail={(group) => <GroupView group={group} />}
    />
  );
}

function pickOf({ best, samples }: RankedGroup): RankedSample | undefined {
  return best === null ? undefined : samples[0];
}

function hasRejections({ samples }: RankedGroup): boolean {
  return samples.some(({ isRejected }) => isRejected);
}
