import type { CurveName } from '../../protocol/ranking';
import type { Aggregate } from '../../protocol/report';

/** All that a choice may read. The reference and the outcome are left out on purpose. */
export interface Candidate {
  /** Shared by the candidates whose answers agree; null without an answer. */
  readonly answer: number | null;
  /** By the chosen aggregate. */
  readonly score: number | null;
  readonly scores: Readonly<Record<Aggregate, number | null>>;
  readonly confidence: number | null;
}

export type Selector = Exclude<CurveName, 'oracle' | 'chance'>;

export interface Choice<C> {
  readonly pick: C;
  readonly isTie: boolean;
}

interface Tally<C extends Candidate> {
  /** The first candidate that gives the answer. */
  readonly leader: C;
  votes: number;
  weight: number;
}

/** Null if there is no candidate. A tie goes to the earlier one. */
export function choose<C extends Candidate>(selector: Selector, candidates: readonly C[]): Choice<C> | null {
  if (selector !== 'vote' && selector !== 'weighted-vote')
    return firstBest(candidates, (a, b) => lead(a, b, (candidate) => meritOf(candidate, selector)));
  const winner = firstBest(tallyAnswers(candidates), (a, b) =>
    selector === 'vote' ? a.votes - b.votes : a.weight - b.weight || a.votes - b.votes,
  );
  return winner ? { ...winner, pick: winner.pick.leader } : firstBest(candidates, leadByScore);
}

export function tallyAnswers<C extends Candidate>(candidates: readonly C[]): Tally<C>[] {
  const tallies = new Map<number, Tally<C>>();
  for (const candidate of candidates) {
    if (candidate.answer === null) continue;
    const tally = tallies.get(candidate.answer) ?? { leader: candidate, votes: 0, weight: 0 };
    tallies.set(candidate.answer, tally);
    tally.votes++;
    // On training problems, the square beat the plain score at every N, and higher powers added little.
    tally.weight += (candidate.score ?? 0) ** 2;
  }
  return [...tallies.values()];
}

/** Above 0 if `a` is the better by its own score. */
export function leadByScore(a: Candidate, b: Candidate): number {
  return lead(a, b, ({ score }) => score);
}

/** A sample with no answer is of no use however sound it is, and one with no figure comes after those with one. */
function lead(a: Candidate, b: Candidate, merit: (candidate: Candidate) => number | null): number {
  const [ofA, ofB] = [merit(a), merit(b)];
  return (
    Number(a.answer !== null) - Number(b.answer !== null) ||
    Number(ofA !== null) - Number(ofB !== null) ||
    (ofA ?? 0) - (ofB ?? 0)
  );
}

function meritOf(
  { scores, score, confidence }: Candidate,
  selector: Aggregate | 'confidence' | 'rlcr',
): number | null {
  if (selector === 'confidence') return confidence;
  if (selector !== 'rlcr') return scores[selector];
  // The mean of c − (q − c)², where q is the confidence and c is 1 with the score as its chance.
  return score === null || confidence === null ? null : 2 * score * confidence - confidence ** 2;
}

function firstBest<Item>(items: readonly Item[], leadOf: (a: Item, b: Item) => number): Choice<Item> | null {
  let best: { pick: Item; isTie: boolean } | null = null;
  for (const item of items) {
    const margin: number = best ? leadOf(item, best.pick) : 1;
    if (margin > 0) best = { pick: item, isTie: false };
    else if (best && margin === 0) best.isTie = true;
  }
  return best;
}
