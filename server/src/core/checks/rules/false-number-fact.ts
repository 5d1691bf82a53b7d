import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { speaksOf } from '../subject/subject';
import { divisors, gcd, isPrime, primeFactors } from '../words/integers';
import {
  ENDS,
  integer,
  INTEGER,
  LIST,
  LIST_ENDS,
  listed,
  OPENS_CLAUSE,
  SUBJECT,
} from '../words/number-clauses';
import {
  anyCueOf,
  phrase,
  readPhrasings,
  type Judgement,
  type Parts,
  type Phrasing,
} from '../words/phrasing';
import { RESIDUE_PHRASINGS, TOTIENT } from '../words/residues';
import { statementCheck, type StatementReader } from '../words/statement';

const IS = String.raw`(?:(?:\$| ?\\\))?, which)?~(?:is~(?:(?:also|indeed|clearly|itself|already)~)?(?<not>not~)?|(?<isnt>isn['’]t)~)`;
const POWER = String.raw`\d{1,9}(?:\^(?:\d{1,2}|\{\d{1,2}\}))?`;
const PAIR = String.raw`(?<n>${INTEGER})~and~(?<m>${INTEGER})`;
const FRACTION = String.raw`(?:\\d?frac\{)?(?<n>${INTEGER})(?:\}\{|/)(?<m>${INTEGER})\}?`;
const RESULT = String.raw`(?<result>0|${INTEGER})`;

const PROPERTY = String.raw`(?:an?~)?(?:(?<kind>prime|composite|perfect square|perfect cube)(?: number)?|(?:divisible by|multiple of)~(?<m>${INTEGER}))`;
const VALUE = String.raw`(?<=\b(?:get|gives|us|is|yields) (?:\$|\\\( ?)?)(?<n>${INTEGER})`;
const OPENS_REMARK = String.raw`(?:~\(|(?: ?\\quad| ?\\,)? ?(?:\\text\{ ?\(|\(\\text\{))`;
/** A list may be set on a line of its own. */
const BEFORE_LIST = String.raw`(?:~are:?|\$?(?: ?\\\))?:)(?:\s+(?:\\[[(]|\$\$?)?\s*)(?:\\\{ ?)?`;

const PHRASINGS: readonly Phrasing[] = [
  {
    cue: /prime|composite|even|odd|perfect/i,
    pattern: phrase`${SUBJECT}${IS}(?:an?~)?(?<kind>prime|composite|even|odd|perfect square|perfect cube)(?: number| integer)?${ENDS}`,
    judge: judgeKind,
  },
  {
    cue: /divisible|multiple of/i,
    pattern: phrase`${SUBJECT}${IS}(?:(?:evenly )?divisible by|a multiple of)~(?<m>${INTEGER})${ENDS}`,
    judge: judgeDivisible,
  },
  ...[
    // "... to get 1729, which is prime".
    phrase`${VALUE}(?:\$| ?\\\))?, which is~(?<not>not~)?${PROPERTY}${ENDS}`,
    // "42 (divisible by 4)", as in a list of candidates.
    phrase`(?:${OPENS_CLAUSE}|(?<=\d, ))(?<n>${INTEGER})${OPENS_REMARK}(?:which is )?(?<not>not )?${PROPERTY}(?=\$?\}?\))`,
  ].map((pattern) => ({
    cue: /prime|composite|perfect|divisible|multiple of/i,
    pattern,
    judge: judgeProperty,
  })),
  {
    cue: /prime|composite|perfect|divisible|multiple of/i,
    // "2^4 - 1 = 15, not prime", and the same inside a formula.
    pattern: phrase`(?<=(?<![<>!])= ?)(?<n>${INTEGER})(?:(?:\$| ?\\\))?, |(?: ?\\quad)? ?\\text\{ ?(?:which )?is |\s?\\\]\s+(?:which|this) is )(?<not>not )?${PROPERTY}\}?(?=\s?\\\]|${ENDS})`,
    judge: judgeProperty,
  },
  {
    cue: /are (?:all |both |indeed )*(?:prime|perfect|divisible|multiples)/i,
    pattern: phrase`${OPENS_CLAUSE}(?<!\d, )${LIST}~are~(?:indeed~)?(?<each>(?:all|both)~)?(?:(?<kind>prime|perfect square)(?:s| numbers)?|(?:divisible by|multiples of)~(?<m>${INTEGER}))${ENDS}`,
    // "8 and 9 are prime" may mean to each other.
    judge: (parts) =>
      listed(parts.list).length > 2 || parts.each ? judgeEach(listed(parts.list), parts) : null,
  },
  {
    cue: /(?:factors|divisors) of/i,
    pattern: phrase`\bthe (?:total )?number of (?<positive>positive )?(?:divisors|factors) of~(?<n>${INTEGER})~is~(?<result>${INTEGER})${ENDS}`,
    judge: judgeDivisorCount,
  },
  ...RESIDUE_PHRASINGS,
  {
    cue: /divide|(?:factor|divisor) of/i,
    pattern: phrase`${SUBJECT}(?:${IS}a (?:factor|divisor) of|~(?:divides|(?<doesnt>does not|doesn['’]t) divide)(?: evenly)?(?: into)?)~(?<m>${INTEGER})(?: evenly)?${ENDS}`,
    // "25 divides 2" is loose wording, as for "two of them".
    judge: (parts) =>
      integer(parts.n) > integer(parts.m) && isAffirmed(parts)
        ? null
        : judgeDivisible({ ...parts, n: parts.m, m: parts.n }),
  },
  {
    cue: /(?:factors|divisors) of/i,
    pattern: phrase`(?<!\b(?:of|among|from) )\bthe (?:(?<prime>prime )|(?:positive )?(?<proper>proper )?(?:integer )?)(?:factors|divisors) of~(?<n>${INTEGER})${BEFORE_LIST}${LIST}${LIST_ENDS}`,
    judge: judgeDivisorList,
  },
  {
    cue: /factors|divisors/i,
    pattern: phrase`${SUBJECT}~has~(?:exactly~)?(?<result>${CARDINAL})~(?<positive>positive )?(?:divisors|factors)${ENDS}`,
    judge: judgeDivisorCount,
  },
  ...[
    phrase`remainder (?:when|of)~(?<n>${INTEGER})~(?:is )?divided by~(?<m>${INTEGER})~is~${RESULT}${ENDS}`,
    phrase`${SUBJECT}~(?:leaves|has|gives) a remainder of~${RESULT}~when divided by~(?<m>${INTEGER})${ENDS}`,
    phrase`${SUBJECT}~divided by~(?<m>${INTEGER})~(?:leaves|has|gives) a remainder of~${RESULT}${ENDS}`,
  ].map((pattern) => ({
    cue: /remainder/i,
    pattern,
    judge: valued((n, m) => [`The remainder of ${n} divided by ${m}`, n % m]),
  })),
  {
    cue: /digit/i,
    pattern: phrase`(?:sum of the digits|digit sum) (?:of|in)~(?<n>${INTEGER})~is~${RESULT}${ENDS}`,
    judge: valued((n) => [
      `The sum of the digits of ${n}`,
      String(n)
        .split('')
        .reduce((sum, digit) => sum + Number(digit), 0),
    ]),
  },
  {
    cue: /greatest common|gc[df]/i,
    pattern: phrase`(?<!\band (?:the )?)(?:greatest common (?:divisor|factor)|\bgc[df])(?: \(gc[df]\))? of~${PAIR}(?:, which)?~is~${RESULT}${ENDS}`,
    judge: valued((n, m) => [`The greatest common divisor of ${n} and ${m}`, gcd(n, m)]),
  },
  {
    cue: /common multiple|lcm/i,
    pattern: phrase`(?<!\band (?:the )?)(?:(?:least|lowest) common multiple|\blcm)(?: \(lcm\))? of~${PAIR}(?:, which)?~is~${RESULT}${ENDS}`,
    judge: valued((n, m) => [`The least common multiple of ${n} and ${m}`, (n / gcd(n, m)) * m]),
  },
  {
    cue: /prime|common factor/i,
    pattern: phrase`${SUBJECT}~and~(?<m>${INTEGER})~(?:are~(?<not>not~)?(?:relatively prime|coprime)|(?:have|share) no common factors?(?: other than 1)?)${ENDS}`,
    judge: judgeCoprime,
  },
  ...[
    phrase`(?<=(?:^|\n|[.,:] |\b(?:so|since|that|fraction) )(?:\$|\\\( ?)?)${FRACTION}~(?:is (?:already )?(?:in (?:its )?(?:simplest form|lowest terms)|irreducible)|cannot be (?:simplified|reduced)(?: any)?(?: further)?)${ENDS}`,
    phrase`${SUBJECT}~and~(?<m>${INTEGER})~(?:have no|share no|do not (?:have|share) any) (?:other )?common factors,?(?=[^.]{0,40}(?:simplest|simplified|lowest))`,
  ].map((pattern) => ({ cue: /simpl|lowest|reduc/i, pattern, judge: judgeCoprime })),
  {
    cue: /both/i,
    pattern: phrase`\bboth~(?<n>${INTEGER})~and~(?<other>${INTEGER})~are~(?:(?:divisible by|multiples of)~(?<m>${INTEGER})|(?<kind>prime|even|odd)(?: numbers)?)${ENDS}`,
    judge: (parts) => judgeEach([parts.n, parts.other].map(integer), parts),
  },
  {
    cue: /prime factori/i,
    pattern: phrase`prime factori[sz]ation of~(?:[a-z] ?= ?)?(?<n>${INTEGER})~is:?~(?:\k<n> ?= ?)?(?<product>${POWER}(?: ?(?:\\times|\\cdot|[*×·x]) ?${POWER}){1,20})${ENDS}`,
    judge: judgeFactorisation,
  },
  {
    cue: /(?:er|less|more) than/i,
    pattern: phrase`(?<!= ?)${SUBJECT}${IS}(?:(?<more>greater|larger|bigger|more)|less|smaller) than~(?<m>${INTEGER})${ENDS}`,
    judge: judgeComparison,
  },
];

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

const readWithTotient: StatementReader = (text) => readPhrasings(text, [...PHRASINGS, TOTIENT]);
const speaksOfTotient = speaksOf(/totient|Euler['’]s (?:theorem|phi)/i);

export const falseNumberFact = statementCheck({
  id: 'false-number-fact',
  title: 'States a false fact about a number',
  severity: 'error',
  summary:
    'A statement in words about primes, factors, multiples, parity, squares, remainders or digits is false.',
  example: { problem: 'What is the smallest prime above 90?', steps: ['91 is prime, so it is the answer.'] },
  advice: 'Have the model show the division or the factors behind such a statement.',
  cue: anyCueOf([...PHRASINGS, TOTIENT]),
  readerFor(subject) {
    // In another base, the same digits are another number.
    if (/\bbase\b|_\{?\d+\}?\$/.test(subject.problem?.text ?? '')) return null;
    return speaksOfTotient(subject) ? readWithTotient : read;
  },
});

function judgeKind(parts: Parts): Judgement {
  const n = integer(parts.n);
  const [isSo, fact] = kindOf(n, parts.kind?.toLowerCase() ?? '');
  return isSo === isAffirmed(parts) ? 'holds' : { message: fact };
}

function kindOf(n: number, kind: string): [isSo: boolean, fact: string] {
  if (kind === 'even' || kind === 'odd') {
    const parity = n % 2 === 0 ? 'even' : 'odd';
    return [parity === kind, `${n} is ${parity}.`];
  }
  if (kind === 'prime' || kind === 'composite') {
    const [p] = primeFactors(n);
    if (p === undefined) return [false, '1 is neither prime nor composite.'];
    return [
      isPrime(n) === (kind === 'prime'),
      p === n ? `${n} is prime.` : `${n} is not prime: it is ${p} × ${n / p}.`,
    ];
  }
  const [power, mark] = kind === 'perfect square' ? [2, '²'] : [3, '³'];
  const root = Math.floor(n ** (1 / power) + 1e-9);
  if (root ** power === n) return [true, `${n} is a ${kind}: it is ${root}${mark}.`];
  return [false, `${n} is not a ${kind}: it lies between ${root}${mark} and ${root + 1}${mark}.`];
}

function judgeDivisible(parts: Parts): Judgement {
  const [n, m] = [integer(parts.n), integer(parts.m)];
  if ((n % m === 0) === isAffirmed(parts)) return 'holds';
  if (n % m === 0) return { message: `${n} is divisible by ${m}: it is ${m} × ${n / m}.` };
  return { message: `${n} is not divisible by ${m}: the remainder is ${n % m}.` };
}

function judgeProperty(parts: Parts): Judgement {
  return (parts.kind ? judgeKind : judgeDivisible)(parts);
}

function judgeEach(numbers: readonly number[], parts: Parts): Judgement {
  const judgements = numbers.map((n) => judgeProperty({ ...parts, n: String(n) }));
  return judgements.find((judgement) => judgement !== 'holds') ?? 'holds';
}

function judgeComparison(parts: Parts): Judgement | null {
  const [n, m] = [integer(parts.n), integer(parts.m)];
  if (n === m) return null;
  if ((n > m === (parts.more !== undefined)) === isAffirmed(parts)) return 'holds';
  return { message: `${n} is ${n > m ? 'greater' : 'less'} than ${m}.` };
}

function judgeFactorisation({ n: written, product = '' }: Parts): Judgement {
  const n = integer(written);
  const powers = [...product.matchAll(/(\d+)(?:\^\{?(\d+))?/g)].map(
    ([, base, exponent = '1']) => [Number(base), Number(exponent)] as const,
  );
  const value = powers.reduce((total, [base, exponent]) => total * base ** exponent, 1);
  const composite = powers.find(([base]) => base > 1 && !isPrime(base))?.[0];
  if (value === n && composite === undefined) return 'holds';
  const factors = primeFactors(n);
  const right = [...new Set(factors)].map((p) => {
    const exponent = factors.filter((factor) => factor === p).length;
    return exponent === 1
      ? String(p)
      : `${p}^${exponent > 9 && product.includes('\\') ? `{${exponent}}` : exponent}`;
  });
  const times = / ?(?:\\times|\\cdot|[*×·x]) ?/.exec(product)?.[0];
  const reason = value === n ? `${composite ?? n} is not prime` : `That product is not ${n}`;
  return { message: `${reason}: ${n} is ${right.join(' × ')}.`, right: ['product', right.join(times)] };
}

function judgeDivisorList({ n: written, prime, proper, list = '' }: Parts): Judgement | null {
  const n = integer(written);
  const numbers = listed(list);
  const actual = prime ? [...new Set(primeFactors(n))] : divisors(n);
  const stray = numbers.find((value) => !actual.includes(value));
  // "The factors of 12 are 3 and 4" names a factorisation, and a list may leave out 1 and the number itself.
  const isFactorisation = !prime && numbers.reduce((product, value) => product * value, 1) === n;
  const missing = actual.find((value) => !numbers.includes(value) && value !== 1 && value !== n);
  if (stray === undefined && missing === undefined) return 'holds';
  if (stray === undefined && (isFactorisation || (!prime && !numbers.includes(1)))) return null;
  const noun = prime ? 'prime factor' : 'divisor';
  const message =
    stray === undefined ? `${missing ?? n} is also a ${noun} of ${n}.` : `${stray} is not a ${noun} of ${n}.`;
  const right = proper ? actual.slice(0, -1) : actual;
  return list.includes('$') ? { message } : { message, right: ['list', right.join(', ')] };
}

function judgeDivisorCount({ n: written, result = '', positive }: Parts): Judgement {
  const n = integer(written);
  const { length } = divisors(n);
  const claimed = cardinalValue(result);
  if (claimed === length || (!positive && claimed === 2 * length)) return 'holds';
  return {
    message: `${n} has ${length} positive divisors, not ${claimed}.`,
    right: ['result', String(length)],
  };
}

function judgeCoprime(parts: Parts): Judgement {
  const [n, m] = [integer(parts.n), integer(parts.m)];
  const common = gcd(n, m);
  if ((common === 1) === isAffirmed(parts)) return 'holds';
  return {
    message: common === 1 ? `${n} and ${m} are coprime.` : `${n} and ${m} share the factor ${common}.`,
  };
}

function valued(compute: (n: number, m: number) => [name: string, value: number]): Phrasing['judge'] {
  return ({ n, m, result }) => {
    const [name, value] = compute(integer(n), integer(m));
    if (!Number.isSafeInteger(value)) return null;
    if (value === integer(result)) return 'holds';
    return { message: `${name} is ${value}, not ${integer(result)}.`, right: ['result', String(value)] };
  };
}

function isAffirmed({ not, isnt, doesnt }: Parts): boolean {
  return (not ?? isnt ?? doesnt) === undefined;
}
