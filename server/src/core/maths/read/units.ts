import type { Cursor } from './cursor';
import { wordSet } from './notation';
import { is } from './token';

export const scales: ReadonlyMap<string, number> = new Map(
  Object.entries({
    dozen: 12,
    hundred: 100,
    thousand: 1e3,
    lakh: 1e5,
    lakhs: 1e5,
    million: 1e6,
    crore: 1e7,
    crores: 1e7,
    billion: 1e9,
    trillion: 1e12,
  }),
);

/** Words that begin another clause, or that do arithmetic of their own. */
const neverUnits =
  wordSet(`and or but so then thus hence therefore since because which that is are was were if when while
  where as we it he she they i you gives equals means remainder r rem with than plus minus divided multiplied
  twice half squared cubed root base out to by not no wait nth into would be will can could should has have had becomes leaves makes`);

const PREPOSITIONS = wordSet('for on at inside');
const SHAPES = wordSet('square sq cubic');
const LONGEST_UNIT = 6;

/**
 * Reads the words after an amount: `figs`, `km/h`, `cm^2`, `(red roses)`. Several words are taken only
 * where the calculation goes on after them; otherwise the rest is the sentence going on.
 */
export function readUnit(cursor: Cursor): string | null {
  if (!cursor.at('word') && !cursor.at('operator', '/') && !cursor.at('open', '(')) return null;
  const words: string[] = [];
  const start = cursor.index;
  let afterFirstWord = start;
  let first: string | null = null;
  while (words.length < LONGEST_UNIT) {
    const word = cursor.orBackTo(cursor.index, readUnitWord(cursor) ?? readRemark(cursor));
    if (word === null) break;
    // `rats/cage` and `square feet` count as one word.
    if (
      words.push(word) === 1 ||
      is(cursor.tokens[afterFirstWord], 'operator', '/') ||
      SHAPES.has(first ?? '')
    ) {
      afterFirstWord = cursor.index;
      first = words.join(' ');
    }
  }
  const goesOn = cursor.at('operator') || cursor.at('relation') || cursor.at('verb') || cursor.at('close');
  if (!goesOn && PREPOSITIONS.has(words[0] ?? '')) {
    cursor.index = start;
    return null;
  }
  if (goesOn || words.length < 2) return words.length > 0 ? words.join(' ') : null;
  cursor.index = afterFirstWord;
  return first;
}

function readUnitWord(cursor: Cursor): string | null {
  const slash = cursor.peek();
  const isRate =
    is(slash, 'operator', '/') && is(cursor.peek(1), 'word') && (!slash?.spaced || !!slash.region);
  const word = cursor.peek(isRate ? 1 : 0);
  if (word?.kind !== 'word' || neverUnits.has(word.text)) return null;
  cursor.index += isRate ? 2 : 1;
  const power = cursor.orBackTo(cursor.index, readSquareOrCube(cursor));
  return (isRate ? 'per ' : '') + word.text + (power ?? '');
}

function readSquareOrCube(cursor: Cursor): string | null {
  if (!cursor.take('operator', '^')) return null;
  const braced = cursor.take('open', '{');
  const digit = cursor.take('number', '2', '3');
  return digit && (!braced || cursor.take('close', '}')) ? `^${digit.text}` : null;
}

function readRemark(cursor: Cursor): string | null {
  if (!cursor.peek()?.spaced && !cursor.peek()?.region) return null;
  if (!cursor.take('open', '(') || !cursor.at('word') || cursor.at('word', 'remainder', 'rem', 'r'))
    return null;
  while (cursor.take('word') ?? cursor.take('number'));
  return cursor.take('close', ')') ? '()' : null;
}
