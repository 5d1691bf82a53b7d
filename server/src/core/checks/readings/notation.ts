// Readings that spell a side otherwise, and read it again.
import { closingsOf } from '../../maths/compute/partials';
import { childrenOf, isPlainNumber, type Expression } from '../../maths/expression';
import { readSide } from '../../maths/read/whole';
import { matchesOf } from '../../text/matches';
import { speaksOf, shared } from '../subject/subject';
import {
  isLastSide,
  leftAs,
  realOf,
  type Meaning,
  type Meanings,
  type Reading,
  type Worded,
} from './reading';

const LONGEST_SIDE = 300;
const MOST_OPERANDS = 12;

/** The claim with the left side, the right side, or both in another spelling. */
function spelled(lefts: readonly string[], rights: readonly string[]): Meaning[] {
  if (lefts.length + rights.length === 0) return [];
  const [readLefts = [], readRights = []] = [lefts, rights].map((texts) =>
    [...new Set(texts)].flatMap((text) => (text.length <= LONGEST_SIDE ? readSide(text) : null) ?? []),
  );
  const few = Math.max(readLefts.length, readRights.length) <= MOST_OPERANDS;
  return [
    ...readLefts.map((left) => ({ left })),
    ...readRights.map((right) => ({ right })),
    ...(few ? readLefts.flatMap((left) => readRights.map((right) => ({ left, right }))) : []),
  ];
}

/** Replaces every match of a global pattern in a side, or any one of them. */
export function respelling(pattern: RegExp, replacement: string): (claim: Worded) => Meaning[] {
  const single = new RegExp(pattern.source, `${pattern.flags.replace('g', '')}y`);
  const spellingsOf = (text: string): string[] => {
    const places = matchesOf(pattern, text.slice(0, LONGEST_SIDE)).slice(0, MOST_OPERANDS);
    const each = places.map(({ index }) => {
      single.lastIndex = index;
      return text.replace(single, replacement);
    });
    return places.length > 0 ? [text.replace(pattern, replacement), ...each] : [];
  };
  return ({ leftText, rightText }) => spelled(spellingsOf(leftText), spellingsOf(rightText));
}

/** Whether a dash before the left side, which the reader took for a bullet, may be its sign. */
export function followsDash({ left, leftClaim }: Pick<Worded, 'left' | 'leftClaim'>): boolean {
  const before = leftClaim.text.slice(Math.max(0, left.span.start - 12), left.span.start);
  return left === leftClaim.sides[0] && /(?:^|\n|[:.]) *- $/.test(before);
}

export const signs: readonly Reading[] = [
  {
    as: 'with the dash as a minus sign',
    meanings(claim: Worded): Meanings {
      const isInList = (claim.leftClaim.text.match(/^ *- /gm)?.length ?? 0) > 1;
      return followsDash(claim) && (claim.relation === '=' || claim.relation === '≈' || !isInList)
        ? spelled([`0 - ${claim.leftText}`], [])
        : [];
    },
  },
  {
    as: 'with the dash as a bullet',
    meanings: ({ left, leftClaim, leftText, before }) =>
      left === leftClaim.sides[0] && /^[-–]/.test(leftText) && /(?:^|\n|[:.]) *(?:- )?$/.test(before)
        ? spelled([leftText.slice(1)], [])
        : [],
  },
  {
    as: 'with the sign inside the power',
    meanings: respelling(/(?<![\d)] ?)([-−][\d.]+)(?= (?:squared|to the|raised))/g, '($1)'),
  },
];

export const isEnglish = speaksOf(/\b(?:the|and|what|how|which)\b/i);
export const decimalComma = respelling(/(?<![\d,])(\d+)(?:,|\{,\})(\d{3})(?![\d,.]\d)/g, '$1.$2');
export const mayUseDecimalCommas = shared((subject) => !isEnglish(subject));

const hasFlattenedSquares = shared(
  ({ steps }) => steps.flatMap(({ text }) => text.match(/[a-z)]2 ?[-+=)]/g) ?? []).length > 2,
);
const flattenedSquare = respelling(/(?<![\d.,])([1-9]\d*)2(?![\d.,])/g, '$1^2');

/** `4(2)` is a product, but a bracket that is set apart, or holds working, words or a year, may be a label. */
const withoutBrackets = respelling(
  /(?<=[\d%]\}?)(?:(?:\s|\\[,;: ])+(?:\\left)?|(?:\\left)?(?!\(-?(?:\d{1,3}|\d*\.\d+)(?:\\right)?\)))\((?:[^()]|\([^()]*\))*\)/g,
  '',
);
const LABEL =
  /(?:\b[A-Z][a-z]*|\b(?:day|week|month|year|hour|step|case|part|item|row|round|level|stage|option|number|term|group|period)|#) ?$/;

/** Marks that are not the maths that they look like. */
export const marks: readonly Reading[] = [
  { as: 'with a decimal comma', meanings: decimalComma },
  {
    as: 'with points between thousands',
    meanings: respelling(/(?<![\d.])([1-9]\d{0,2})\.(\d{3})(?!\d)/g, '$1$2'),
  },
  {
    as: 'with a comma that ends the claim',
    meanings(worded: Worded): Meanings {
      const { leftText, rightText, left, claim } = worded;
      const cuts = (text: string): number[] => matchesOf(/(?<=\d),(?=\d)/g, text).map(({ index }) => index);
      return spelled(
        left === claim.sides[0] && !claim.isPartial ? [] : cuts(leftText).map((at) => leftText.slice(at + 1)),
        isLastSide(worded) ? [] : cuts(rightText).map((at) => rightText.slice(0, at)),
      );
    },
  },
  {
    // "224 * 92 = 20, 224 * 90 = 20,160 and ...": a model sets out to write 20,608, and stops to work it out.
    as: 'as the first digits of a number that breaks off',
    meanings: ({ left, right, after }) =>
      right.kind === 'literal' && right.decimals === 0 && /^(?:,(?!\d{3})|\.{3}|…)/.test(after)
        ? leftAs(
            ...[1e3, 1e6, 1e9]
              .map((size) => realOf(left) / size)
              .filter((lead) => lead >= 1)
              .flatMap((lead) => [Math.floor(lead), Math.ceil(lead)]),
          )
        : [],
  },
  {
    as: 'as a number that the end of the thinking cuts short',
    meanings: ({ left, rightText, after, claim, subject: { steps } }) =>
      after === '' &&
      claim.step === steps.length - 1 &&
      steps[claim.step]?.channel === 'thinking' &&
      String(realOf(left)).startsWith(rightText.replaceAll(',', '')),
  },
  { as: 'as an exclamation', meanings: respelling(/(?<=\d)!(?: [a-z ]+)?$/gi, '') },
  {
    as: 'with labels in the brackets',
    // Without them on both sides, any two multiples of one number would agree.
    meanings: (worded) => withoutBrackets(worded).filter(({ left, right }) => !left || !right),
  },
  {
    as: 'with a scale word for the whole fraction',
    meanings: respelling(/(\d+\/\d+)(?= (?:dozen|hundred|thousand|[mb]illion))/g, '($1)'),
  },
  {
    as: 'with squares that have lost their superscripts',
    meanings: (claim) =>
      !isPlainNumber(claim.right) || hasFlattenedSquares(claim.subject) ? flattenedSquare(claim) : [],
  },
  {
    as: 'with a dash after a label',
    meanings({ left, leftClaim, leftText, before }: Worded): Meanings {
      const [rest] = left.kind === 'sum' && left.terms[1]?.sign === '-' ? closingsOf(left) : [];
      const isLabelled =
        left === leftClaim.sides[0] && LABEL.test(before) && /^(?:\d\d?|\d{4}) /.test(leftText);
      return isLabelled && rest && !isPlainNumber(rest) ? [{ left: rest }] : [];
    },
  },
  {
    as: 'of sets, which have no order',
    meanings: ({ left, right }) =>
      [left, right].some((side) => side.kind === 'list' && side.brackets === '{}'),
  },
];

const speaksOfPrecedence = speaksOf(/order of operations|precedence|\b(?:PEMDAS|B[OIE]DMAS)\b/i);
const compactProblem = shared(({ problem }) => compact(problem?.text ?? ''));

function compact(text: string): string {
  return text
    .replace(/\\times|\\cdot|[×·]/g, '*')
    .replace(/\\div|÷/g, '/')
    .replace(/\s/g, '');
}

/** Where the problem sets the expression, its order of operations is the point. */
export const groupings: readonly Reading[] = [
  {
    as: 'with brackets that are left out',
    about: (subject) => !speaksOfPrecedence(subject),
    meanings: ({ left, right, leftText, rightText, subject }) =>
      !isPlainNumber(left) && compactProblem(subject).includes(compact(leftText))
        ? []
        : spelled(bracketings(left, leftText), bracketings(right, rightText)),
  },
];

const BINDS_BEFORE = /(?:[*×·÷/^√x]|\\(?:times|cdot|div)|times|by|over|of|sqrt) ?$/;
const BINDS_AFTER = /^ ?(?:[*×·÷/^²³]|x |\\(?:times|cdot|div)|times|divided|multiplied|over|squared|cubed)/;
const OPENS_A_GROUP = /(?:[÷/√]|\\div|by|over|sqrt) ?$/;
const DIVIDES = /^ ?(?:[/÷]|\\div|divided by|over) ?$/;

/** With one pair of brackets that binds against a product, a power or a root, or one on each side of a division. */
function bracketings(side: Expression, text: string): string[] {
  const operands = operandsOf(side).map(({ span }) => ({
    start: span.start - side.span.start,
    end: span.end - side.span.start,
  }));
  // Who types `\frac`, or fractions such as "1/4 + 1/3", shows what belongs together.
  if (/\d\/\d+ [-+] .*\d\/\d/.test(text)) return [];
  if (operands.length > MOST_OPERANDS || /\\[dt]?frac|\\sqrt|\^\{/.test(text)) return [];
  // Who writes some brackets leaves out only those of a denominator or a root.
  const hasBrackets = /(?<![a-z√])\(/i.test(text);
  const around = (whole: string, start: number, end: number): string =>
    `${whole.slice(0, start)}(${whole.slice(start, end)})${whole.slice(end)}`;
  const spellings = /^[-−]\d+[\^²]/.test(text) ? [around(text, 0, operands[0]?.end ?? 0)] : [];
  operands.forEach((first, index) => {
    // A group that opens the side takes in its sign.
    const start = index === 0 && /^[-−]/.test(text) ? 0 : first.start;
    for (const { end } of operands.slice(index + 1))
      if (
        hasBrackets
          ? OPENS_A_GROUP.test(text.slice(0, start))
          : BINDS_BEFORE.test(text.slice(0, start)) || BINDS_AFTER.test(text.slice(end))
      )
        spellings.push(around(text, start, end));
    const dividendEnd = operands[index - 1]?.end;
    if (dividendEnd !== undefined && DIVIDES.test(text.slice(dividendEnd, start)))
      for (const { end } of operands.slice(index + 1))
        spellings.push(around(around(text, start, end), 0, dividendEnd));
  });
  // The reader takes "over" for a division only between bare numbers.
  return spellings.map((spelling) => spelling.replaceAll(' over ', ' / '));
}

/** What the operators outside all brackets act on. */
function operandsOf(side: Expression): Expression[] {
  const isOpen =
    side.kind === 'sum' ||
    side.kind === 'product' ||
    (side.kind === 'operation' && ['power', 'sqrt'].includes(side.name));
  return isOpen ? childrenOf(side).flatMap(operandsOf) : [side];
}
