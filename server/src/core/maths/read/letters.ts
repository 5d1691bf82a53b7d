import { unitNamed } from '../units';
import { functionNames, twoLetterWords, wordlikeFunctions } from './notation';
import { is, type Meaning, type Token } from './token';

export interface Surroundings {
  /** `text` is the inside of `\text{}`. */
  readonly setting: 'prose' | 'maths' | 'text';
  readonly previous: Token | undefined;
  readonly spaced: boolean;
  readonly following: string;
}

const LONGEST_PRODUCT = 4;
const opensBracket = /^\}?\s*(?:\\left)?\(/;
const operandAfterSpace = /^ +[$€£]?[\d(.]/;
const shortUnit = /^[mghsLlRrN]$/;
/** Runs such as `abc` and `xyz`, which are products although they are as long as words. */
const variableRun = /^(?!add|bad|dad)(?:[a-d]{3,4}|[a-dk-np-z]?[x-z]{2,3}|pqr|rst|uvw|[^aeiouyAEIOU]{3})$/;

const attachedUnit =
  /^(?:[ckm][mgl]|[kmg]b|ft|lbs?|oz|hrs?|mins?|secs?|mph|kph|am|pm|days?|yrs?|of|and|is)$/i;
const threeLetterWord =
  /^(?:and|for|the|per|sum|age|day|new|old|net|tax|min|max|sec|mph|lbs|hrs|men|let|not|all|one|two|are|box|bag|car|cup|pay|avg|odd|top|red)$/;

/** Tells words, functions and products of variables apart. Null where each letter is a variable. */
export function meaningOfLetters(letters: string, around: Surroundings): Meaning | null {
  const lower = letters.toLowerCase();
  const functionName = functionNames.get(lower);
  if (functionName && isFunction(lower, around)) return { kind: 'function', text: functionName };
  if (lower === 'mod' || lower === 'modulo') return { kind: 'operator', text: 'mod' };
  if (lower === 'pi') return { kind: 'command', text: 'pi' };
  if (lower === 'x' && isTimesSign(around)) return { kind: 'operator', text: '*' };
  if (isWord(letters, around)) return { kind: 'word', text: lower };
  // Capitals name one thing together: a segment, an angle or a polygon.
  return /^[A-Z]+$/.test(letters) ? { kind: 'symbol', text: letters } : null;
}

function isFunction(name: string, { following, setting }: Surroundings): boolean {
  if (!wordlikeFunctions.has(name)) return true;
  if (name === 'log' && /^[_₀-₉]/.test(following)) return true;
  return opensBracket.test(following) && (setting !== 'prose' || !following.startsWith(' '));
}

/** `3x4` multiplies, but `9x2 + 1` is a square that lost its superscript. */
function isTimesSign({ previous, spaced, following, setting }: Surroundings): boolean {
  if (setting === 'maths' && /^ \(\d* ?[-+]? ?x/.test(following)) return false;
  if (!spaced) return is(previous, 'number') && /^\d/.test(following) && !/^[23] ?[-+)]/.test(following);
  const followsOperand =
    is(previous, 'number') || is(previous, 'close') || is(previous, 'word') || is(previous, 'operator', '%');
  return followsOperand && operandAfterSpace.test(following);
}

function isWord(letters: string, { setting, previous, spaced, following }: Surroundings): boolean {
  if (setting === 'text' || letters.length > LONGEST_PRODUCT || /[^A-Za-z]/.test(letters)) return true;
  if (/^[A-Z]{2,4}$/.test(letters)) return setting === 'prose' && spaced && is(previous, 'number');
  // `2abx` is a product, but `2hrs` is an amount.
  const isAttached = !spaced && (is(previous, 'number') || is(previous, 'close'));
  if (isAttached) {
    const isProduct = /^[ap]m$/.test(letters) && (setting === 'maths' || /^[\^²]/.test(following));
    return attachedUnit.test(letters) && !isProduct;
  }
  if (letters.length === 3 && setting === 'maths' && /^[a-z]+$/.test(letters))
    return threeLetterWord.test(letters);
  if (letters.length > 2)
    return !variableRun.test(letters) || (setting === 'prose' && spaced && is(previous, 'number'));
  if (setting === 'prose' && letters.length === 2 && is(previous, 'number') && unitNamed(letters))
    return true;
  if (setting === 'maths') return spaced && ['of', 'is', 'or', 'cm', 'kg', 'km'].includes(letters);
  if (letters.length === 2) return twoLetterWords.has(letters.toLowerCase());
  if (/^[aAI]$/.test(letters) && /^ +(?:[a-zA-Z]{2}|[$\d])/.test(following))
    return spaced && !is(previous, 'operator');
  const followsAmount =
    (spaced && is(previous, 'number')) ||
    (!spaced && is(previous, 'operator', '/') && /^[hs]$/.test(letters));
  return followsAmount && shortUnit.test(letters);
}
