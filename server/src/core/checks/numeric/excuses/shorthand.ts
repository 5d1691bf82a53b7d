import { evaluate, possibleValues } from '../../../maths/compute/evaluate';
import { RADIANS_PER_DEGREE, trigonometricNames } from '../../../maths/compute/functions';
import { openingsOf } from '../../../maths/compute/partials';
import { nearlyEqual, toInteger, toReal } from '../../../maths/compute/value';
import {
  childrenOf,
  hasOperation,
  isPlainNumber,
  literalsOf,
  partsOf,
  soleLiteral,
} from '../../../maths/expression';
import { isDeniedNext, isTentative } from '../../subject/stance';
import { agree, type Excuse } from './excuse';

/** "3 + 4 = 7 * 2 = 14" and "4 + 9 + 6 = 4 + 9 = 13, 13 + 6 = 19" use `=` for "and then". */
const runningTotal: Excuse = ({ left, right, claim }, { claims }) => {
  // In "1375 = 5^2 * 11 * 25" nothing has been worked out yet that could be carried on.
  const isWorked = !isPlainNumber(left) || left !== claim.sides[0];
  if (isWorked && openingsOf(right).some((opening) => agree(left, opening))) return true;
  const isPartOfLeft = [...openingsOf(left), ...partsOf(left)].some(
    (part) => !isPlainNumber(part) && agree(part, right),
  );
  const next = claim.sides[claim.sides.indexOf(right) + 2] ?? claims[claim.index + 1]?.sides[0];
  const isTakenUp = next !== undefined && openingsOf(next).some((opening) => agree(opening, right));
  const isOpening = !isPlainNumber(right) && openingsOf(left).some((opening) => agree(opening, right));
  const goesOn =
    isTakenUp ||
    (isOpening && (right !== claim.sides.at(-1) || /^ ?is\b/.test(claim.text.slice(claim.span.end)))) ||
    (right !== claim.sides.at(-1) && isPlainNumber(right)) ||
    claim.isPartial;
  const rest = claim.text.slice(claim.span.end, claim.span.end + 24);
  return isPartOfLeft && (goesOn || /^[^.\\$]{0,12}(?:[,;]|then|plus|minus|times)/.test(rest));
};

/** "6270 + 3737 = 6270 + 3000 = 9270, 9270 + 700 = ..." takes the work in parts. */
const firstPart: Excuse = ({ left, right, claim }, { claims }) => {
  const [a, b] = [literalsOf(left)[0], literalsOf(right)[0]];
  const isSmaller =
    Math.abs(toReal(evaluate(right)) - toReal(a?.value)) <
    Math.abs(toReal(evaluate(left)) - toReal(a?.value));
  return (
    !isPlainNumber(right) &&
    !!a &&
    !!b?.value.equals(a.value) &&
    isSmaller &&
    /^(?:, |,? (?:then|plus|and) )$/.test(claims[claim.index + 1]?.lead ?? '')
  );
};

/** "53 / 7 = 7 * 7 = 49, remainder 4" gives the multiple that fits, and "= 7 * 7 + 4" the whole. */
const fittingMultiple: Excuse = ({ left, right }) => {
  const [dividend = NaN, divisor = NaN, ...rest] = childrenOf(left).map((operand) =>
    toReal(evaluate(operand)),
  );
  const isDivision = rest.length === 0 && toReal(evaluate(left)) === dividend / divisor;
  const multiple = toReal(evaluate(right));
  const fits =
    Math.abs(multiple - dividend) < divisor &&
    nearlyEqual(multiple, Math.round(multiple / divisor) * divisor);
  return isDivision && !isPlainNumber(right) && (fits || multiple === dividend);
};

/** "25 / 4 = 6 boxes" and "= 7 buses": a count of whole things. */
const wholeCount: Excuse = ({ left, right }) => {
  const [value, count] = [toReal(evaluate(left)), toInteger(evaluate(right))];
  return (
    count !== null &&
    (count !== 0n || value > 0) &&
    soleLiteral(right) !== null &&
    !hasOperation(left, ...trigonometricNames) &&
    Math.abs(value - Number(count)) < 1
  );
};

/** "3(2) + 4 = 12, so 10 = 12" tests a candidate: the next lines work out the true value. */
const testsCandidate: Excuse = ({ left, right, claim }, subject) =>
  subject.claims.slice(claim.index + 1, claim.index + 4).some(({ sides, step, span, relations }) => {
    const [first, last] = [sides[0], sides.at(-1)];
    const isRestated =
      step <= claim.step + 2 && first && last && first !== last && agree(left, first) && agree(right, last);
    return (
      isRestated &&
      (relations.includes('≠') || isTentative(subject, step, span) || isDeniedNext(subject, step, span))
    );
  });

/** "Check whether -7 is a solution. Plugging it in, we get |-7 - 3| = 2(-7) + 4" is the question, not a claim. */
const putsCandidateIn: Excuse = ({ left, right, claim }, { steps }) => {
  if (claim.sides.length > 2 || isPlainNumber(left) || isPlainNumber(right)) return false;
  const before = `${steps[claim.step - 1]?.text.slice(-120) ?? ''} ${claim.text.slice(0, claim.span.start)}`;
  return /\b(?:check|see|verify|test) (?:if|whether)\b[^=]*\b(?:plug|substitut)[^=]*$/i.test(
    before.slice(-240),
  );
};

/** "7 + 8 = 5, carry 1" and "5 - 8 = 7, borrowing 1" give one column's digit. */
const columnDigit: Excuse = ({ left, right, claim }) =>
  /\b(?:carry|carri|borrow)/i.test(claim.text.slice(claim.span.end, claim.span.end + 24)) &&
  ((toReal(evaluate(left)) % 10) + 10) % 10 === toReal(evaluate(right));

/** An inverse trigonometric function is often given the angle of the right quadrant, not its principal value. */
const anotherQuadrant: Excuse = ({ left, right }) => {
  if (!hasOperation(left, 'arcsin', 'arccos', 'arctan')) return false;
  const angles = possibleValues(right).flatMap((angle) => [
    toReal(angle),
    toReal(angle) * RADIANS_PER_DEGREE,
  ]);
  return angles.some((angle) =>
    nearlyEqual(Math.abs(Math.sin(angle)), Math.abs(Math.sin(toReal(evaluate(left)))), 1e-3),
  );
};

/** Ways of writing out working in which `=` does not mean "equals". */
export const shorthand: readonly Excuse[] = [
  runningTotal,
  firstPart,
  fittingMultiple,
  wholeCount,
  testsCandidate,
  putsCandidateIn,
  columnDigit,
  anotherQuadrant,
];
