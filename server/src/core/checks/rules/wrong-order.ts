import { speaksOf, type Subject } from '../subject/subject';
import { answerOf } from '../words/answer';
import { phrase, readPhrasings, type Judgement, type Parts, type Phrasing } from '../words/phrasing';
import { quoted } from '../words/quoted';
import { statementCheck, type PlacedStatement } from '../words/statement';

const WORD = "[a-z][a-z&'.-]{0,45}";
const QUOTED_WORD = new RegExp(`"(${WORD})"`, 'gi');
const LIST = String.raw`(?<list>["*]{0,2}[a-z]{2,45}["*]{0,2}(?:, (?:and )?["*]{0,2}[a-z]{2,45}["*]{0,2}){2,200})(?=\.|$|\n)`;
const MAX_LIST_LENGTH = 4000;
const IS_ALPHABETICAL = /alphabeti[csz]|dictionary order|first letters? of (?:the|each) word/i;
const OTHER_ORDER =
  /\b(?:revers|descending|backwards?|z (?:to|-) a|last (?:letter|name)|surname|length|alien|custom|new alphabet)/i;

const NOT_IN_THE_INPUT = '(?! in the (?:original|given|input|list|sentence))';
const UNQUOTED_PAIR = phrase`\b(?<first>[a-z]{2,45})~(?:comes|goes)~(?<side>before|after)~(?<second>[a-z]{2,45})\b${NOT_IN_THE_INPUT}`;

const PHRASINGS: readonly Phrasing[] = [
  {
    pattern: phrase`${quoted('first', WORD)}~(?:comes|goes|is)~(?:alphabetically~)?(?<side>before|after)~${quoted('second', WORD)}${NOT_IN_THE_INPUT}`,
    judge: judgePair,
  },
  {
    pattern: phrase`(?:in alphabetical order|(?:sorted|ordered|arranged) alphabetically|alphabetical order|\bsorted (?:list|order|words))(?:,? (?:is|are|they are|we get|we have|gives):?|:)~${LIST}`,
    judge: judgeList,
  },
];

const speaksOfAlphabet = speaksOf(IS_ALPHABETICAL);

export const wrongOrder = statementCheck({
  id: 'wrong-order',
  title: 'Sorts words wrongly',
  severity: 'error',
  summary: 'Words are put in an order that is not alphabetical, or one is lost while sorting.',
  example: {
    problem: 'Sort alphabetically: pear, plum, peach',
    steps: ['In alphabetical order: pear, peach, plum.'],
  },
  advice: 'Have the model compare tied words letter by letter, and count the words before and after sorting.',
  isCumulative: true,
  cue: /before|after|alphabetical|sorted/i,
  readerFor(subject) {
    if (!speaksOfAlphabet(subject) && !IS_ALPHABETICAL.test(subject.answer?.text ?? '')) return null;
    const passages = [subject.problem, ...subject.steps, subject.answer];
    if (passages.some((passage) => OTHER_ORDER.test(passage?.text.replace(QUOTED_WORD, '') ?? '')))
      return null;
    const toSort = wordsToSort(subject.problem?.text ?? '');
    // Words of the list itself need no quotation marks.
    const isListed = (word = ''): boolean => toSort.some((listed) => compare(listed, word) === 0);
    const unquoted: Phrasing = {
      pattern: UNQUOTED_PAIR,
      judge: (parts) => (isListed(parts.first) && isListed(parts.second) ? judgePair(parts) : null),
    };
    return (text) => readPhrasings(text, [...PHRASINGS, unquoted]);
  },
  answerStatement: sortedAnswer,
});

/** The list that a problem ends with, or consists of. */
function wordsToSort(problem: string): string[] {
  const list = problem.slice(problem.lastIndexOf(':') + 1);
  return list.length > MAX_LIST_LENGTH || /[?\d]|\b(?:the|sort|of)\b/i.test(list) ? [] : wordsIn(list);
}

function sortedAnswer(subject: Subject): PlacedStatement | null {
  const toSort = wordsToSort(subject.problem?.text ?? '');
  const answer = toSort.length > 2 ? answerOf(subject) : null;
  const words = wordsIn(answer?.text ?? '');
  if (!answer || words.length < 2 || !words.every((word) => toSort.includes(word))) return null;
  const message = disorder(words) ?? loss(words, toSort);
  const newText = toSort.toSorted(compare).join(answer.text.includes(',') ? ', ' : ' ');
  const fault = message === null ? null : { message, correction: { span: answer.span, newText } };
  return { place: answer.place, span: answer.span, fault };
}

function judgePair({ first = '', side = '', second = '' }: Parts): Judgement | null {
  const order = compare(first, second);
  if (order === 0) return null;
  const actual = order < 0 ? 'before' : 'after';
  if (actual === side.toLowerCase()) return 'holds';
  return {
    message: `"${first}" comes ${actual} "${second}" in alphabetical order.`,
    right: ['side', actual],
  };
}

function judgeList({ list = '' }: Parts): Judgement {
  const words = wordsIn(list);
  const message = disorder(words);
  if (message === null) return 'holds';
  const sorted = words.toSorted(compare);
  return { message, right: ['list', list.replace(/(?!and\b)\b[a-z]+/gi, () => sorted.shift() ?? '')] };
}

function disorder(words: readonly string[]): string | null {
  for (const [index, after] of words.slice(1).entries()) {
    const before = words[index] ?? '';
    // Dictionaries disagree on whether an apostrophe or a hyphen counts.
    if (compare(before, after) > 0 && compare(lettersOf(before), lettersOf(after)) > 0)
      return `"${after}" comes before "${before}" in alphabetical order, not after it.`;
  }
  return null;
}

function loss(words: readonly string[], toSort: readonly string[]): string | null {
  const kept = new Set(words);
  const missing = toSort.find((word) => !kept.has(word));
  return missing === undefined ? null : `"${missing}" is in the problem's list but is missing here.`;
}

function wordsIn(list: string): string[] {
  return (list.match(/[a-z](?:[a-z&'.-]{0,44}[a-z])?/gi) ?? []).filter((word) => word !== 'and');
}

function lettersOf(word: string): string {
  return word.replace(/[^a-z]/gi, '');
}

function compare(a: string, b: string): number {
  const [left, right] = [a.toLowerCase(), b.toLowerCase()];
  return left < right ? -1 : Number(left > right);
}
