import type { FinalAnswer } from '../../maths/answers/final-answer';
import { evaluate } from '../../maths/compute/evaluate';
import { nearlyEqual, toReal } from '../../maths/compute/value';
import { isPlainNumber, soleLiteral, variablesOf, type Expression } from '../../maths/expression';
import { readExpression } from '../../maths/read/whole';
import { textAt } from '../../text/span';
import type { Finding } from '../../trace/finding';
import { operandsOf } from '../carry/sources';
import type { Check, CheckResult, Rule } from '../report/check';
import { fixOf } from '../report/fix';
import type { Claim } from '../subject/claims';
import type { Subject } from '../subject/subject';
import { answerOf, optionsOf } from '../words/answer';
import { mentionsOf, unusedGivens } from '../words/mentions';

const rule: Rule = {
  id: 'stray-answer',
  title: 'Gives an answer that it never worked out',
  severity: 'error',
  summary: 'The final answer is not what the last step computed, and nothing before it gives that value.',
  example: {
    problem: 'A tank holds 90 litres and 15 leak out. How many remain?',
    steps: ['90 - 15 = 75 litres remain.', 'The answer is 57.'],
  },
};

/** These ask for something about a result, such as its last digit, which is then read off without working. */
const ASKS_ABOUT_THE_RESULT =
  /\b(?:digits?|remainder|nearest|round\w*|integers?|values|solutions|roots|numbers|terms|primes?|divisors|factors|base|which|numerator|denominator|least|greatest|smallest|largest|minimum|maximum|degree|coefficient|express\w*|percent\w*|time|year)\b/i;
const CONCLUDES = /^\W*(?:step \d+\W+)?(?:so|thus|therefore|hence)\b/i;
const HAS_OWN_REASON =
  /[=+*×÷]|\b(?:since|because|but|however|add\w*|plus|minus|times|twice|half|double|subtract\w*|divid\w+|multipl\w+|convert\w*|includ\w+|round\w*|wait|actually)\b/i;
const MULTIPLES_IN_WORDS = /\b(?:twice|half|double|both|pair|back|third|triple|thrice|quarter|fourth)/i;
const STEP_NUMBER = /^\W{0,8}(?:step )?\d+[.:)]/gim;
const NUMERAL = /\d+(?:[.,]\d+)*/g;
const UNIT_FACTORS = [7, 12, 24, 60, 100, 1000];
const RECENT_NUMBERS = 24;
const NOTHING: CheckResult = { findings: [], signals: [] };

export const strayAnswer: Check = {
  rule,
  run(subject) {
    const answer = optionsOf(subject).length === 0 ? answerOf(subject) : null;
    const value = answer && valueOf(readExpression(answer.text));
    if (!answer || value === null) return NOTHING;
    const at = answer.place === 'answer' ? subject.steps.length : answer.place;
    const claim = subject.claims.findLast(
      (one) =>
        (one.step < at || (one.step === at && one.span.start <= answer.span.start)) && resultOf(one) !== null,
    );
    const result = claim && resultOf(claim);
    if (!claim || typeof result !== 'number') return NOTHING;

    const step = Math.min(at, subject.steps.length - 1);
    const signal = (name: string, detail: string): CheckResult => ({
      findings: [],
      signals: [{ name, step, span: null, detail }],
    });
    if (nearlyEqual(Math.abs(result), Math.abs(value)))
      return signal('answer-computed', 'The answer is the last result.');
    const written = textAt(claim.text, claim.sides.at(-1)?.span ?? claim.span);
    const detail = `The last result is ${written}, but the answer is ${answer.text}.`;
    const earlier = subject.maths
      .slice(0, claim.step + 1)
      .flatMap(({ numbers }, index) =>
        numbers.filter(({ span }) => index < claim.step || span.end <= claim.span.end),
      )
      .map((number) => number.value.valueOf());
    if (earlier.includes(Math.abs(value))) return signal('answer-from-earlier', detail);
    if (!Number.isInteger(result) && Math.abs(result - value) < 1) return signal('answer-rounded', detail);
    if (
      endsTheWork(subject, answer, claim, result) &&
      !isTrueResult(claim, value) &&
      !mayFollowSilently(subject, claim, result, value)
    ) {
      return { findings: [findingOf(answer, claim, detail)], signals: [] };
    }
    const isNear = isOneStepFrom(result, value, [1, ...UNIT_FACTORS, ...earlier.slice(-RECENT_NUMBERS)]);
    return signal(isNear ? 'answer-one-step-on' : 'answer-unworked', detail);
  },
};

/** Then the slip is in the calculation, and the answer is what it should have given. */
function isTrueResult({ sides: [first] }: Claim, value: number): boolean {
  return first !== undefined && nearlyEqual(toReal(evaluate(first)), value);
}

/** The calculation is plain arithmetic, and the answer follows it with no reason or other number in between. */
function endsTheWork(subject: Subject, answer: FinalAnswer, claim: Claim, result: number): boolean {
  const isArithmetic = claim.sides.length > 1 && claim.sides.every((side) => variablesOf(side).length === 0);
  if (!isArithmetic || !(answer.isStated || CONCLUDES.test(answer.statement))) return false;
  const laterParts = [...subject.steps.slice(claim.step + 1), subject.answer].map((part) => part?.text ?? '');
  const later = [claim.text.slice(claim.span.end), ...laterParts].join('\n').replaceAll('**', '');
  const numbers = later.replaceAll(answer.text, '').replace(STEP_NUMBER, '').match(NUMERAL) ?? [];
  // The working may hold the answer in a note that is not read as maths.
  if (textAt(claim.text, claim.span).match(NUMERAL)?.includes(answer.text)) return false;
  return (
    !HAS_OWN_REASON.test(later) &&
    numbers.every((text) => Number(text.replaceAll(',', '')) === Math.abs(result))
  );
}

/** Whether a last step that the trace left unwritten could lead from the result to the answer's value. */
function mayFollowSilently(subject: Subject, claim: Claim, result: number, value: number): boolean {
  const problem = subject.problem?.text ?? '';
  const givens = mentionsOf(subject).problem.map((given) => given.value);
  if (ASKS_ABOUT_THE_RESULT.test(problem) || givens.includes(value) || unusedGivens(subject).length > 0)
    return true;
  const operands = operandsOf(subject);
  const results = subject.claims.slice(0, claim.index).flatMap((earlier) => resultOf(earlier) ?? []);
  const spare = [...results, ...givens].filter((number) => !operands.has(number) && number !== result);
  const implied = MULTIPLES_IN_WORDS.test(problem) ? [2, 3, 4] : [];
  const factors = /\b(?:[md]m|millimet\w+|decades?|dimes?)\b/.test(problem)
    ? [10, ...UNIT_FACTORS]
    : UNIT_FACTORS;
  const isConverted = factors.some(
    (factor) => nearlyEqual(result * factor, value) || nearlyEqual(result / factor, value),
  );
  return spare.length > 1 || isConverted || isOneStepFrom(result, value, [...spare, ...implied, ...givens]);
}

function isOneStepFrom(result: number, value: number, others: readonly number[]): boolean {
  return others.some((other) =>
    [result + other, result - other, result * other, result / other, other / result, Math.sqrt(result)].some(
      (next) => nearlyEqual(Math.abs(next), Math.abs(value)),
    ),
  );
}

function resultOf({ sides, relations, label }: Claim): number | null {
  const isValued =
    (sides.length > 1 || label !== null) &&
    relations.every((relation) => relation === '=' || relation === '≈');
  return isValued ? valueOf(sides.at(-1) ?? null) : null;
}

/** Of a number as written: 20 for "20%", and 4 for "4 million". */
function valueOf(expression: Expression | null): number | null {
  if (!expression || !isPlainNumber(expression)) return null;
  const value = toReal(
    evaluate(
      expression,
      {},
      (convention) => convention === 'percent-as-number' || convention === 'scale-as-unit',
    ),
  );
  return Number.isFinite(value) ? value : null;
}

function findingOf(answer: FinalAnswer, claim: Claim, message: string): Finding {
  const last = claim.sides.at(-1);
  const literal = last && soleLiteral(last);
  const digits = /^([^\d-]*)\d+(?:[.,]\d+)*(\D*)$/.exec(answer.text);
  const right = literal && (resultOf(claim) ?? 0) >= 0 ? textAt(claim.text, literal.span) : null;
  const { place, span } = answer;
  return {
    rule: rule.id,
    severity: rule.severity,
    place,
    span,
    message,
    directive: `Give the result of step ${claim.step + 1}, or show the step that leads from it to ${answer.text}.`,
    fix:
      right !== null && digits
        ? fixOf(`Use ${right}`, [{ place, span, newText: `${digits[1] ?? ''}${right}${digits[2] ?? ''}` }])
        : null,
  };
}
