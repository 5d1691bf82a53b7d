import { confidenceReward } from '../../core/verdict/confidence';
import type { RankedGroup, RankMethod } from '../../protocol/ranking';
import { lacksScores, tallyAnswers } from './choose';
import { accepted, type Entrant, type Field } from './field';
import type { Knockout } from './knockout';

export function rankedGroup(field: Field, by: RankMethod, { choice, matches }: Knockout): RankedGroup {
  const standing = (entrant: Entrant): number => (entrant === choice?.pick ? 0 : entrant.isRejected ? 2 : 1);
  const order = field.entrants.toSorted((a, b) => standing(a) - standing(b));
  const tallies = tallyAnswers(accepted(field.entrants)).sort((a, b) => b.votes - a.votes);
  const answerIndices = new Map(tallies.map(({ leader }, index) => [leader.answer, index]));
  const totalWeight = tallies.reduce((sum, { weight }) => sum + weight, 0);
  const picked = choice?.pick.trace.sample;
  const taskId = order[0]?.trace.taskId;
  return {
    ...(taskId !== undefined && { taskId }),
    problem: field.problem,
    answer: picked?.answer ?? null,
    best: picked?.id ?? null,
    outcome: picked?.outcome ?? null,
    isTie: choice?.isTie ?? false,
    note: noteOn(field, by),
    samples: order.map(({ trace: { sample }, answer, isRejected, confidence }) => ({
      ...sample,
      isRejected,
      answerIndex: isRejected ? null : (answerIndices.get(answer) ?? null),
      confidence,
      reward: confidenceReward(confidence, sample.outcome),
    })),
    answers: tallies.map(({ leader, votes, weight }) => ({
      answer: leader.trace.fullAnswer ?? '',
      votes,
      weight: weight && weight / totalWeight,
    })),
    gates: field.gates,
    matches: matches.map(({ sides: [higher, lower], winner, ...match }) => ({
      ...match,
      sides: [order.indexOf(higher), order.indexOf(lower)],
      winner: order.indexOf(winner),
    })),
  };
}

function noteOn({ entrants, gates }: Field, by: RankMethod): string | null {
  const left = accepted(entrants);
  const none = (figure: (entrant: Entrant) => number | null): boolean =>
    left.every((each) => figure(each) === null);
  if (gates.some(({ status }) => status !== 'passed')) return 'A gate rejected the whole group.';
  if (left.length === 0) return 'No sample passed the gates.';
  if (left.length === 1)
    return entrants.length === 1 ? 'It is the only sample.' : 'Only one sample passed the gates.';
  if (by === 'knockout') return null;
  const isUnscored = by !== 'vote' && by !== 'confidence' && lacksScores('weighted-vote', left);
  // An agent's run has no answer to give.
  const goesByScore = by === 'best' && !isUnscored && left.every(({ trace }) => trace.reward !== undefined);
  if (none(({ answer }) => answer) && !goesByScore)
    return isUnscored
      ? 'The samples have neither a score nor an answer to go by.'
      : 'No sample gives an answer.';
  if (isUnscored) return 'The samples have no score, so the vote chose.';
  if ((by === 'confidence' || by === 'rlcr') && none(({ confidence }) => confidence))
    return 'No sample states its confidence, so the score chose.';
  return left.every(({ trace }) => trace.sample.severity === 'error')
    ? 'Every sample has a proved error.'
    : null;
}
