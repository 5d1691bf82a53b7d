import { compareAnswers } from '../../maths/answers/compare';
import { answerInText, type FinalAnswer } from '../../maths/answers/final-answer';
import type { Memo } from '../../text/memo';
import type { Check, Rule } from '../report/check';
import { stepsWith, textOf, type Subject } from '../subject/subject';
import { answerOf, optionsOf } from '../words/answer';

const rule: Rule = {
  id: 'early-answer',
  title: 'Thinks on long after the answer',
  severity: 'info',
  summary: 'The thinking reaches its final answer early, and then goes on for long without changing it.',
  example: {
    problem: 'What is 9 + 8?',
    thinking: [
      '9 + 8 = 17, so the answer is 17.',
      ...Array.from({ length: 8 }, (_, round) => `Let me check that by method ${round + 1}.`),
    ],
    steps: ['The answer is 17.'],
  },
};

const FEWEST_LATER_STEPS = 8;
const LEAST_LATER_SHARE = 0.6;

const stepsOfferingAnswers = stepsWith(/answer|\\boxed/i);

export const earlyAnswer: Check = {
  rule,
  run(subject) {
    const hasThinking = subject.steps.some(({ channel }) => channel === 'thinking');
    const steps = subject.steps.slice(
      0,
      hasThinking ? subject.steps.findLastIndex(({ channel }) => channel === 'thinking') + 1 : undefined,
    );
    const answer = steps.length > FEWEST_LATER_STEPS ? answerOf(subject) : null;
    const reached = answer && firstReached(subject, steps, answer);
    if (!reached) return { findings: [], signals: [] };
    const later = steps.slice(reached.step + 1);
    const share = lengthOf(later) / lengthOf(steps);
    if (later.length < FEWEST_LATER_STEPS || share < LEAST_LATER_SHARE) return { findings: [], signals: [] };
    const message = `The final answer, ${answer.text}, is reached here. The ${later.length} steps after it, ${Math.round(100 * share)}% of the reasoning, do not change it.`;
    const directive = 'Lower the thinking budget, or tell the model to check its answer once and stop.';
    return {
      findings: [
        {
          rule: rule.id,
          severity: rule.severity,
          place: reached.step,
          span: reached.span,
          message,
          directive,
          fix: null,
        },
      ],
      signals: [],
    };
  },
};

/** The step from which on every answer that the trace offers is the final one. */
function firstReached(
  subject: Subject,
  steps: Subject['steps'],
  answer: FinalAnswer,
): { step: number; span: FinalAnswer['span'] } | null {
  let reached = null;
  const { problem, memo } = subject;
  for (const step of stepsOfferingAnswers(subject).toReversed()) {
    if (step >= steps.length) continue;
    const offered = memo.derive(answerOffered, textOf(subject, step), problem?.text ?? '', memo);
    const comparison = offered?.isStated
      ? memo.derive(compareAnswers, offered.text, answer.text, optionsOf(subject))
      : 'unknown';
    if (comparison === 'different') break;
    if (offered && comparison === 'same') reached = { step, span: offered.span };
  }
  return reached;
}

function answerOffered(text: string, problem: string, memo: Memo): FinalAnswer | null {
  return answerInText(text, { text: problem }, memo);
}

function lengthOf(steps: Subject['steps']): number {
  return steps.reduce((sum, { text }) => sum + text.length, 0);
}
