import { NOT_ASKED, type Critique, type Unjudged } from '../../protocol/critique';
import { reasonOf } from '../../core/errors';
import { mean } from '../../core/statistics/statistics';
import type { Span } from '../../core/text/span';
import type { StepLabel } from '../../core/trace/trace';
import { NotAsked } from './calls/consultation';
import type { Citations } from './citations';
import type { JudgeInput } from './methods/method';
import { votesOn, type Poll } from './poll';
import { passesChecks, proofAgainst, type DroppedVote, type Vote } from './verify';

/** A critique before its quote is placed in the source. */
export interface StepCritique extends Omit<Critique, 'quote' | keyof Citations>, Citations {
  readonly span: Span;
}

export type StepJudgement = StepCritique | Unjudged;

export const CANCELLED: Unjudged = { kind: 'cancelled', cause: 'The critique was cancelled.' };

/** In a tie the earlier wins, since a tie is never a pass. */
const VERDICTS: readonly StepLabel[] = ['incorrect', 'neutral', 'correct'];
const NO_REASON = 'The judge gave no reason.';
const REDO = 'Redo this step from the problem and the steps before it.';
const KEEP = 'Nothing to change.';

/** What a poll comes to for one step. */
export function judgementOf(step: number, poll: Poll, input: JudgeInput): StepJudgement {
  const { text = '', call } = input.reasoning.steps[step] ?? {};
  if (text.trim() === '') return { kind: 'skipped', cause: 'The step is empty.' };
  const [votes, dropped] = votesOn(step, poll.ballots);
  const winner = poll.isSequential ? votes.at(-1) : winnerOf(votes);
  if (!winner) return whyUnjudged(step, poll, dropped);

  const isWrong = winner.verdict === 'incorrect';
  const proof = proofAgainst(step, input.evidence.findings);
  const rewrite = isWrong && !call && winner.rewrite !== text.trim() ? winner.rewrite : null;
  const byTokens = meanProbability(poll.isSequential ? [winner] : votes);
  return {
    verdict: winner.verdict,
    // Counting one more vote for each side keeps a handful of votes from reading as certainty.
    probability: byTokens ?? (votes.length - countOf('incorrect', votes) + 1) / (votes.length + 2),
    basis: byTokens === null ? 'votes' : 'tokens',
    span: winner.span ?? proof?.span ?? { start: 0, end: text.length },
    ...winner.citations,
    reason: winner.reason || NO_REASON,
    directive: isWrong ? (winner.directive ?? proof?.directive ?? REDO) : (winner.directive ?? KEEP),
    rewrite: rewrite !== null && passesChecks(rewrite, step, input) ? rewrite : null,
    reasoning: winner.reasoning,
    votes: {
      correct: countOf('correct', votes),
      neutral: countOf('neutral', votes),
      incorrect: countOf('incorrect', votes),
      dropped: [...dropped.map((each) => each.dropped), ...poll.failures.map(reasonOf)],
    },
  };
}

export function unjudgedBy(failure: unknown): Unjudged {
  return failure instanceof NotAsked ? NOT_ASKED : { kind: 'failed', cause: reasonOf(failure) };
}

export function stoppedAt(error: number): Unjudged {
  return { kind: 'skipped', cause: `The judge stopped at the error in step ${error + 1}.` };
}

/** Correct and neutral both say that the step is sound, so they stand together against incorrect. */
function winnerOf(votes: readonly Vote[]): Vote | undefined {
  const sound = votes.filter(({ verdict }) => verdict !== 'incorrect');
  const side = sound.length > votes.length / 2 ? sound : votes;
  const [verdict] = VERDICTS.toSorted((a, b) => countOf(b, side) - countOf(a, side));
  const agreeing = side.filter((vote) => vote.verdict === verdict);
  return (
    agreeing.find(({ citations }) => citations.instruction) ??
    agreeing.find(({ rewrite }) => rewrite !== null) ??
    agreeing[0]
  );
}

/** Null unless every vote has one. */
function meanProbability(votes: readonly Vote[]): number | null {
  const chances = votes.flatMap(({ probability }) => probability ?? []);
  return chances.length === votes.length ? mean(chances) : null;
}

function countOf(verdict: StepLabel, votes: readonly Vote[]): number {
  return votes.filter((vote) => vote.verdict === verdict).length;
}

function whyUnjudged(step: number, { ballots, failures }: Poll, dropped: readonly DroppedVote[]): Unjudged {
  const [first] = dropped;
  if (first)
    return { kind: first.fault === 'contradicts-proof' ? 'overruled' : 'failed', cause: first.dropped };
  if (ballots.length === 0) return unjudgedBy(failures[0]);
  const lastVotes = ballots.flatMap(({ votes }) => votes.at(-1) ?? []);
  const error = lastVotes.find(
    (last) => last.step < step && 'verdict' in last && last.verdict === 'incorrect',
  );
  return error
    ? stoppedAt(error.step)
    : { kind: 'failed', cause: 'The judge skipped this step, or gave it no clear verdict.' };
}
