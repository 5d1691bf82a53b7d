import { counted } from '../../../protocol/figures';
import { CARDINAL, cardinalValue } from '../../maths/number-words';
import { matchesOf } from '../../text/matches';
import type { Subject } from '../subject/subject';
import { answerOf } from '../words/answer';
import { COUNTS_A_LIST, LIST_PHRASINGS } from '../words/lists';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { LETTER, MENTIONED_WORD, quoted } from '../words/quoted';
import { statementCheck, type PlacedStatement, type StatementReader } from '../words/statement';

const COUNT = String.raw`(?:(?:exactly|only|just|a total of)~)?(?<count>${CARDINAL})`;
const HAS = String.raw`~(?:has|contains|consists of|is made up of)~`;
const UNIT = String.raw`(?<unit>letter|character|vowel|consonant)s?\b`;
const LETTERS = String.raw`(?:(?:occurrences?|instances?) of~)?(?:(?:the )?letters?~)?${LETTER}(?:['’]?s)?(?![a-z-])`;
/** "has 2 letters that repeat" counts something else. */
const UNQUALIFIED = String.raw`(?=\**(?:[.;:!)]|,(?! (?:not|excluding|ignoring|if|which repeat))|$|\n| (?:in (?:total|all|it)\b|long\b|and\b|so\b|\()))`;
const SENTENCE = quoted('words', String.raw`[a-z][^"“”*\x60\n]{0,300}?`);

const cued = (cue: RegExp, patterns: readonly RegExp[]): Phrasing[] =>
  patterns.map((pattern) => ({ cue, pattern, judge }));

const PHRASINGS: readonly Phrasing[] = [
  ...cued(/letter|character|vowel|consonant/i, [
    phrase`${MENTIONED_WORD}${HAS}${COUNT}~${UNIT}${UNQUALIFIED}`,
    phrase`${MENTIONED_WORD}~is~(?:an?~)?${COUNT}[ -]${UNIT}(?: long| word)`,
    phrase`there (?:are|is)~${COUNT}~${UNIT}~in~${MENTIONED_WORD}${UNQUALIFIED}`,
    phrase`number of~${UNIT}~in~${MENTIONED_WORD}~(?:is|=)~${COUNT}${UNQUALIFIED}`,
  ]),
  ...cued(/has|contains|consists of|made up of/i, [
    phrase`${MENTIONED_WORD}${HAS}${COUNT}~${LETTERS}${UNQUALIFIED}`,
  ]),
  ...cued(/there (?:are|is)/i, [
    phrase`there (?:are|is)~${COUNT}~${LETTERS}~in~${MENTIONED_WORD}${UNQUALIFIED}`,
  ]),
  ...cued(/number of/i, [phrase`number of~${LETTERS}~in~${MENTIONED_WORD}~(?:is|=)~${COUNT}${UNQUALIFIED}`]),
  ...cued(/appears|occurs/i, [
    phrase`${LETTER}~(?:appears|occurs)~${COUNT}~times?~in~${MENTIONED_WORD}${UNQUALIFIED}`,
  ]),
  ...cued(/word/i, [
    phrase`${SENTENCE}(?:${HAS}|~is~)${COUNT}~words?${UNQUALIFIED}`,
    phrase`there are~${COUNT}~words~in~(?:the (?:sentence|phrase)~)?${SENTENCE}`,
  ]),
];

const ASKED_WORD = String.raw`(?:the (?:word|name|string) )?["“'‘]?(?<word>[a-z]{2,45})["”'’]?\?["”'’]?`;
const QUESTIONS = [
  phrase`^how many words (?:are (?:there )?)?in (?:the |this )?(?:sentence|phrase)?:? ?${SENTENCE}\??$`,
  phrase`^how many~${UNIT}~(?:are (?:there )?)?in~${ASKED_WORD}`,
  phrase`^how many~${LETTERS}~(?:are (?:there )?)?in~${ASKED_WORD}`,
  phrase`^how many times does~(?:the letter~)?${LETTER}~(?:appear|occur) in~${ASKED_WORD}`,
];
const SPEAKS_OF_COUNTS =
  /\bthe word |[a-z.,]["”'’`]\** (?:has|contains|consists|is)\b|\bin \**(?:the \w+ )?["“'‘`]/i;

const read: StatementReader = (text) => [
  ...(SPEAKS_OF_COUNTS.test(text) ? readPhrasings(text, PHRASINGS) : []),
  ...readPhrasings(text, LIST_PHRASINGS),
];

export const wrongCount = statementCheck({
  id: 'wrong-count',
  title: 'Miscounts letters, words or items',
  severity: 'error',
  summary:
    'A count of the letters in a word, the words in a quoted sentence or the items in a list is wrong.',
  example: {
    problem: 'Which has more letters, "cranberry" or "lingonberry"?',
    steps: ['"cranberry" has 8 letters.'],
  },
  advice: 'Have the model write out one letter, word or item to a line, with a running count.',
  cue: { test: (text) => SPEAKS_OF_COUNTS.test(text) || COUNTS_A_LIST.test(text) },
  readerFor: () => read,
  answerStatement: answerToCountingQuestion,
});

/** The answer to "How many r's are in strawberry?" is a statement about the word, even as a bare number. */
function answerToCountingQuestion(subject: Subject): PlacedStatement | null {
  const problem = subject.problem?.text.trim() ?? '';
  if (!/^how many/i.test(problem)) return null;
  const parts = QUESTIONS.flatMap((question) => matchesOf(question, problem))[0]?.groups;
  // Unquoted, "How many letters are in Greek?" is not about the word.
  if (!parts || (parts.unit && !/\bword\b|["“'‘]/.test(problem))) return null;
  const answer = answerOf(subject);
  if (!answer || !new RegExp(`^${CARDINAL}$`, 'i').test(answer.text)) return null;
  const judgement = judge({ ...parts, count: answer.text });
  if (judgement === null || judgement === 'holds') return null;
  const correction = { span: answer.span, newText: judgement.right?.[1] ?? '' };
  return { place: answer.place, span: answer.span, fault: { message: judgement.message, correction } };
}

function judge({ word = '', words, unit, letter, count = '' }: Parts): Judgement | null {
  const claimed = cardinalValue(count);
  const [what, counts] = words ? ['word', wordCounts(words)] : letterCounts(word.toLowerCase(), unit, letter);
  const [actual = 0] = counts;
  if (counts.includes(claimed)) return 'holds';
  // A quotation that "has 300 words" is the title of a text.
  if (words && (!words.includes(' ') || claimed > 2 * actual + 2)) return null;
  return {
    message: `"${words ?? word}" has ${counted(actual, what)}, not ${claimed}.`,
    right: ['count', String(actual)],
  };
}

/** What is counted, and each count that can be defended, the usual one first. */
function letterCounts(word: string, unit: string | undefined, letter = ''): [string, number[]] {
  const count = (pattern: RegExp): number => word.match(pattern)?.length ?? 0;
  const distinct = (pattern: RegExp): number => new Set(word.match(pattern)).size;
  switch (unit?.toLowerCase()) {
    case undefined:
      return [`"${letter}"`, [word.split(letter.toLowerCase()).length - 1]];
    case 'vowel':
      return ['vowel', [count(/[aeiou]/g), count(/[aeiouy]/g), distinct(/[aeiou]/g)]];
    case 'consonant':
      return ['consonant', [count(/[^aeiou]/g), count(/[^aeiouy]/g), distinct(/[^aeiou]/g)]];
    default:
      return ['letter', [word.length]];
  }
}

function wordCounts(sentence: string): number[] {
  const count = (separator: RegExp): number =>
    sentence.split(separator).filter((part) => /\w/.test(part)).length;
  return [count(/\s+/), count(/[\s–—-]+/)];
}
