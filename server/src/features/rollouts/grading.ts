import { splitThinking } from '../../models/judges/replies/thinking';
import { compareAnswers } from '../../core/maths/answers/compare';
import { finalAnswer, type Attempt } from '../../core/maths/answers/final-answer';
import { readOptions } from '../../core/maths/answers/options';
import { judgeOutcome, type Verdict } from '../../core/maths/answers/outcome';
import type { ChatReply } from '../../protocol/chat';
import type { Probe, RolloutTarget } from '../../protocol/rollouts';
import type { Trace } from '../../core/trace/trace';
import { successRate } from '../../core/statistics/success-rate';

/** What the file says the answer is, if it says. */
export function givenTarget({ reference, answer, outcome }: Verdict): RolloutTarget | null {
  if (reference !== null) return { answer: reference, basis: 'reference' };
  return answer && outcome === 'correct' ? { answer: answer.withUnit, basis: 'grade' } : null;
}

/** The answer that the policy gives most often from the bare problem. Throws if that cannot stand for the truth. */
export function majorityTarget(trace: Trace, own: Verdict, replies: readonly ChatReply[]): RolloutTarget {
  const options = readOptions(trace.problem?.text ?? '');
  const isSame = (a: string, b: string): boolean => compareAnswers(a, b, options) === 'same';
  const tallies: { answer: string; votes: number }[] = [];
  for (const reply of replies) {
    const answer = reply.isCutOff ? undefined : finalAnswer(attemptOf(trace, 0, reply))?.withUnit;
    if (answer === undefined) continue;
    const tally = tallies.find((each) => isSame(each.answer, answer));
    if (tally) tally.votes++;
    else tallies.push({ answer, votes: 1 });
  }
  const [first, second] = tallies.sort((a, b) => b.votes - a.votes);
  if (!first || first.votes <= (second?.votes ?? 1)) {
    throw new Error("There is no reference, and the policy's answers have no majority to grade against.");
  }
  if (own.outcome === 'incorrect' && own.answer && isSame(own.answer.withUnit, first.answer)) {
    throw new Error(
      "There is no reference, and the policy's majority is the answer that the log marks as wrong.",
    );
  }
  return { answer: first.answer, basis: 'majority' };
}

export function gradeReplies(
  trace: Trace,
  length: number,
  replies: readonly ChatReply[],
  target: RolloutTarget,
): Probe {
  const finished = replies.filter(({ isCutOff }) => !isCutOff);
  const right = finished.filter((reply) => reaches(attemptOf(trace, length, reply), trace, target));
  return { ...successRate(right.length, replies.length), cutOff: replies.length - finished.length };
}

export function reaches(attempt: Attempt, trace: Trace, { answer, basis }: RolloutTarget): boolean {
  const references = basis === 'reference' ? trace.references : [answer];
  return (
    judgeOutcome({ ...attempt, references, metadata: { cutOff: false, grade: null } }).outcome === 'correct'
  );
}

/** A policy may add nothing to steps that already state their answer, and that answer then stands. */
function attemptOf({ problem, steps }: Trace, length: number, reply: ChatReply): Attempt {
  const { thinking, answer } = splitThinking(reply);
  const own: Attempt = {
    problem,
    steps: [{ text: answer.trim() || thinking, channel: 'reply' }],
    answer: null,
  };
  const prefix: Attempt = { problem, steps: steps.slice(0, length), answer: null };
  return !finalAnswer(own) && finalAnswer(prefix)?.isStated ? prefix : own;
}
