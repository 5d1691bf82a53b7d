import { evaluate } from '../../../maths/compute/evaluate';
import { RADIANS_PER_DEGREE } from '../../../maths/compute/functions';
import { nearlyEqual, toReal } from '../../../maths/compute/value';
import { childrenOf, hasOperation, isPlainNumber, partsOf, type Expression } from '../../../maths/expression';
import type { Claim } from '../../subject/claims';
import type { Excuse } from './excuse';

/** In "1800 + 2 monitors = 2400" the word is an unknown, not a unit. */
const wordAsUnknown: Excuse = ({ left, right }) =>
  [left, right].some((side, at) => {
    const named = childrenOf(side).filter((term) => term.kind === 'quantity' && term.unit !== '()');
    const isMixed =
      side.kind === 'sum' &&
      named.length > 0 &&
      childrenOf(side).some((term) => term.kind === 'literal' || nounOf(term) === '()');
    const other = at === 0 ? right : left;
    if (isMixed) return at === 1 || other.kind !== 'quantity';
    // "3 boxes + 2 pencils = 26 pencils" counts in one of its two units.
    const nouns = new Set(named.map(nounOf));
    const isFilledIn = at === 0 && other.kind === 'sum' && childrenOf(other).length !== named.length;
    return side.kind === 'sum' && nouns.size > 1 && (nouns.has(nounOf(other)) || isFilledIn);
  });

function nounOf(amount: Expression): string | undefined {
  return amount.kind === 'quantity' ? amount.unit.split(' ').at(-1)?.replace(/s$/, '') : undefined;
}

const conversionFactors = [
  2, 3, 4, 7, 8, 10, 12, 16, 24, 30, 36, 52, 60, 100, 144, 365, 1000, 1440, 2000, 3600, 5280, 1e4, 1e6, 1e9,
];
const unitWord =
  /\b(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|cent|dollar|penn(?:y|ie)|inch(?:e)?|f[eo]+t|yard|mile|(?:kilo|centi|milli)?(?:met(?:er|re)|gram|lit(?:er|re))|[kcm]?[mgl]|ounce|oz|pound|lb|ton|cup|pint|quart|gallon|dozen|pair|h|s)s?\b/g;

function unitsOf(side: Expression): Set<string> {
  const words = partsOf(side).flatMap((part) =>
    part.kind === 'quantity' ? (part.unit.match(unitWord) ?? []) : [],
  );
  return new Set(words.map((word) => word.replace(/(?<=..)s$/, '')));
}

function textBefore({ text }: Claim, { span }: Expression): string {
  return text.charAt(span.start - 1);
}

/** "2 * 90 minutes = 3 hours", "3 * 50 cents = $1.50", "1 hour + 30 minutes = 90 minutes". */
const changeOfUnit: Excuse = ({ left, right, leftClaim, claim }) => {
  const [leftUnits, rightUnits] = [unitsOf(left), unitsOf(right)];
  const addsUnlikeUnits = [left, right].some(
    (side) => side.kind === 'sum' && new Set(childrenOf(side).flatMap((term) => [...unitsOf(term)])).size > 1,
  );
  const sameUnits =
    leftUnits.size === rightUnits.size && [...leftUnits].every((unit) => rightUnits.has(unit));
  const ratio = Math.abs(toReal(evaluate(left)) / toReal(evaluate(right)));
  const isFactor = (factor: number): boolean => nearlyEqual(Math.max(ratio, 1 / ratio), factor, 0.01);
  const around = claim.text.slice(Math.max(0, claim.span.start - 80), claim.span.end + 30);
  const turnsToMoney = !/[$€£]/.test(textBefore(leftClaim, left)) && /[$€£]/.test(textBefore(claim, right));
  if ((/percent|%|cents?\b/i.test(around) || (turnsToMoney && ratio > 1)) && isFactor(100)) return true;
  if (isFactor(1 / RADIANS_PER_DEGREE)) return true;
  const isStatedConversion =
    leftUnits.size > 0 && rightUnits.size > 0 && [...rightUnits].some((unit) => !leftUnits.has(unit));
  return (
    addsUnlikeUnits ||
    isStatedConversion ||
    (!sameUnits && conversionFactors.slice(leftUnits.size > 0 && rightUnits.size > 0 ? 0 : 5).some(isFactor))
  );
};

/** "80 + 10% = 88", as on a calculator. */
const percentOfTotal: Excuse = ({ left }) =>
  left.kind === 'sum' &&
  new Set(childrenOf(left).map((term) => hasOperation(term, 'percent') && isPlainNumber(term))).size > 1;

/** "1/4 = 15 students" and "20% = 12" name a share of something. */
const namesShare: Excuse = ({ left, claim, kind }) => {
  const isShare =
    claim.isPartial ||
    partsOf(left).some((part) => part.kind === 'quantity') ||
    hasOperation(left, 'percent');
  return kind === 'written' && left === claim.sides[0] && !claim.label && isPlainNumber(left) && isShare;
};

/** "2 mol H2 + 1 mol O2 = 2 mol H2O" is a reaction, which does not keep the number of moles. */
const reaction: Excuse = ({ left, right }) =>
  left.kind === 'sum' &&
  [...childrenOf(left), right].every((term) => term.kind === 'quantity' && /^mol/.test(term.unit)) &&
  new Set(childrenOf(left).map(nounOf)).size > 1;

/** Equalities between amounts, which the bare numbers do not settle. */
export const amounts: readonly Excuse[] = [wordAsUnknown, changeOfUnit, percentOfTotal, namesShare, reaction];
