import { numberAnswers } from '../../analysis/runs/number-answers';
import { groupBy } from '../../core/text/group-by';
import type { Peers } from '../../protocol/explorer';
import type { Row } from './rows';

/** How each trace stands among the samples of its problem, where they are trials or one of them has no score. */
export function peersOf(rows: readonly Row[]): Map<Row, Peers> {
  const groups = [...groupBy(rows, ({ group }) => group).values()].filter(
    (group) =>
      group.length > 1 &&
      group.some(({ listing, result }) => listing.taskId !== undefined || result?.score === null),
  );
  return new Map(groups.flatMap(peersIn));
}

function peersIn(group: readonly Row[]): [Row, Peers][] {
  const numbers = numberAnswers(
    group.flatMap((row) => answerOf(row) ?? []),
    group[0]?.listing.problem ?? null,
  );
  const numberOf = (row: Row): number | undefined => numbers.get(answerOf(row) ?? '');
  const voters = groupBy(group, numberOf);
  const right = group.filter(({ result }) => result?.outcome === 'correct').length;
  return group.map((row) => {
    const votes = answerOf(row) === null ? undefined : voters.get(numberOf(row))?.length;
    return [row, { count: group.length, right, votes: votes ?? null }];
  });
}

function answerOf({ result }: Row): string | null {
  return result?.answer ? [result.answer, result.answerUnit].filter(Boolean).join(' ') : null;
}
