import type { WrittenMaths } from '../../maths/read/statements';
import { cardinalValue, NUMBER_WORD } from '../../maths/number-words';
import { keepingLast, memoised } from '../../text/reuse';
import type { Span } from '../../text/span';
import { shared } from '../subject';

/** A number where it is written, with the words around it. */
export interface Mention {
  readonly value: number;
  readonly span: Span;
  /** Stems of the words and marks beside it, nearest first, as far as its sentence or the next number. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly role: 'result' | 'operand' | 'prose';
}

export interface Mentions {
  readonly problem: readonly Mention[];
  readonly steps: readonly (readonly Mention[])[];
}

const SPELLED = new RegExp(NUMBER_WORD, 'gi');
const GRAMMAR = new Set(
  'the an of to in and or is are was were for on at that it be has have had we so by with as then per each more than times from because which if but'
    .split(' ')
    .map(stemOf),
);
const REACH = 60;
const MOST_WORDS = 6;
const ENDS_SENTENCE = /[.?!](?:\s|$)|\n/;
const LIST_MARKER = /(?:^|\n)\W{0,8}(?:step )?$/i;

const readerOf = memoised((maths: WrittenMaths) => keepingLast((text) => mentionsIn(text, maths)));

export const mentionsOf = shared(({ problem, problemMaths, steps, maths }): Mentions => ({
  problem: mentionsIn(problem?.text ?? '', problemMaths),
  steps: steps.map(({ text }, step) => (maths[step] ? readerOf(maths[step])(text) : [])),
}));

/** The numbers of the problem that no step writes, as they are or as a percentage. 1 and 2 hide in words, so they never count. */
export const unusedGivens = shared((subject): readonly Mention[] => {
  const { problem, steps } = mentionsOf(subject);
  const written = new Set(steps.flatMap((mentions) => mentions.map(({ value }) => value.toFixed(4))));
  const formsOf = ({ value, after }: Mention): number[] =>
    namesPercent(after[0]) ? [value, value / 100, 1 + value / 100, 1 - value / 100] : [value];
  return problem.filter(
    (given) => given.value > 2 && !formsOf(given).some((form) => written.has(form.toFixed(4))),
  );
});

/** Whether a stem after a number may name what it counts. */
export function isNoun(stem: string | undefined): stem is string {
  return stem !== undefined && stem.length > 1 && !GRAMMAR.has(stem);
}

/** Whether a stem after a number makes it a percentage. */
export function namesPercent(stem: string | undefined): boolean {
  return /^(?:%|percent|cent)$/.test(stem ?? '');
}

function stemOf(word: string): string {
  return word.length > 3 ? word.replace(/(?:ies|es|s|ed|ing|e|y)$/, '') : word;
}

function mentionsIn(text: string, maths: WrittenMaths): Mention[] {
  const spelled = [...text.matchAll(SPELLED)].map(({ 0: word, index }) => ({
    value: cardinalValue(word),
    span: { start: index, end: index + word.length },
  }));
  const numbers = [
    ...maths.numbers.map(({ value, span }) => ({ value: value.valueOf(), span })),
    ...spelled,
  ].sort((a, b) => a.span.start - b.span.start);
  return numbers.flatMap(({ value, span }, index): Mention[] => {
    const left = text.slice(Math.max(numbers[index - 1]?.span.end ?? 0, span.start - REACH), span.start);
    const right = text.slice(
      span.end,
      Math.min(numbers[index + 1]?.span.start ?? Infinity, span.end + REACH),
    );
    if (/^[.:)](?!\d)/.test(right) && LIST_MARKER.test(text.slice(Math.max(0, span.start - 20), span.start)))
      return [];
    const isOperand =
      /^(?:[a-z /%]{0,20} )?[-+*×÷/^]|^\W{0,3}\\(?:times|cdot|div)|^ x /.test(right) ||
      /(?:[-+*×÷/^{(]|\\times|\\cdot|\\div| x) ?\\?\$?$/.test(left);
    const role = isOperand ? 'operand' : /(?:=|≈|\\approx|>>) ?\\?\$?$/.test(left) ? 'result' : 'prose';
    const before = stemsIn(left.split(ENDS_SENTENCE).at(-1) ?? '')
      .reverse()
      .slice(0, MOST_WORDS);
    return [
      {
        value,
        span,
        before,
        after: stemsIn(right.split(ENDS_SENTENCE, 1)[0] ?? '').slice(0, MOST_WORDS),
        role,
      },
    ];
  });
}

export function stemsIn(text: string): string[] {
  return (text.toLowerCase().match(/(?<![\\a-z])[a-z]+|%/g) ?? []).map(stemOf);
}
