import type { WrittenMaths } from '../../maths/read/statements';
import { cardinalValue, NUMBER_WORD } from '../../maths/number-words';
import { matchesOf } from '../../text/matches';
import type { Span } from '../../text/span';
import { shared } from '../subject/subject';

/** A number where it is written. The words around it are read on demand, since most checks need only its value. */
export class Mention {
  #before?: readonly string[];
  #after?: readonly string[];
  #role?: Role;

  constructor(
    readonly value: number,
    readonly span: Span,
    /** The text on each side, as far as the next number. */
    readonly left: string,
    readonly right: string,
  ) {}

  /** Stems of the words and marks beside it, nearest first, as far as its sentence or the next number. */
  get before(): readonly string[] {
    return (this.#before ??= stemsIn(this.left.split(ENDS_SENTENCE).at(-1) ?? '')
      .reverse()
      .slice(0, MOST_WORDS));
  }

  get after(): readonly string[] {
    return (this.#after ??= stemsIn(this.right.split(ENDS_SENTENCE, 1)[0] ?? '').slice(0, MOST_WORDS));
  }

  get role(): Role {
    return (this.#role ??= roleBetween(this.left, this.right));
  }
}

type Role = 'result' | 'operand' | 'prose';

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

export const mentionsOf = shared(({ problem, problemMaths, steps, maths, memo }): Mentions => ({
  problem: memo.derive(mentionsIn, problemMaths, problem?.text ?? ''),
  steps: maths.map((written, step) => memo.derive(mentionsIn, written, steps[step]?.text ?? '')),
}));

/** The numbers of the problem that no step writes, as they are or as a percentage. 1 and 2 hide in words, so they never count. */
export const unusedGivens = shared((subject): readonly Mention[] => {
  const { problem, steps } = mentionsOf(subject);
  const written = new Set<number>();
  for (const mentions of steps) for (const { value } of mentions) written.add(rounded(value, 4));
  const formsOf = ({ value, after }: Mention): number[] =>
    namesPercent(after[0]) ? [value, value / 100, 1 + value / 100, 1 - value / 100] : [value];
  return problem.filter(
    (given) => given.value > 2 && !formsOf(given).some((form) => written.has(rounded(form, 4))),
  );
});

/** For telling whether two values are the same, up to the errors of floating point. */
export function rounded(value: number, decimals: number): number {
  return Number.isInteger(value) ? value : Number(value.toFixed(decimals));
}

/** Whether a stem after a number may name what it counts. */
export function isNoun(stem: string | undefined): stem is string {
  return stem !== undefined && stem.length > 1 && !GRAMMAR.has(stem);
}

/** Whether a stem after a number makes it a percentage. */
export function namesPercent(stem: string | undefined): boolean {
  return stem === '%' || stem === 'percent' || stem === 'cent';
}

function stemOf(word: string): string {
  return word.length > 3 ? word.replace(/(?:ies|es|s|ed|ing|e|y)$/, '') : word;
}

function mentionsIn(maths: WrittenMaths, text: string): Mention[] {
  const spelled = matchesOf(SPELLED, text).map(({ 0: word, index }) => ({
    value: cardinalValue(word),
    span: { start: index, end: index + word.length },
  }));
  const numbers = [
    ...maths.numbers.map(({ value, span }) => ({ value: value.valueOf(), span })),
    ...spelled,
  ].sort((a, b) => a.span.start - b.span.start);
  const mentions: Mention[] = [];
  numbers.forEach(({ value, span }, index) => {
    const from = index > 0 ? (numbers[index - 1]?.span.end ?? 0) : 0;
    const left = text.slice(Math.max(from, span.start - REACH), span.start);
    const right = text.slice(
      span.end,
      Math.min(numbers[index + 1]?.span.start ?? Infinity, span.end + REACH),
    );
    const isListMarker =
      /^[.:)](?!\d)/.test(right) && LIST_MARKER.test(text.slice(Math.max(0, span.start - 20), span.start));
    if (!isListMarker) mentions.push(new Mention(value, span, left, right));
  });
  return mentions;
}

function roleBetween(left: string, right: string): Role {
  const isOperand =
    /^(?:[a-z /%]{0,20} )?[-+*×÷/^]|^\W{0,3}\\(?:times|cdot|div)|^ x /.test(right) ||
    /(?:[-+*×÷/^{(]|\\times|\\cdot|\\div| x) ?\\?\$?$/.test(left);
  return isOperand ? 'operand' : /(?:=|≈|\\approx|>>) ?\\?\$?$/.test(left) ? 'result' : 'prose';
}

export function stemsIn(text: string): string[] {
  return (text.toLowerCase().match(/(?<![\\a-z])[a-z]+|%/g) ?? []).map(stemOf);
}
