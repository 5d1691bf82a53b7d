// A claim is false only if it is false under every ordinary reading. A new reading is one entry in a list here.
import { possibleValues } from '../../maths/compute/evaluate';
import { compareAtPoints } from '../../maths/compute/identity';
import { hasModulus } from '../../maths/compute/modular';
import { agreeWhenRounded, areEqual } from '../../maths/compute/rounding';
import { isConstant } from '../../maths/expression';
import { findRegions } from '../../maths/read/regions';
import { contains, textAt } from '../../text/span';
import { orderings, orderOf } from '../numeric/orderings';
import { isApproximate, type Link } from '../subject/links';
import type { Subject } from '../subject/subject';
import { amounts } from './amounts';
import { clocksAndRanges } from './clocks-and-ranges';
import { code } from './code';
import { comparisons, rejectedCandidate, testedEquation } from './conditions';
import { names } from './names';
import { groupings, marks, signs } from './notation';
import { numberSystems } from './number-systems';
import { precision } from './precision';
import type { Meaning, Reading, Worded } from './reading';
import { remainders } from './remainders';
import { otherUnits } from './units';
import { instruction, working } from './working';

const OF_ARITHMETIC = [
  ...names,
  ...signs,
  ...marks,
  instruction,
  ...working,
  ...remainders,
  ...precision,
  ...otherUnits,
  ...amounts,
  ...clocksAndRanges,
  ...numberSystems,
  ...code,
  rejectedCandidate,
  testedEquation,
  ...groupings,
];
const OF_ALGEBRA = [...signs, instruction, ...groupings];
const OF_CONGRUENCES = [...signs, ...remainders, rejectedCandidate, ...groupings];
/** Half of all other readings would make a comparison true by chance, so it has few. */
const OF_COMPARISONS = [...names, ...signs, ...comparisons];

/** How many characters on each side of a claim may say how it is meant. */
const REACH = 160;

type Test = (meant: Required<Pick<Meaning, 'left' | 'right'>> & Meaning, link: Link) => boolean;

/**
 * How a link that is false to the letter may be meant, in words that follow "It may be meant"; or null if it is false
 * however it is read. A rule gives its own test where the relation is its own, as a congruence is.
 */
export function otherReadingOf(link: Link, subject: Subject, isTrue: Test = holds): string | null {
  const { left, relation, right, leftClaim, claim, kind } = link;
  // Spelt out, because an object that is made by a spread is slow to read, and every reading does.
  const worded: Worded = {
    left,
    relation,
    right,
    leftClaim,
    claim,
    kind,
    subject,
    leftText: textAt(leftClaim.text, left.span),
    rightText: textAt(claim.text, right.span),
    before: leftClaim.text.slice(Math.max(0, left.span.start - REACH), left.span.start),
    after: claim.text.slice(right.span.end, right.span.end + REACH),
    isTypeset:
      subject.steps[claim.step]?.channel !== 'thinking' &&
      subject.memo
        .read(findRegions, claim.text)
        .some(({ kind, inner }) => kind !== 'code' && contains(inner, right.span)),
  };
  const words = `${worded.before}${worded.leftText} ${worded.rightText}${worded.after}`;
  const fits = (reading: Reading): boolean => {
    if (reading.isCasual && worded.isTypeset) return false;
    if (reading.near?.test(words) === false || reading.about?.(subject) === false) return false;
    const meanings = reading.meanings(worded);
    return typeof meanings === 'boolean'
      ? meanings
      : meanings.some((meaning) => isTrue({ left, right, ...meaning }, link));
  };
  return readingsOf(link).find(fits)?.as ?? null;
}

function readingsOf({ left, right, relation, claim }: Link): readonly Reading[] {
  if (relation === '≡' || hasModulus(left) || claim.sides.some(hasModulus)) return OF_CONGRUENCES;
  if (relation !== '=' && relation !== '≈') return OF_COMPARISONS;
  return isConstant(left) && isConstant(right) ? OF_ARITHMETIC : OF_ALGEBRA;
}

const holds: Test = ({ left, right, isRough = false, isRounded }, link) => {
  const allowed = orderings[link.relation];
  if (allowed)
    return possibleValues(left).some((a) =>
      possibleValues(right).some((b) => allowed.includes(orderOf(a, b))),
    );
  if (link.relation !== '=' && link.relation !== '≈') return false;
  if (isConstant(left) && isConstant(right))
    return (
      areEqual(left, right) === true ||
      agreeWhenRounded(left, right, isRough || isApproximate(link) || followsEstimate(link), {}, isRounded)
    );
  const trials = compareAtPoints(left, right, {}, 1);
  return trials.length > 0 && trials.every(({ agrees }) => agrees);
};

function followsEstimate({ left, claim }: Link): boolean {
  return claim.relations[claim.sides.indexOf(left) - 1] === '≈';
}
