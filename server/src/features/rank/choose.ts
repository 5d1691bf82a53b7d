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
  /** What a proof or a judge says of it, which goes before any scorer's figure. */
  readonly ruling: 'wrong' | 'passed' | null;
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
  if (selector === 'vote') return elect(candidates, (a, b) => a.votes - b.votes);
  if (selector === 'confidence')
    return firstBest(candidates, (a, b) => lead(a, b, ({ confidence }) => confidence));
  if (lacksScores(selector, candidates)) return choose('vote', leastFaulty(candidates));
  if (selector === 'weighted-vote')
    return elect(candidates, (a, b) => a.weight - b.weight || a.votes - b.votes);
  return firstBest(candidates, (a, b) => lead(a, b, (each) => meritOf(each, selector), standingOf));
}

/** Whether too few of the samples in the running have a score, so that the vote must choose in its place. */
export function lacksScores(selector: Selector, candidates: readonly Candidate[]): boolean {
  const scoreOf = ({ score, scores }: Candidate): number | null =>
    selector in scores ? scores[selector as Aggregate] : score;
  const running = leastFaulty(candidates);
  return 2 * running.filter((each) => scoreOf(each) === null).length > running.length;
}

function elect<C extends Candidate>(
  candidates: readonly C[],
  leadOf: (a: Tally<C>, b: Tally<C>) => number,
): Choice<C> | null {
  const winner = firstBest(tallyAnswers(candidates), leadOf);
  return winner ? { ...winner, pick: winner.pick.leader } : firstBest(candidates, leadByScore);
}

/** Those that stand best by a proof or a judge, among the samples that give an answer if any does. */
function leastFaulty<C extends Candidate>(candidates: readonly C[]): readonly C[] {
  const leadOf = (a: C, b: C): number => lead(a, b, standingOf);
  const best = firstBest(candidates, leadOf)?.pick;
  return candidates.filter((each) => best && leadOf(each, best) === 0);
}

function standingOf({ ruling }: Candidate): number {
  return ruling === null ? 0 : ruling === 'passed' ? 1 : -1;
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
  return lead(a, b, ({ score }) => score, standingOf);
}

/** A sample with no answer is of no use however sound it is, and one with no figure comes after those with one. */
function lead(
  a: Candidate,
  b: Candidate,
  merit: (candidate: Candidate) => number | null,
  standing: (candidate: Candidate) => number = () => 0,
): number {
  const [ofA, ofB] = [merit(a), merit(b)];
  return (
    Number(a.answer !== null) - Number(b.answer !== null) ||
    standing(a) - standing(b) ||
    Number(ofA !== null) - Number(ofB !== null) ||
    (ofA ?? 0) - (ofB ?? 0)
  );
}

function meritOf({ scores, score, confidence }: Candidate, selector: Aggregate | 'rlcr'): number | null {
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
