import { groupBy } from '../../text/group-by';
import { cardinalValue, NUMBER_WORDS } from '../number-words';
import { leadIns } from './boundaries';
import { endsOperand, is, startsOperand, type Meaning, type Token, type TokenKind } from './token';

/** Rewrites arithmetic in words ("15% of 80 is 12") as the tokens of the same arithmetic in symbols. */
export function readPhrases(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  /** Set by a verb such as "divide": the word that will stand for its operator, if it comes in time. */
  let awaited: { readonly verb: Verb; readonly at: number } | null = null;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (token.kind === 'word' ? !openingWords.has(token.text) : token.kind !== 'comma') {
      result.push(token);
      continue;
    }
    const phrase = phraseAt(tokens, index, result);
    const verb = token.kind === 'word' ? verbs.get(token.text) : undefined;
    const operandAt = index + (is(tokens[index + 1], 'word', 'of') ? 2 : 1);
    if (phrase) {
      const end = tokens[index + phrase.length - 1]?.end ?? token.end;
      for (const { kind, text } of phrase.meanings) result.push(readAs(token, kind, text, end));
      index += phrase.length - 1;
    } else if (
      verb &&
      is(tokens[operandAt], 'number') &&
      is(tokens[operandAt + 1], 'word', ...verb.joiners)
    ) {
      awaited = { verb, at: operandAt + 1 };
      // "Twice the sum of 3 and 4" is about more than the sum.
      const isInner = is(result.at(-1), 'word', 'the') && !opensClause(result.at(-2));
      result.push(readAs(token, 'word', isInner ? 'the' : 'so'));
      index = operandAt - 1;
    } else if (awaited?.at === index && is(tokens[index + 1], 'number') && statesResult(tokens, index + 2)) {
      result.push(readAs(token, 'operator', awaited.verb.operator));
    } else {
      result.push(token);
    }
  }
  return result;
}

/** Spelt out, since a spread would give tokens a second shape and slow all code that reads them. */
function readAs(token: Token, kind: TokenKind, text: string, end = token.end): Token {
  return { kind, text, start: token.start, end, spaced: token.spaced, region: token.region };
}

/** The text of a verb that says that one formula is another, rearranged. */
export const REWRITES = 'rewrites';

/** Likewise for a value, which may already be a plain fraction. */
export const SIMPLIFIES = 'simplifies';

interface Verb {
  readonly joiners: readonly string[];
  readonly operator: string;
}

const verbs = new Map<string, Verb>(
  (
    [
      ['add adding sum', ['and', 'to'], '+'],
      ['subtract subtracting', ['from'], 'from'],
      ['multiply multiplying product', ['by', 'and'], '*'],
      ['divide dividing', ['by'], '÷'],
    ] as const
  ).flatMap(([words, joiners, operator]) =>
    words.split(' ').map((word) => [word, { joiners, operator }] as const),
  ),
);

/** Where a phrase counts as maths. */
type Position =
  | 'prefix'
  | 'infix'
  | 'postfix'
  | 'between'
  | 'relation'
  | 'difference'
  | 'outcome'
  | 'comparison'
  | 'reduction';

interface Phrase {
  readonly words: readonly string[];
  readonly position: Position;
  readonly meanings: readonly Meaning[];
}

const operator = (text: string): Meaning => ({ kind: 'operator', text });
const number = (text: string): Meaning => ({ kind: 'number', text });

const hedges = ['approximately', 'about', 'roughly', 'approximately equal to'];
const equalities = `is|equals|is equal to|gives|gives us|makes|yields|results in|is just|is indeed|is exactly|
  comes to|which is|which equals|which gives|which gives us|which is equal to|gives a quotient of|we get|that's`;

const phraseTable: readonly [string, Position, ...Meaning[]][] = [
  ['plus', 'infix', operator('+')],
  ['minus', 'infix', operator('-')],
  ['times|multiplied by', 'infix', operator('*')],
  ['divided by', 'infix', operator('÷')],
  ['to the power of|raised to the power of', 'infix', operator('^')],
  ['over', 'between', operator('÷')],
  ['choose', 'between', operator('choose')],
  ['squared', 'postfix', operator('^'), number('2')],
  ['cubed', 'postfix', operator('^'), number('3')],
  ['factorial', 'postfix', operator('!')],
  ['percent|per cent', 'postfix', operator('%')],
  ['degrees', 'postfix', operator('°')],
  ['the square root of|square root of', 'prefix', { kind: 'command', text: 'sqrt' }],
  ['the cube root of|cube root of', 'prefix', { kind: 'command', text: 'cbrt' }],
  ['half of', 'prefix', number('0.5'), operator('*')],
  ['twice', 'prefix', number('2'), operator('*')],
  ['is greater than|is larger than|is bigger than', 'comparison', { kind: 'relation', text: '>' }],
  ['is less than|is smaller than', 'comparison', { kind: 'relation', text: '<' }],
  ['simplifies to|reduces to', 'reduction', { kind: 'relation', text: '=' }],
  ['simplifies to|which simplifies to|which reduces to', 'relation', { kind: 'verb', text: SIMPLIFIES }],
  [
    'factors as|factors into|factors to|expands to|can be factored as|can be factored into',
    'relation',
    { kind: 'verb', text: REWRITES },
  ],
  ['leaves', 'difference', { kind: 'verb', text: '=' }],
  ['to get', 'outcome', { kind: 'verb', text: '=' }],
  [equalities, 'relation', { kind: 'verb', text: '=' }],
  [
    hedges.flatMap((hedge) => [`is ${hedge}`, `which is ${hedge}`]).join('|'),
    'relation',
    { kind: 'verb', text: '≈' },
  ],
];

/** By first word, longest first. */
const phrases = groupBy(
  phraseTable
    .flatMap(([spellings, position, ...meanings]) =>
      spellings
        .split('|')
        .map((spelling): Phrase => ({ words: spelling.trim().split(' '), position, meanings })),
    )
    .sort((a, b) => b.words.length - a.words.length),
  ({ words }) => words[0] ?? '',
);

/** Any other word stays as it is. */
const openingWords = new Set([
  'of',
  ...NUMBER_WORDS,
  ...phrases.keys(),
  ...verbs.keys(),
  ...[...verbs.values()].flatMap(({ joiners }) => joiners),
]);

function isNumberWord(token: Token | undefined): boolean {
  return token?.kind === 'word' && NUMBER_WORDS.has(token.text);
}

function phraseAt(
  tokens: readonly Token[],
  index: number,
  read: readonly Token[],
): { length: number; meanings: readonly Meaning[] } | null {
  const previous = read.at(-1);
  // "6 * 14, which is 84": the comma belongs to the verb.
  const comma = is(tokens[index], 'comma') && is(tokens[index + 1], 'word', 'which', 'we') ? 1 : 0;
  const first = tokens[index + comma];
  if (first?.kind !== 'word') return null;
  if (
    first.text === 'of' &&
    isShare(read) &&
    (is(tokens[index + 1], 'number') ||
      (is(tokens[index + 1], 'open', '(') && is(tokens[index + 2], 'number')))
  ) {
    return { length: 1, meanings: [operator('*')] };
  }
  if (isCountingWord(tokens, index, previous)) {
    return { length: 1, meanings: [number(String(cardinalValue(first.text)))] };
  }
  for (const { words, position, meanings } of phrases.get(first.text) ?? []) {
    if (!words.every((word, offset) => is(tokens[index + comma + offset], 'word', word))) continue;
    const length = comma + words.length;
    if (fits(position, read, tokens, index + length)) return { length, meanings };
  }
  return null;
}

/** Whether a phrase is maths between what has been `read` and the tokens from `end` on. */
function fits(position: Position, read: readonly Token[], tokens: readonly Token[], end: number): boolean {
  const previous = read.at(-1);
  const next = tokens[end];
  const opens = startsOperand(next) || is(next, 'operator', '-') || isNumberWord(next);
  const isBetweenNumbers = is(previous, 'number') && is(next, 'number');
  switch (position) {
    case 'prefix':
      return is(next, 'number');
    case 'infix':
      return opens;
    case 'postfix':
      return endsOperand(previous);
    case 'between':
      return isBetweenNumbers && !is(tokens[end + 1], 'word', 'days', 'weeks', 'months', 'years', 'hours');
    case 'relation':
      return opens && read.slice(-3).some(endsOperand);
    // "17 divided by 5 leaves 2" is a remainder.
    case 'difference':
      return isBetweenNumbers && is(read.at(-2), 'operator', '-', 'from');
    // "Divide 12 by 4 to get 1 share" gives the purpose.
    case 'outcome':
      return isBetweenNumbers && endsClause(tokens[end + 1]);
    // Whole numbers are compared with the other facts about them.
    case 'comparison':
      return (
        isBetweenNumbers &&
        [previous, next].some((token) => token?.text.includes('.')) &&
        opensClause(read.at(-2)) &&
        endsClause(tokens[end + 1])
      );
    case 'reduction':
      return isBetweenNumbers && is(read.at(-2), 'operator', '/') && opensClause(read.at(-4));
  }
}

/** Whether what follows this token is the subject of a new clause. */
function opensClause(token: Token | undefined): boolean {
  return !token || is(token, 'break') || (is(token, 'word') && leadIns.has(token.text));
}

function endsClause(token: Token | undefined): boolean {
  return !token || is(token, 'break') || is(token, 'comma');
}

/** Whether the tokens end in a percentage or a fraction, after which "of" multiplies. */
function isShare(read: readonly Token[]): boolean {
  return (
    is(read.at(-1), 'operator', '%') ||
    (is(read.at(-1), 'number') && is(read.at(-2), 'operator', '/')) ||
    (is(read.at(-1), 'close', '}') && is(read.at(-7), 'command', 'fraction'))
  );
}

/** A number in words is read only as part of spelled-out arithmetic: "three times four is twelve". */
function isCountingWord(tokens: readonly Token[], index: number, previous: Token | undefined): boolean {
  if (!isNumberWord(tokens[index])) return false;
  const next = tokens[index + 1];
  const operand = tokens[index + (is(next, 'word', 'divided') ? 3 : 2)];
  const isOperand = is(operand, 'number') || isNumberWord(operand);
  if (is(next, 'word', 'plus', 'minus', 'times', 'divided')) return isOperand;
  const isWhole =
    next === undefined || next.kind === 'break' || next.kind === 'comma' || phrases.has(next.text);
  return isWhole && (is(previous, 'operator') || is(previous, 'verb'));
}

function statesResult(tokens: readonly Token[], index: number): boolean {
  const word = tokens[is(tokens[index], 'comma') ? index + 1 : index];
  return is(word, 'word', 'is', 'gives', 'yields', 'equals', 'results', 'we', 'which', 'leaves', 'to');
}
