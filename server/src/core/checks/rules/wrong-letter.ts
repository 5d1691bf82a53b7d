import { ORDINAL, ordinalName, ordinalValue } from '../../maths/number-words';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { LETTER, MENTIONED_WORD } from '../words/quoted';
import { statementCheck, type StatementReader } from '../words/statement';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';
const POSITION = String.raw`(?<position>${ORDINAL}|last)`;
/** Keeps "is a vowel" from being read as the letter "a". */
const ENDS_CLAUSE = String.raw`(?=[.,;:)]|$|\n| \(| and\b|(?<=["”'’.*]))`;

const PHRASINGS: readonly Phrasing[] = [
  {
    pattern: phrase`${POSITION} letter (?:of|in)~${MENTIONED_WORD}~is~${LETTER}${ENDS_CLAUSE}`,
    judge: judgeLetter,
  },
  {
    pattern: phrase`${MENTIONED_WORD}~(?<position>starts|begins|ends) (?:with|in)~(?:the letter~|an?~(?=["“'‘]))?${LETTER}(?=[.;)]|$|\n|(?<=\.["”'’]))`,
    judge: judgeLetter,
  },
  {
    pattern: phrase`${LETTER}~is the~(?<rank>${ORDINAL})~letter (?:of|in) the (?:English )?alphabet\b`,
    judge: judgeRank,
  },
  {
    pattern: phrase`(?<rank>${ORDINAL})~letter (?:of|in) the (?:English )?alphabet is~${LETTER}${ENDS_CLAUSE}`,
    judge: judgeRank,
  },
  {
    pattern: phrase`${MENTIONED_WORD}(?::|~is spelle?[dt](?: out)?(?: as)?:?)~(?<spelling>[a-z](?:-[a-z]){2,45})(?![\w-])`,
    judge: judgeSpelling,
  },
];

const SPEAKS_OF_LETTERS = /letter|spel|(?:starts|begins|ends) (?:with|in)|[a-z]-[a-z]-[a-z]/i;

const read: StatementReader = (text) => readPhrasings(text, PHRASINGS);

export const wrongLetter = statementCheck({
  id: 'wrong-letter',
  title: 'Misplaces a letter',
  severity: 'error',
  summary:
    'A word is given a letter that it does not have at that place, or a letter the wrong place in the alphabet.',
  example: {
    problem: 'Join the last letters of "maple" and "birch".',
    steps: ['The last letter of "maple" is "l".'],
  },
  advice: 'Have the model spell the word out, with numbered letters, before it picks one.',
  cue: SPEAKS_OF_LETTERS,
  readerFor: () => read,
});

function judgeLetter({ word = '', position = '', letter = '' }: Parts): Judgement | null {
  const isLast = /^(?:last|ends)$/i.test(position);
  const place = /^(?:starts|begins)$/i.test(position) ? 1 : ordinalValue(position);
  const actual = word.at(isLast ? -1 : place - 1);
  if (actual === undefined || /[^a-z]/i.test(word)) return null;
  if (actual.toLowerCase() === letter.toLowerCase()) return 'holds';
  const message = `The ${isLast ? 'last' : ordinalName(place)} letter of "${word}" is "${actual}", not "${letter}".`;
  return { message, right: ['letter', actual] };
}

function judgeRank({ letter = '', rank = '' }: Parts): Judgement {
  const actual = ALPHABET.indexOf(letter.toLowerCase()) + 1;
  if (ordinalValue(rank) === actual) return 'holds';
  const message = `"${letter}" is letter ${actual} of the alphabet, not letter ${ordinalValue(rank)}.`;
  return { message, right: ['rank', /^\d+$/.test(rank) ? String(actual) : ordinalName(actual)] };
}

function judgeSpelling({ word = '', spelling = '' }: Parts): Judgement | null {
  const [written, spelled] = [word.toLowerCase(), spelling.toLowerCase().replaceAll('-', '')];
  if (written === spelled) return 'holds';
  // Reversals, anagrams and ciphers are written the same way, so only a near miss is a misspelling.
  const isRearranged = written.split('').sort().join() === spelled.split('').sort().join();
  if (
    isRearranged ||
    !spelled.startsWith(written.slice(0, 2)) ||
    Math.abs(written.length - spelled.length) > 1
  )
    return null;
  const right = (spelling === spelling.toUpperCase() ? word.toUpperCase() : word).split('').join('-');
  return { message: `"${word}" is spelled ${right}.`, right: ['spelling', right] };
}
