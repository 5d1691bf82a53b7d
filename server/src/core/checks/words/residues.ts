// Facts of modular arithmetic that are put in words.
import { residue } from '../../maths/compute/modular';
import { readExpression } from '../../maths/read/whole';
import { gcd, primeFactors } from './integers';
import { ENDS, integer, INTEGER, LIST_ENDS, listed } from './number-clauses';
import { phrase, type Judgement, type Parts, type Phrasing } from './phrasing';

/** Every remainder is tried. */
const LARGEST_MODULUS = 100_000;
const MODULO = String.raw`(?:~(?:modulo|mod)~| ?\\(?:pmod|mod|bmod) ?\{?|~\(mod )(?<m>${INTEGER})[})]?`;
const RESULT = String.raw`~is~(?:indeed~)?(?<result>-?\d{1,9})(?!\d|[.,]\d)${ENDS}`;
const SMALL_LIST = String.raw`(?:\\\{ ?)?(?<list>\d{1,4}(?:(?:,~(?:and~|or~)?|~(?:and|or)~)\d{1,4}){1,60})${LIST_ENDS}`;
const POWER = String.raw`(?<power>\d{1,9}\^(?:\d{1,9}|\{\d{1,9}\})(?: ?[-+] ?\d{1,9})?)`;

export const RESIDUE_PHRASINGS: readonly Phrasing[] = [
  {
    cue: /inverse of/i,
    pattern: phrase`(?<!\b(?:if|whether) the (?:modular |multiplicative ){0,2})inverse of~(?<n>${INTEGER})${MODULO}(?:~, which|, which)?${RESULT}`,
    judge: judgeInverse,
  },
  { cue: /order of/i, pattern: phrase`order of~(?<n>${INTEGER})${MODULO}${RESULT}`, judge: judgeOrder },
  {
    cue: /residues|squares mod|cubes mod/i,
    pattern: phrase`\bthe (?:possible )?(?:(?<cubes>cubic residues|cubes)|quadratic residues|(?:perfect )?squares)${MODULO}~are:?\s+(?:\\[[(]|\$)?\s*${SMALL_LIST}`,
    judge: judgePowers,
  },
  {
    cue: /remainder/i,
    pattern: phrase`remainder (?:when|of)~${POWER}~(?:is )?divided by~(?<m>${INTEGER})${RESULT}`,
    judge: judgeRemainder,
  },
];

/** Only a trace that speaks of it means the totient by φ. */
export const TOTIENT: Phrasing = {
  cue: /phi|φ/,
  pattern: phrase`(?<![-+*/^{(\d] ?|times |cdot )(?:\\(?:var)?phi|φ)\((?<n>${INTEGER})\) ?= ?(?<result>${INTEGER})(?=\s?\\\]|${ENDS})`,
  judge({ n: written, result }) {
    const n = integer(written);
    const totient = [...new Set(primeFactors(n))].reduce((count, p) => (count / p) * (p - 1), n);
    return compared(`φ(${n})`, totient, integer(result));
  },
};

function compared(name: string, value: number, claimed: number): Judgement {
  return value === claimed
    ? 'holds'
    : { message: `${name} is ${value}, not ${claimed}.`, right: ['result', String(value)] };
}

function remaindersOf(modulus: number): number[] | null {
  return modulus > 1 && modulus <= LARGEST_MODULUS ? Array.from({ length: modulus }, (_, at) => at) : null;
}

function judgeInverse(parts: Parts): Judgement | null {
  const [m, claimed] = [integer(parts.m), integer(parts.result)];
  const n = integer(parts.n) % m;
  const inverse = remaindersOf(m)?.find((other) => (n * other) % m === 1);
  if (inverse === undefined) return null;
  return (claimed - inverse) % m === 0
    ? 'holds'
    : compared(`The inverse of ${integer(parts.n)} modulo ${m}`, inverse, claimed);
}

function judgeOrder(parts: Parts): Judgement | null {
  const [n, m] = [integer(parts.n), integer(parts.m)];
  if (m < 2 || m > LARGEST_MODULUS || gcd(n, m) !== 1) return null;
  let order = 1;
  for (let power = n % m; power !== 1; power = (power * (n % m)) % m) order++;
  // In a group under addition, the order is another number.
  return integer(parts.result) === m
    ? null
    : compared(`The order of ${n} modulo ${m}`, order, integer(parts.result));
}

function judgePowers({ m: written, cubes, list }: Parts): Judgement | null {
  const [m, noun] = [integer(written), cubes ? 'cube' : 'square'];
  const actual = remaindersOf(m)?.map((n) => (((n * n) % m) * (cubes ? n : 1)) % m);
  if (!actual) return null;
  const claimed = listed(list).map((n) => n % m);
  const stray = claimed.find((n) => !actual.includes(n));
  if (stray !== undefined) return { message: `No ${noun} leaves ${stray} when divided by ${m}.` };
  // Writers differ on whether residues that share a factor with the modulus count.
  const root = actual.findIndex((n) => gcd(n, m) === 1 && !claimed.includes(n));
  return root < 0
    ? 'holds'
    : {
        message: `${root}^${cubes ? 3 : 2} leaves ${actual[root] ?? ''} when divided by ${m}, which is not listed.`,
      };
}

function judgeRemainder({ power = '', m, result }: Parts): Judgement | null {
  const expression = readExpression(power);
  const rest = expression && residue(expression, BigInt(integer(m)));
  if (rest === null) return null;
  return (integer(result) - Number(rest)) % integer(m) === 0
    ? 'holds'
    : compared(
        `The remainder of ${power.replace(/[{}]/g, '')} divided by ${integer(m)}`,
        Number(rest),
        integer(result),
      );
}
