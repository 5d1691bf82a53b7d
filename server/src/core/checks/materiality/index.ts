// An error must matter. This decides, for every rule, when a proved slip does not.
import { evaluate } from '../../maths/compute/evaluate';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import { isConstant, isPlainNumber, soleLiteral, type Literal } from '../../maths/expression';
import { readMaths } from '../../maths/read/statements';
import { groupBy } from '../../text/group-by';
import type { Finding } from '../../trace/finding';
import { spanOf, type Link } from '../subject/links';
import { shared, textOf, type Subject } from '../subject/subject';
import { answerOf } from '../words/answer';
import { WrongResults } from './consequences';
import { flowFrom, isTelling, type Flow } from './flow';
import { LAST_DIGIT_UNITS, NEGLIGIBLE, slightErrorOf } from './last-digit';
import { isDroppedAtOnce, isLeftBehind, isQuestioned } from './second-thoughts';

/** Why a slip is less than an error. */
export interface Mitigation {
  readonly severity: 'warning' | 'info';
  /** A sentence to follow the finding's message. */
  readonly reason: string;
}

const QUESTIONED: Mitigation = { severity: 'info', reason: 'The trace questions this itself.' };
const ABANDONED: Mitigation = {
  severity: 'info',
  reason: 'The trace leaves this line of thought, and its answer does not use these numbers.',
};
const PASSED_OVER: Mitigation = { severity: 'info', reason: 'The trace goes on with the right value.' };
const HARMLESS: Mitigation = {
  severity: 'info',
  reason: 'Only the last digits are off, and the answer does not show it.',
};
const SLIGHT: Mitigation = {
  severity: 'warning',
  reason: 'Only the last digits are off, but those of the answer may be too.',
};

/** A trace concludes in its last steps, or in the reply that follows its thinking. */
const CLOSING_STEPS = 2;
const NEARBY_STEPS = 2;

const linksByStep = shared(({ links }) => groupBy(links, ({ claim }) => claim.step));

/** Those of the final answer; where the trace marks none, the last that it writes. */
const answerNumbersOf = shared((subject): readonly Literal[] => {
  const answer = answerOf(subject);
  return answer ? readMaths(answer.text).numbers : (subject.maths.at(-1)?.numbers.slice(-1) ?? []);
});

/** Weighs the slips of one trace, which it must be given in reading order. Null for a slip that matters. */
export function weigherOf(subject: Subject): (slip: Finding, step: number) => Mitigation | null {
  const wrongResults = new WrongResults();
  return (slip, step) => {
    const links = linksByStep(subject).get(step) ?? [];
    const link =
      links.find((each) => spanOf(each).start === slip.span.start && spanOf(each).end === slip.span.end) ??
      null;
    const own = mitigationOf(subject, slip, step, link);
    if (own || !link || !isConstant(link.left) || !isConstant(link.right)) return own;
    const source = wrongResults.causeOf(link);
    // Users may see the reply alone, so what is false there is not put down to the thinking.
    const cause =
      source !== null && subject.steps[source]?.channel === subject.steps[step]?.channel ? source : null;
    wrongResults.add(link, cause ?? step);
    return cause === null
      ? null
      : { severity: 'info', reason: `This follows from the slip in step ${cause + 1}.` };
  };
}

function mitigationOf(subject: Subject, slip: Finding, step: number, link: Link | null): Mitigation | null {
  const { span } = slip;
  if (isQuestioned(subject, step, span)) return QUESTIONED;
  if (link && isPassedOver(subject, link)) return PASSED_OVER;
  const flow = flowFrom(subject, step, span);
  const inAnswer = answerNumbersOf(subject).filter(({ value }) => flow.values.has(value.valueOf()));
  if (inAnswer.length === 0) {
    const isUnused = !isInConclusion(subject, step, flow) && isLeftBehind(subject, step, span, flow.lastStep);
    if (isUnused || isDroppedAtOnce(subject, step, span)) return ABANDONED;
  }
  const share = slightErrorOf(slip, link, textOf(subject, step));
  if (share === null) return null;
  // The answer is taken to be off by the same share.
  const units = Math.max(
    0,
    ...inAnswer.map(({ value, decimals }) => share * value.valueOf() * 10 ** decimals),
  );
  const isLast =
    !subject.answer &&
    step === subject.steps.length - 1 &&
    !subject.maths[step]?.numbers.some((each) => each.span.start >= span.end);
  if (units < 0.5 || isLast) return HARMLESS;
  return share < NEGLIGIBLE || units <= LAST_DIGIT_UNITS ? SLIGHT : null;
}

function isInConclusion({ steps }: Subject, step: number, { lastStep }: Flow): boolean {
  const reachesReply = steps[step]?.channel === 'thinking' && steps[lastStep]?.channel !== 'thinking';
  return reachesReply || lastStep >= steps.length - CLOSING_STEPS;
}

/** "8,800 × 23 is 200,000 because 176,000 + 26,400 = 202,400": the right value follows, and the wrong one never does. */
function isPassedOver({ maths }: Subject, { left, right, claim }: Link): boolean {
  const wrong = soleLiteral(right);
  if (!wrong || !isConstant(left) || isPlainNumber(left)) return false;
  const value = Math.abs(toReal(evaluate(left)));
  // Exact arithmetic on whole numbers stays wrong unless its own step puts it right.
  const reach = Number.isInteger(value) && wrong.decimals === 0 ? 0 : NEARBY_STEPS;
  const later = maths
    .slice(claim.step, claim.step + reach + 1)
    .flatMap(({ numbers }, at) => numbers.filter(({ span }) => at > 0 || span.start >= right.span.end));
  return (
    later.some((literal) => isTelling(literal) && nearlyEqual(literal.value.valueOf(), value, 1e-12)) &&
    !later.some((literal) => literal.value.equals(wrong.value))
  );
}
