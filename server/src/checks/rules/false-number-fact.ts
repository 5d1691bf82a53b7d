import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { divisors, gcd, isPrime, primeFactors } from '../words/integers';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { statementCheck } from '../words/statement';

const INTEGER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3}){1,2}|[1-9]\d{0,8})(?!\d|[.,]\d)`;
/** A number that is the whole subject of its clause, unlike the 3 in "n + 3 is prime" or "the exponent of 3 is even". */
const SUBJECT = String.raw`(?=[1-9])(?<=(?:^|\n|[.:;!?] |[a-z], |(?:^|\s)\(|(?:^|\n)\s{0,8}[-*] |\b(?:since|because|as|that|so|but|thus|hence|therefore|however|now|indeed|number|and(?<![\d$)],? and)) )(?:\*\*|\$|\\\( ?)?)(?<n>${INTEGER})`;
const ENDS = String.raw`(?=(?:\$|\*\*| ?\\\))?(?:\.(?![\d.])|[;:)\n]|,(?! ?\$?\d| (?:and|or) \$?\d)|$| (?:and(?! \$?\d| its)|so|but|because|since|as|then|we|it)\b| \((?![\d a-z]{1,3}[-+*)])))`;
const IS = String.raw`~(?:is~(?:(?:also|indeed|clearly|itself|already)~)?(?<not>not~)?|(?<isnt>isn['’]t)~)`;
const LIST = String.raw`(?<list>[1-9]\d{0,8}(?:(?:,~(?:and~)?|~and~|,\$ (?:and )?\$)[1-9]\d{0,8}){1,80})`;
const LIST_ENDS = String.raw`(?=\$?(?:\.(?![\d.])|\n|$| ?\\\)\.))`;
const PAIR = String.raw`(?<n>${INTEGER})~and~(?<m>${INTEGER})`;
const RESULT = String.raw`(?<result>0|${INTEGER})`;
const SPEAKS_OF_NUMBERS =
  /prime|composite|divi[sd]|factor|multiple|even|odd|perfect|remainder|digits|gc[df]|lcm/i;

const PHRASINGS: readonly Phrasing[] = [
  {
    pattern: phrase`${SUBJECT}${IS}(?:an?~)?(?<kind>prime|composite|even|odd|perfect square|perfect cube)(?: number| integer)?${ENDS}`,
    judge: judgeKind,
  },
  {
    pattern: phrase`${SUBJECT}${IS}(?:(?:evenly )?divisible by|a multiple of)~(?<m>${INTEGER})${ENDS}`,
    judge: judgeDivisible,
  },
  {
    pattern: phrase`${SUBJECT}(?:${IS}a (?:factor|divisor) of|~(?:divides|(?<doesnt>does not|doesn['’]t) divide)(?: evenly)?(?: into)?)~(?<m>${INTEGER})(?: evenly)?${ENDS}`,
    judge: (parts) => judgeDivisible({ ...parts, n: parts.m, m: parts.n }),
  },
  {
    pattern: phrase`\bthe (?:(?<prime>prime )|positive )?(?:factors|divisors) of~(?<n>${INTEGER})~are:?~${LIST}${LIST_ENDS}`,
    judge: judgeDivisorList,
  },
  {
    pattern: phrase`${SUBJECT}~has~(?:exactly~)?(?<result>${CARDINAL})~(?<positive>positive )?(?:divisors|factors)${ENDS}`,
    judge: judgeDivisorCount,
  },
  ...[
    phrase`remainder (?:when|of)~(?<n>${INTEGER})~(?:is )?divided by~(?<m>${INTEGER})~is~${RESULT}${ENDS}`,
    phrase`${SUBJECT}~(?:leaves|has|gives) a remainder of~${RESULT}~when divided by~(?<m>${INTEGER})${ENDS}`,
    phrase`${SUBJECT}~divided by~(?<m>${INTEGER})~(?:leaves|has|gives) a remainder of~${RESULT}${ENDS}`,
  ].map((pattern) => ({
    pattern,
    judge: valued((n, m) => [`The remainder of ${n} divided by ${m}`, n % m]),
  })),
  {
    pattern: phrase`(?:sum of the digits|digit sum) (?:of|in)~(?<n>${INTEGER})~is~${RESULT}${ENDS}`,
    judge: valued((n) => [
      `The sum of the digits of ${n}`,
      String(n)
        .split('')
        .reduce((sum, digit) => sum + Number(digit), 0),
    ]),
  },
  {
    pattern: phrase`(?<!\band (?:the )?)(?:greatest common (?:divisor|factor)|\bgc[df])(?: \(gc[df]\))? of~${PAIR}(?:, which)?~is~${RESULT}${ENDS}`,
    judge: valued((n, m) => [`The greatest common divisor of ${n} and ${m}`, gcd(n, m)]),
  },
  {
    pattern: phrase`(?<!\band (?:the )?)(?:(?:least|lowest) common multiple|\blcm)(?: \(lcm\))? of~${PAIR}(?:, which)?~is~${RESULT}${ENDS}`,
    judge: valued((n, m) => [`The least common multiple of ${n} and ${m}`, (n / gcd(n, m)) * m]),
  },
  {
    pattern: phrase`${SUBJECT}~and~(?<m>${INTEGER})~(?:are~(?<not>not~)?(?:relatively prime|coprime)|(?:have|share) no common factors?(?: other than 1)?)${ENDS}`,
    judge: judgeCoprime,
  },
];

export const falseNumberFact = statementCheck({
  id: 'false-number-fact',
  severity: 'error',
  summary:
    'A statement in words about primes, factors, multiples, parity, squares, remainders or digits is false.',
  example: { problem: 'What is the smallest prime above 90?', steps: ['91 is prime, so it is the answer.'] },
  advice: 'Have the model show the division or the factors behind such a statement.',
  readerFor(subject) {
    // In another base, the same digits are another number.
    if (/\bbase\b|_\{?\d+\}?\$/.test(subject.problem?.text ?? '')) return null;
    return (text) => (SPEAKS_OF_NUMBERS.test(text) ? readPhrasings(text, PHRASINGS) : []);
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

function judgeDivisorList({ n: written, prime, list = '' }: Parts): Judgement | null {
  const n = integer(written);
  const listed = (list.match(/\d+/g) ?? []).map(Number);
  const actual = prime ? [...new Set(primeFactors(n))] : divisors(n);
  const stray = listed.find((value) => !actual.includes(value));
  // "The factors of 12 are 3 and 4" names a factorisation, and a list may leave out 1 and the number itself.
  const isFactorisation = !prime && listed.reduce((product, value) => product * value, 1) === n;
  const missing = actual.find((value) => !listed.includes(value) && value !== 1 && value !== n);
  if (stray === undefined && missing === undefined) return 'holds';
  if (stray === undefined && (isFactorisation || (!prime && !listed.includes(1)))) return null;
  const noun = prime ? 'prime factor' : 'divisor';
  const message =
    stray === undefined ? `${missing ?? n} is also a ${noun} of ${n}.` : `${stray} is not a ${noun} of ${n}.`;
  return list.includes('$') ? { message } : { message, right: ['list', actual.join(', ')] };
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

function integer(text = ''): number {
  return Number(text.replaceAll(',', ''));
}
