import { toReal } from '../compute/value';
import { unitNamed } from '../units';
import { agrees, anyOf, atMost, sameIf, type Comparison, type Setting } from './comparison';
import { compareFigures, scaled } from './figures';
import { compareFormulas } from './formulas';
import { isMeasured, scalesBetween } from './measures';
import { readQuantity, SCALES, type Quantity } from './quantities';

/** A factor that takes the answer to the reference's unit, and the most that an agreement by it proves. */
type Conversion = readonly [factor: number, most?: 'close' | 'unknown'];

const CLOCK_TIME = /^(\d{1,2})(?::(\d\d))? ?(?:([ap])\.? ?m\.?)?$/i;
const IN_A_BASE = /^(-?\w+?)_\{?(\d+|[a-z])\}?$/;
const RATIO = /^([\d.]+) ?: ?([\d.]+)$/;
const UNIT_OF_A_FORMULA = / (?:[a-z]{4,}|[ck]m)(?: [a-z]{2,})*(?: ?\^\{?[23]\}?)?$/;
const FACTOR = String.raw`(?:\\sqrt ?(?:\{[^{}]*\}|\w)|√[\w.]+|\([^()]*\)|\\[a-zA-Z]+\b|\p{L})(?:[_^](?:\{[^{}]*\}|\w))*`;
/** Many write "a/2b" for a/(2b). */
const PRODUCT_AFTER_SLASH = new RegExp(
  String.raw`/ ?((?:[\d.]+|${FACTOR})(?: ?(?!\\(?:cdot|times|div)\b)${FACTOR})+)`,
  'gu',
);
/** What a bare number stands for beside these: "50" and "0.5" both for 50%. */
const PURE_NUMBERS = new Map(
  Object.entries({
    '%': 0.01,
    '‰': 0.001,
    bp: 1e-4,
    '°': Math.PI / 180,
  }),
);
const ASKED_UNIT = /\b(?:[Hh]ow many(?: more| total)?|number of|[Ii]n) (basis points|[A-Za-z]+)\b/g;
/** A problem may only use a scale word, or say that its figures are "in millions". */
const NAMED_SCALES = SCALES.map(([words, size]) => ({
  size,
  used: new RegExp(`(?<![A-Za-z])(?:${words})(?![A-Za-z])`, 'i'),
  declared: new RegExp(
    String.raw`\b(?:in|how many) (?:\$ ?|USD )?(?:${words})(?![A-Za-z])|(?:多少|[(（])(?:${words})`,
    'i',
  ),
}));
const SPEAKS_OF_SHARES = /%|percent|\b(?:rate|probability|yield|return|ratio|margin|index)\b/i;
const SPEAKS_OF_LOSS = /\b(?:loss|lose|lost|decrease|decline|reduction|drop|deficit|outflow)\b/i;
/** In characters. A problem's question comes last. */
const QUESTION_LENGTH = 300;

/** Compares two tidied numbers or formulas, each perhaps with a unit. */
export function compareAmounts(a: string, b: string, setting: Setting): Comparison {
  const comparison = compareAsWritten(a, b, setting);
  const [left = a, right = b] = [a, b].map((text) => text.replace(PRODUCT_AFTER_SLASH, '/($1)'));
  const mayAgree =
    comparison === 'different' && left + right !== a + b && agrees(compareAsWritten(left, right, setting));
  return mayAgree ? 'unknown' : comparison;
}

function compareAsWritten(a: string, b: string, setting: Setting): Comparison {
  const special = compareClockTimes(a, b) ?? compareNumerals(a, b);
  if (special) return special;
  const [answer, reference] = [a, b].map((text) =>
    readQuantity(text.replace(RATIO, '$1/$2'), setting.problem),
  );
  if (answer && reference) return compareQuantities(answer, reference, setting);
  const comparison = compareFormulas(a.replace(UNIT_OF_A_FORMULA, ''), b.replace(UNIT_OF_A_FORMULA, ''));
  const hasWords = [a, b].some((text) => UNIT_OF_A_FORMULA.test(text));
  if (hasWords && / (?:squared|cubed|factorial|thirds?|halves|point|\w+ths)\b/.test(`${a} ${b}`))
    return 'unknown';
  // A measurement may be what the formula comes to, with values that we do not have.
  const quantity = answer ?? reference;
  const mayBeItsValue = quantity && isMeasured(quantity.unit) && / \D/.test(answer ? a : b);
  return comparison === 'different' && mayBeItsValue ? 'unknown' : comparison;
}

function compareQuantities(answer: Quantity, reference: Quantity, setting: Setting): Comparison {
  const expected = scaled(reference.figure, reference.scale);
  const by = ([factor, most]: Conversion): Comparison => {
    const comparison = compareFigures(scaled(answer.figure, answer.scale * factor), expected, setting);
    if (most === undefined) return comparison;
    return agrees(comparison) ? most : 'different';
  };
  if (answer.unit === '' || reference.unit === '') {
    const inUnits = anyOf(unitConversions(answer, reference, setting.problem).map(by));
    return agrees(inUnits)
      ? inUnits
      : anyOf([inUnits, ...guesses(answer, reference, setting.problem).map(by)]);
  }
  const factors = scalesBetween(answer.unit, reference.unit);
  if (factors) return anyOf(factors.map((factor) => by([factor])));
  return isMeasured(answer.unit) && isMeasured(reference.unit) ? 'unknown' : atMost('unknown', by([1]));
}

/** A bare number is in the other's unit, or in the one that the problem asks for. */
function unitConversions(answer: Quantity, reference: Quantity, problem: string): Conversion[] {
  const unit = answer.unit || reference.unit;
  const towards = (factor: number): number => (answer.unit === '' ? 1 / factor : factor);
  const pure = PURE_NUMBERS.get(unit.replace(/^(?:basis point|bp)s?$/, 'bp').replace(/^% .*/, '%'));
  if (!isMeasured(unit)) return [[1]];
  const asked = [...problem.slice(-QUESTION_LENGTH).matchAll(ASKED_UNIT)].flatMap(([, name = '']) =>
    isMeasured(name) ? (scalesBetween(unit, name) ?? []) : [],
  );
  const larger = answer.largerUnit ?? reference.largerUnit;
  if (larger !== undefined && asked.length === 0) asked.push(1, ...(scalesBetween(unit, larger) ?? []));
  const mentioned = [...new Set(problem.match(/[A-Za-z]{2,}/g))].flatMap((name) =>
    unitNamed(name) ? (scalesBetween(unit, name) ?? []) : [],
  );
  return [
    asked.length === 0 || asked.includes(1) || pure ? [1] : [1, 'unknown'],
    ...[...(pure ? [pure] : []), ...asked].map((factor): Conversion => [towards(factor)]),
    ...mentioned.map((factor): Conversion => [towards(factor), 'unknown']),
  ];
}

/** What else a bare number may leave out: a scale word, a percent sign, or the sign of a loss. */
function guesses(answer: Quantity, reference: Quantity, problem: string): Conversion[] {
  const conversions: Conversion[] = [];
  if ((answer.scale === 1) !== (reference.scale === 1)) {
    const isImplied = NAMED_SCALES.some(
      ({ size, used }) => size === answer.scale * reference.scale && used.test(problem),
    );
    conversions.push([reference.scale / answer.scale, isImplied ? 'close' : 'unknown']);
  } else if (answer.scale === 1) {
    for (const { size, declared } of NAMED_SCALES)
      if (size >= 1e3 && declared.test(problem)) conversions.push([size, 'close'], [1 / size, 'close']);
  }
  const question = problem.slice(-QUESTION_LENGTH);
  const [given, expected] = [answer, reference].map(({ figure }) => Math.abs(toReal(figure.value)));
  const [smaller, factor] = (given ?? 0) < (expected ?? 0) ? [answer, 100] : [reference, 0.01];
  if (answer.unit + reference.unit === '' && smaller.figure.isMeasure && SPEAKS_OF_SHARES.test(question))
    conversions.push([factor, 'unknown']);
  if (SPEAKS_OF_LOSS.test(`${question} ${answer.unit}`)) conversions.push([-1, 'unknown']);
  return conversions;
}

function compareClockTimes(a: string, b: string): Comparison | null {
  const [left, right] = [CLOCK_TIME.exec(a), CLOCK_TIME.exec(b)];
  if (!left || !right || !(left[3] ?? right[3])) return null;
  const minutes = ([, hour, minute = '0', half]: RegExpExecArray): number =>
    60 * (half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) + Number(minute);
  const isHalfKnown = [left, right].every(([, hour, , half]) => half !== undefined || Number(hour) > 12);
  return sameIf((minutes(left) - minutes(right)) % (isHalfKnown ? 1440 : 720) === 0);
}

/** A problem that asks for a numeral in base 8 takes "52_8" or "52", and not "42". */
function compareNumerals(a: string, b: string): Comparison | null {
  const [left, right] = [IN_A_BASE.exec(a), IN_A_BASE.exec(b)];
  if (!/^-?\d/.test(left?.[1] ?? right?.[1] ?? '')) return null;
  return sameIf((left?.[1] ?? a) === (right?.[1] ?? b) && (!left || !right || left[2] === right[2]));
}
