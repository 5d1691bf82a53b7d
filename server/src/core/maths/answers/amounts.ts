import Fraction from 'fraction.js';
import { evaluate } from '../compute/evaluate';
import { samplePoint } from '../compute/identity';
import { nearlyEqual, sameValue, toReal, type Value } from '../compute/value';
import { partsOf, variablesOf, type Expression } from '../expression';
import { readExpression } from '../read/whole';
import { unitNamed } from '../units';
import { sameIf, type Comparison } from './comparison';

interface Amount {
  readonly expression: Expression;
  /** Empty if none is written. */
  readonly unit: string;
}

const CURRENCIES: Readonly<Record<string, string>> = {
  $: 'dollar',
  '€': 'euro',
  '£': 'sterling',
  '¥': 'yen',
  '₹': 'rupee',
};
const CURRENCY = /[$€£¥₹]/;
const SCALE = / (?:dozen|hundred|thousand|million|billion|trillion)\b/;
const UNIT =
  /(?:[%°][CFK]?|(?<=[\d})π]|\\pi) ?(?:[A-Za-z]{2,}|(?<= )[msNJWVK]|[gL])(?:[ /][A-Za-z]+){0,5}(?: ?\^\{?[23]\}?|[²³])?)$/;
const NOT_A_UNIT =
  /^(?:pi|[a-d]{2,3}|[a-z]?[x-z]{1,2})$|\b(?:or|not|plus|minus|squared|cubed|than|thirds?|fourths?|fifths?|quarters?|halves)\b/;
const CLOCK_TIME = /^(\d{1,2})(?::(\d\d))? ?(?:([ap])\.? ?m\.?)?$/i;
const IN_A_BASE = /^(\w+?)_\{?(\d+|[a-z])\}?$/;
const RATIO = /^([\d.]+) ?: ?([\d.]+)$/;
const SAMPLES = 5;
/** A decimal this long is a number printed by a program, not a rounding that someone chose. */
const FULL_PRECISION = /\.\d{9}/;

/** Compares two tidied numbers or formulas, each perhaps with a unit. */
export function compareAmounts(a: string, b: string): Comparison {
  const special = compareClockTimes(a, b) ?? compareNumerals(a, b);
  if (special) return special;
  // A question that asks "how many million?" has "4" for its reference, and "4 million" is right.
  if (
    SCALE.test(a) !== SCALE.test(b) &&
    compareAmounts(a.replace(SCALE, ''), b.replace(SCALE, '')) === 'same'
  )
    return 'unknown';
  const [left, right] = [readAmount(a), readAmount(b)];
  const pairs = left && right ? valuesAtSamples([left.expression, right.expression]) : [];
  if (!left || !right || pairs.length === 0) return 'unknown';
  const agreeAt = (scale: number): boolean =>
    pairs.every(([x = [], y = []]) => {
      const isExact = scale === 1 && !(x instanceof Fraction && FULL_PRECISION.test(`${a} ${b}`));
      return isExact
        ? sameValue(x, y)
        : nearlyEqual((toReal(x) * scale) / toReal(y), 1) || (toReal(x) === 0 && toReal(y) === 0);
    });
  const scales = scalesBetween(left.unit, right.unit);
  if (scales) return sameIf(scales.some(agreeAt));
  return agreeAt(1) ? 'unknown' : 'different';
}

/** The values of the expressions at each sample point where all have one. */
export function valuesAtSamples(expressions: readonly Expression[]): Value[][] {
  const names = [...new Set(expressions.flatMap(variablesOf))];
  return Array.from({ length: names.length > 0 ? SAMPLES : 1 }, (_, trial) => {
    // Alternate signs, so that |x| is not x.
    const point = [...samplePoint(names, trial)].map(
      ([name, value]) => [name, trial === 1 && value instanceof Fraction ? value.neg() : value] as const,
    );
    return expressions.map((expression) => evaluate(expression, { variables: new Map(point) }));
  }).filter((values): values is Value[] => !values.includes(null));
}

function readAmount(text: string): Amount | null {
  const written = UNIT.exec(text.replace(SCALE, '0'))?.[0].trim() ?? '';
  const unit = NOT_A_UNIT.test(written) ? '' : written;
  const maths = text
    .slice(0, text.length - unit.length)
    .replace(CURRENCY, '')
    .replace(RATIO, '$1/$2');
  // A word is not a product of its letters: "dog" is not "god".
  if (/^[A-Za-z ]{2,}$/.test(maths) && !/^(?:pi|[a-d]{2}|[x-z]{2,3})$/.test(maths)) return null;
  const expression = readExpression(maths);
  if (
    !expression ||
    partsOf(expression).some((part) => part.kind === 'quantity' && NOT_A_UNIT.test(part.unit))
  )
    return null;
  return { expression, unit: CURRENCIES[CURRENCY.exec(text)?.[0] ?? ''] ?? unit };
}

/** What an amount in the first unit may be multiplied by to give the second. Null if we cannot tell. */
function scalesBetween(from: string, to: string): number[] | null {
  const stem = (unit: string): string => unit.toLowerCase().replace(/e?s\b|e\b|[\s{}^]/g, '');
  if (from === to) return [1];
  if (from === '' || to === '') {
    // References leave the unit out: "50" and "0.5" both stand for 50%.
    const factor = { '%': 0.01, '°': Math.PI / 180 }[from + to] ?? 1;
    return [1, from === '' ? 1 / factor : factor];
  }
  const [source, target] = [unitNamed(from), unitNamed(to)];
  if (source && target) {
    return source.dimension === target.dimension
      ? source.sizes.flatMap((size) => target.sizes.map((other) => size / other))
      : [];
  }
  if (stem(from) === stem(to)) return [1];
  return [from, to].every((unit) => Object.values(CURRENCIES).includes(unit)) ? [] : null;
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
  if (!/^\d/.test(left?.[1] ?? right?.[1] ?? '')) return null;
  return sameIf((left?.[1] ?? a) === (right?.[1] ?? b) && (!left || !right || left[2] === right[2]));
}
