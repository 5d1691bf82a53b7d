import { matchQuestion, type Preference } from '../../models/judges/contest';
import type { Match } from '../../protocol/ranking';
import type { Choice } from './choose';
import { contendersOf, type Entrant, type Field } from './field';
import { failureOf, type Bench } from './judging';

interface Played extends Omit<Match, 'sides' | 'winner'> {
  readonly sides: readonly [Entrant, Entrant];
  readonly winner: Entrant;
}

export interface Knockout {
  readonly choice: Choice<Entrant> | null;
  readonly matches: readonly Played[];
}

/** In each round the best by score meets the worst, and of an odd number the best has a bye. */
export async function playKnockout(field: Field, bench: Bench): Promise<Knockout> {
  const matches: Played[] = [];
  let left = contendersOf(field);
  for (let round = 0; left.length > 1; round++) {
    const players = left.slice(left.length % 2);
    const higher = players.slice(0, players.length / 2);
    const played = await Promise.all(
      higher.map((one, seed) => playMatch(round, [one, players.at(-1 - seed) ?? one], bench)),
    );
    matches.push(...played);
    const losers = new Set(played.flatMap(({ sides, winner }) => sides.filter((side) => side !== winner)));
    left = left.filter((entrant) => !losers.has(entrant));
  }
  const [pick] = left;
  const isTie = matches.some(({ winner, decidedBy }) => winner === pick && decidedBy !== 'judge');
  return { choice: pick ? { pick, isTie } : null, matches };
}

/** A vote counts only if both of its orders were answered, or a judge's taste for one side would decide. */
async function playMatch(round: number, sides: Played['sides'], bench: Bench): Promise<Played> {
  const ask = async (vote: number, first: 0 | 1): Promise<Preference & { side: number }> => {
    const [higher, lower] = [bench.textOf(sides[0].trace), bench.textOf(sides[1].trace)];
    const [a, b] = first === 0 ? [higher, lower] : [lower, higher];
    const { value } = await bench.consultation.ask(matchQuestion(higher, a, b, bench.task), vote);
    return { ...value, side: value.winner === 'A' ? first : 1 - first };
  };
  const calls = await Promise.all(
    Array.from({ length: bench.votes }, (_, vote) => Promise.allSettled([ask(vote, 0), ask(vote, 1)])),
  );
  const cast = calls.flatMap(([straight, swapped]) =>
    straight.status === 'fulfilled' && swapped.status === 'fulfilled' ? [straight.value, swapped.value] : [],
  );
  const failed = calls.flat().find((call) => call.status === 'rejected');
  const failure = failed && failureOf(failed.reason, sides[0].trace, bench);
  const votesFor = (side: number): Preference[] => cast.filter((vote) => vote.side === side);
  const votes = [votesFor(0).length, votesFor(1).length] as const;
  const winner = votes[1] > votes[0] ? 1 : 0;
  const level = failed ? 'failed' : 'tie';
  const decidedBy = votes[0] === votes[1] ? level : 'judge';
  const grounds = decidedBy === 'failed' ? undefined : votesFor(winner)[0];
  const { basis, reason } = grounds ?? { basis: '', reason: failure ?? '' };
  return { round, sides, winner: sides[winner], votes, decidedBy, basis, reason };
}
