import type { Match } from '../../protocol/ranking';
import type { Choice } from './choose';
import { accepted, type Entrant, type Field } from './field';

/** A judge's votes on two samples. */
export interface Ballot {
  readonly votes: Match['votes'];
  /** From a vote for each side; null where it got none. */
  readonly grounds: readonly [Grounds | null, Grounds | null];
  /** Why some votes are missing; null if none is. */
  readonly failure: string | null;
}

export type Grounds = Pick<Match, 'basis' | 'reason'>;

export interface Played extends Omit<Match, 'sides' | 'winner'> {
  readonly sides: readonly [Entrant, Entrant];
  readonly winner: Entrant;
}

export interface Knockout {
  readonly choice: Choice<Entrant> | null;
  readonly matches: readonly Played[];
}

/** An open task has no answer to extract, so only a sample that was cut off stays out, and only if another was not. */
export function contendersOf({ entrants }: Field): Entrant[] {
  const all = accepted(entrants);
  const finished = all.filter(({ trace }) => trace.sample.outcome !== 'cut-off');
  return finished.length > 0 ? finished : all;
}

/** In each round the best by score meets the worst, and of an odd number the best has a bye. */
export async function playKnockout(
  field: Field,
  judge: (higher: Entrant, lower: Entrant) => Promise<Ballot>,
): Promise<Knockout> {
  const matches: Played[] = [];
  let left = contendersOf(field);
  for (let round = 0; left.length > 1; round++) {
    const players = left.slice(left.length % 2);
    const played = await Promise.all(
      players.slice(0, players.length / 2).map(async (higher, seed) => {
        const lower = players.at(-1 - seed) ?? higher;
        return matchOf(round, [higher, lower], await judge(higher, lower));
      }),
    );
    matches.push(...played);
    const losers = new Set(played.flatMap(({ sides, winner }) => sides.filter((side) => side !== winner)));
    left = left.filter((entrant) => !losers.has(entrant));
  }
  const [pick] = left;
  const isTie = matches.some(({ winner, decidedBy }) => winner === pick && decidedBy !== 'judge');
  return { choice: pick ? { pick, isTie } : null, matches };
}

function matchOf(round: number, sides: Played['sides'], { votes, grounds, failure }: Ballot): Played {
  const winner = votes[1] > votes[0] ? 1 : 0;
  const level = failure === null ? 'tie' : 'failed';
  const decidedBy = votes[0] === votes[1] ? level : 'judge';
  const told = decidedBy === 'failed' ? null : grounds[winner];
  return {
    round,
    sides,
    winner: sides[winner],
    votes,
    decidedBy,
    ...(told ?? { basis: '', reason: failure ?? '' }),
  };
}
