// Letters and words that the reader takes for constants and units, and that may name something else.
import { trigonometricNames } from '../../maths/compute/functions';
import { decimalsIn } from '../../maths/compute/rounding';
import {
  childrenOf,
  hasOperation,
  hasPart,
  isPlainNumber,
  partsOf,
  soleLiteral,
  withoutUnit,
  type Expression,
} from '../../maths/expression';
import { shared, speaksOf } from '../subject/subject';
import { isLastSide, realOf, type Meanings, type Reading, type Worded } from './reading';
import { nounOf, nounsOf } from './units';

const speaksOfEuler = speaksOf(
  /euler|exponential|natural log|\bln\b|continuous|poisson|2\.718|e\^\{?\(?[-xt]/i,
);
const namesE = speaksOf(
  /(?<![\w\\^.'’-])e(?:\s|\$|\\\))*(?:be\b|is (?:the|an?) (?!base|euler|constant|math|natural)|denote|[=≈] ?(?!2\.7|\\lim|\\sum))/,
);
const namesComplex = speaksOf(/complex|imaginary|复数|虚|\bi(?:\^\{?2\}?|²) ?= ?-|\\?sqrt[{(]-1/i);
const looksComplex = speaksOf(/[-+] ?\d*i ?(?:[)|]|\\right)|e\^\{?\(?-?\d*(?:i|\\pi i)/);
const namesI = speaksOf(
  /(?<![\d}+-] ?)\bi(?:[ $)]|\\\)){0,4}(?:[=≈<]|\\leq?|\\in) ?(?!\\sqrt)[\d\\]|_\{?i\b|\b(?:interest|discount) rate|\brate\W{1,4}i\b|annuity/,
);
const speaksOfOtherPi = speaksOf(/inflation|profit|stationary|steady.state|osmotic|permutation|proportion/i);
const speaksOfArrangements = speaksOf(/permut|arrang|\bways\b|order/i);

/** Words that name the value which follows them. */
const NAMES_A_VALUE =
  /\b(?:sum|ratio|total|product|count|m(?:in|ax)(?:im\w+)?|average|mean|diff\w*|deg\w*|lcm|gcd|floor|ceil\w*|length|area|size|final|result|value|high|low|yields?|produces?)$/;

const TIMES_SOMETHING = /^[^a-z]*(?:\) ?times\b|times (?:the|that|this|previous|its?|what)\b)/;

const variablesUsed = shared(({ claims }) => {
  const used = new Set<string>();
  for (const { sides } of claims)
    for (const part of sides.flatMap(partsOf)) if (part.kind === 'variable') used.add(part.name);
  return used;
});

export const names: readonly Reading[] = [
  {
    as: 'with e as a variable',
    meanings({ left, right, subject }: Worded): Meanings {
      const powers = [left, right].flatMap(partsOf).filter((part) => isNamed(part, 'exp'));
      const isPolynomial = powers.every((power) =>
        [2, 3, 4, 5, 6].includes(realOf(childrenOf(power)[0] ?? power)),
      );
      return powers.length > 0 && isPolynomial && (namesE(subject) || !speaksOfEuler(subject));
    },
  },
  {
    as: 'with i as a variable',
    meanings({ left, right, subject }: Worded): Meanings {
      if (![left, right].some(hasFreeI)) return false;
      const isComplex =
        namesComplex(subject) ||
        [left, right].every(hasFreeI) ||
        (looksComplex(subject) && decimalsIn(right) === 0);
      return !isComplex || (namesI(subject) && !(namesComplex(subject) && [left, right].every(hasFreeI)));
    },
  },
  {
    as: 'with π as a variable',
    meanings: ({ left, right, subject }) =>
      [left, right].some((side) => hasOperation(side, 'pi')) &&
      (speaksOfOtherPi(subject) || (isLonePi(left) && !(Math.abs(realOf(right) - Math.PI) < 1))),
  },
  {
    as: 'with P as a function',
    about: (subject) => !speaksOfArrangements(subject),
    meanings: ({ left }) => hasOperation(left, 'permutations'),
  },
  {
    // "2 * 3 m = 7 m" has it on both sides, and holds or fails whatever it is.
    as: 'with a letter as a variable, not a unit',
    meanings({ left, right, subject }: Worded): Meanings {
      const [lefts, rights] = [nounsOf(left), nounsOf(right)];
      const isInner = (side: Expression, letter: string): boolean =>
        !isPlainNumber(side) && nounsOf(side).includes(letter);
      return [...lefts, ...rights].some(
        (letter) =>
          letter.length === 1 &&
          (lefts.includes(letter) ? !rights.includes(letter) : isInner(right, letter)) &&
          variablesUsed(subject).has(letter),
      );
    },
  },
  {
    as: 'with a word that names the value after it',
    meanings: ({ left, right, leftText }) =>
      NAMES_A_VALUE.test(leftText.toLowerCase()) &&
      nounsOf(left).length === 1 &&
      !nounsOf(right).includes(nounsOf(left)[0] ?? '') &&
      (isPlainNumber(left) || !isPlainNumber(right) || !/total|result|value/i.test(leftText)),
  },
  {
    as: 'with a word as an unknown',
    meanings: ({ left, right, leftText, rightText, after }) =>
      hasUnknownTerm(left, right) ||
      hasUnknownTerm(right, null) ||
      // "9 max / 2", "(25 + 11)/something", and "2010 expense - 2009 expense".
      /\d (?:max|min) ?[/*].*\d$/.test(leftText) ||
      (isPlainNumber(left) && /\)\/[a-z]{4,}$/.test(rightText)) ||
      partsOf(left).filter(isOfAYear).length > 1 ||
      [left, right].some(hasWordInFunction) ||
      (!isPlainNumber(left) && TIMES_SOMETHING.test(rightText + after.slice(0, 16))),
  },
  {
    // "The sum of 3 over 207 terms".
    as: 'with "over" as "across"',
    meanings: ({ leftText }) => /\bover [\d,]+ [a-z]/.test(leftText),
  },
  {
    // "The count for n = 6 = C(12, 6)".
    as: 'with a condition as part of a name',
    meanings: ({ left, right, claim, kind }) =>
      kind === 'written' &&
      left === claim.sides[1] &&
      claim.sides[0]?.kind === 'variable' &&
      (/[\w)] for (?:\w ?=[^.;]*, ?)?$/.test(claim.text.slice(0, claim.span.start).slice(-60)) ||
        (left.kind === 'literal' &&
          !isPlainNumber(right) &&
          /\b(?:with|when|at|of|one|has)\W{1,4}$/.test(claim.lead))),
  },
  {
    // "The sum for days 1–20 = 150 + 152 = 302", and "PV at t=0 = 920 / 1.08 ≈ 852".
    as: 'with the first side as the end of a name',
    isCasual: true,
    meanings({ left, right, leftText, before, claim }: Worded): Meanings {
      const result = claim.sides[claim.sides.indexOf(right) + 1];
      const isBare = isPlainNumber(left) || /^\d+[–-]\d+$/.test(leftText);
      const endsName = /\w=$/.test(before) || (left === claim.sides[0] && /[a-z,] $/i.test(before));
      return isBare && endsName && result && !isPlainNumber(right) ? [{ left: result }] : [];
    },
  },
  {
    as: 'of numbered items',
    meanings: ({ leftText, rightText }) => [leftText, rightText].every((text) => /^\(\d\)$/.test(text)),
  },
  {
    as: 'with 0x before hexadecimal digits',
    meanings: ({ leftText, rightText }) => /(?<![\d.])0x[\da-f]/.test(`${leftText} ${rightText}`),
  },
  {
    // "From -3 to 3, which is 6".
    as: 'of the length of a range',
    meanings: ({ left, right, before, claim }) =>
      /which/.test(claim.text.slice(left.span.end, right.span.start)) &&
      /\bfrom\b[^.]* to (?:\w ?= ?)?$/.test(before),
  },
  {
    // "9π, which is 9 solutions".
    as: 'as a description of the value',
    meanings: (claim) =>
      claim.claim.isVerbal &&
      isLastSide(claim) &&
      nounOf(claim.right) !== null &&
      (hasOperation(claim.left, 'pi') || /(?:\.\.\.|…|dots),? ?$/.test(claim.before)),
  },
];

function isNamed(part: Expression, name: string): boolean {
  return part.kind === 'operation' && part.name === name;
}

function isLonePi(side: Expression): boolean {
  return !hasPart(side, (part) => !isNamed(part, 'pi') && !isNamed(part, 'group'));
}

function hasFreeI(side: Expression): boolean {
  if (side.kind === 'series' && side.index === 'i') return false;
  return side.kind === 'variable' ? side.name === 'i' : childrenOf(side).some(hasFreeI);
}

/** "1800 + 2 monitors = 2400": a counted thing among bare numbers, and no such thing in the result. */
function hasUnknownTerm(side: Expression, result: Expression | null): boolean {
  const terms = side.kind === 'sum' ? childrenOf(side) : [];
  return (
    terms.some((term) => nounOf(term) !== null) &&
    terms.some((term) => nounOf(term) === null && withoutUnit(term).kind === 'literal') &&
    result?.kind !== 'quantity'
  );
}

function isOfAYear(part: Expression): boolean {
  const year = part.kind === 'quantity' && !part.unit.endsWith('s') ? soleLiteral(part) : null;
  return year !== null && year.span.end - year.span.start === 4 && year.value.gt(1900) && year.value.lt(2100);
}

/** "cos(π sinx)": an angle has no unit, other than degrees and radians. */
function hasWordInFunction(side: Expression): boolean {
  return partsOf(side).some(
    (part) =>
      part.kind === 'operation' &&
      trigonometricNames.has(part.name) &&
      childrenOf(part).some((angle) => nounsOf(angle).some((noun) => !/^(?:rad|deg)/.test(noun))),
  );
}
