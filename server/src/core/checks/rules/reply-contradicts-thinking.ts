import { compareAnswers } from '../../maths/answers/compare';
import { finalAnswer, type FinalAnswer } from '../../maths/answers/final-answer';
import type { Finding } from '../../trace/finding';
import type { Check, Rule } from '../report/check';
import { fixOf } from '../report/fix';
import type { Subject } from '../subject/subject';
import { answerOf, optionsOf } from '../words/answer';

const rule: Rule = {
  id: 'reply-contradicts-thinking',
  title: 'Replies with another answer than its thinking reached',
  severity: 'error',
  summary: 'The reply gives another answer than the one that the thinking concludes with.',
  example: {
    problem: 'What is 17 + 26?',
    thinking: ['17 + 26 = 43, so the answer is 43.'],
    steps: ['The answer is 34.'],
  },
};

const CONCLUDES = /^\W*(?:so|thus|therefore|hence|that (?:makes|gives|leaves))\b|=/i;
const LEAVES_WORK = /\b(?:then|next|now|still|need|but|however|wait|maybe|or|if|before)\b|[?≈]|\\approx/i;
const OWNS_UP =
  /\b(?:wait|actually|correction|mistake|on second thought|rounded|rounding|nearest|approximately|about)\b/i;

const LONGEST_BARE_REPLY = 400;

export const replyContradictsThinking: Check = {
  rule,
  run(subject) {
    const lastThought = subject.steps.findLastIndex(({ channel }) => channel === 'thinking');
    const reply = lastThought < 0 ? null : answerOf(subject);
    if (!reply || (reply.place !== 'answer' && reply.place <= lastThought))
      return { findings: [], signals: [] };
    const thought = finalAnswer(
      {
        problem: subject.problem,
        steps: subject.steps.slice(0, lastThought + 1),
        answer: null,
      },
      subject.memo,
    );
    if (!thought || !isAtOdds(subject, thought, reply)) return { findings: [], signals: [] };
    const message = `The thinking concludes ${thought.text}, but the reply says ${reply.text}.`;
    if (isProved(subject, lastThought, thought, reply))
      return { findings: [findingOf(thought, reply, message)], signals: [] };
    const step = reply.place === 'answer' ? subject.steps.length - 1 : reply.place;
    return { findings: [], signals: [{ name: `${rule.id}-doubt`, step, span: null, detail: message }] };
  },
};

/** A reply that lists the thinking's value among others, or in another unit, agrees with it. */
function isAtOdds(subject: Subject, thought: FinalAnswer, reply: FinalAnswer): boolean {
  if (compareAnswers(reply.withUnit, thought.withUnit, optionsOf(subject)) !== 'different') return false;
  const numbersIn = (text: string): string[] =>
    text.replace(/(?<=\d),(?=\d{3})/g, '').match(/\d+(?:\.\d+)?/g) ?? [];
  const isEchoed = (a: FinalAnswer, b: FinalAnswer): boolean =>
    a.statement !== a.text &&
    numbersIn(b.text).length > 0 &&
    numbersIn(b.text).every((number) => numbersIn(a.statement.replace(a.text, '')).includes(number));
  return !isEchoed(reply, thought) && !(thought.isStated && isEchoed(thought, reply));
}

function isProved(subject: Subject, lastThought: number, thought: FinalAnswer, reply: FinalAnswer): boolean {
  const replyText = [...subject.steps.slice(lastThought + 1), subject.answer]
    .map((part) => part?.text ?? '')
    .join('\n');
  const afterwards = subject.steps[lastThought]?.text.slice(thought.span.end) ?? '';
  if (thought.place !== lastThought || OWNS_UP.test(replyText) || LEAVES_WORK.test(afterwards)) return false;
  const isRounded = thought.text.includes('.') && Math.abs(Number(thought.text) - Number(reply.text)) < 1;
  if (isRounded) return false;
  // The last formula of a reply that is cut off, or that sets out working, is not its answer.
  if (!reply.isStated && (!/^[-$€£]*\d/.test(reply.text) || replyText.length > LONGEST_BARE_REPLY))
    return false;
  if (thought.isStated) return reply.isStated || !replyText.includes(thought.text.replace(/^-/, ''));
  // Thinking that merely stops at a value may leave the last step to the reply.
  const thinking = new Set(
    subject.maths
      .slice(0, lastThought + 1)
      .flatMap(({ numbers }) => numbers.map(({ value }) => value.valueOf())),
  );
  const usesAllGivens = subject.problemMaths.numbers.every(({ value }) => thinking.has(value.valueOf()));
  const isConclusion = CONCLUDES.test(thought.statement) && !LEAVES_WORK.test(thought.statement);
  return (
    usesAllGivens &&
    isConclusion &&
    !/[=≈]/.test(replyText) &&
    !replyText.includes(thought.text) &&
    !thinking.has(Number(reply.text))
  );
}

function findingOf(thought: FinalAnswer, { place, span }: FinalAnswer, message: string): Finding {
  return {
    rule: rule.id,
    severity: rule.severity,
    place,
    span,
    message,
    directive: `Answer ${thought.text}, or say in the reply why it changed. Tell the model to repeat its conclusion unchanged.`,
    fix: fixOf(`Use ${thought.text}`, [{ place, span, newText: thought.text }]),
  };
}
