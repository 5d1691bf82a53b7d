import { unitNamed, type Unit } from '../maths/units';
import { matchesOf } from '../text/matches';
import type { Span } from '../text/span';

export type WordKind = 'filler' | 'negation' | 'word' | 'name' | 'month' | 'weekday' | 'quarter' | FigureKind;
type FigureKind = 'number' | 'year' | 'percent' | 'money' | 'time';

export interface Word extends Span {
  readonly kind: WordKind;
  /** The same for the forms of one word, and for the ways to write one figure. */
  readonly stem: string;
  /** Of a figure other than a time, as it is written and without a scale word. */
  readonly value?: number;
  /** Of the scale word that the span takes in, as in "$4.2B" and "4.2 billion". */
  readonly scale?: number;
  /** With the end of its name, which is a word of its own. */
  readonly unit?: Unit & Pick<Span, 'end'>;
}

const setOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const FILLERS =
  setOf(`a an the and or but if so as of at by for from in into on onto to up with about over than then
  that this these those there here it its he she they them him his her their we us our you your i me my who whom whose
  which what when where while why how is are was were be been being am do does did has have had having will would can
  could may might should shall also too very such some any each both other s d ll re ve m one`);
const NEGATIONS = setOf(
  'no not never none neither nor non without cannot t unavailable lack lacks nothing nobody',
);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAY = /^(mon|tues|wednes|thurs|fri|satur|sun)days?$/;
const NUMBER_WORDS = new Map<string, number>([
  ...'two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'
    .split(' ')
    .map((word, index) => [word, index + 2] as const),
  ...'twenty thirty forty fifty sixty seventy eighty ninety'
    .split(' ')
    .map((word, index) => [word, 10 * index + 20] as const),
  ['twice', 2],
  ['dozen', 12],
]);
const QUARTERS = ['first', 'second', 'third', 'fourth'];
const SCALES = new Map(
  Object.entries({
    'basis points|bps': 0.01,
    hundred: 100,
    'thousand|k': 1e3,
    'million|mn|m': 1e6,
    'billion|bn|b': 1e9,
    'trillion|tn|t': 1e12,
  }).flatMap(([names, scale]) => names.split('|').map((name) => [name, scale] as const)),
);
const SCALE = /^(?:[ -]?(basis points|bps|hundred|thousand|[mb]illion|trillion|[mbt]n)|([kmbt]))\b/i;
const UNIT = /^[ -]?(\p{L}+)(?![\p{L}\d'’])/u;
const DEGREES = /^ ?(?:°|degrees) ?([CF])/;
const LONGEST_SUFFIX = 16;

const TOKEN =
  /(\b\d{4}-(?:0\d|1[0-2])-[0-3]\d)|(\b\d\d?)(?::(\d\d?)(?::\d\d)?(?!\d)|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b)?|(?<![\d/])([1-7])\/([2-8])(?![\d/])|([$€£¥])?(\d+(?:,\d{3})*(?:\.\d+)?)(?:( ?%| per ?cent\b)|(?:st|nd|rd|th)\b)?|\bQ([1-4])\b|\b(first|second|third|fourth)[ -]quarter\b|\b\w{3,5}ty-(?:one|two|three|four|five|six|seven|eight|nine)\b|\p{L}[\p{L}\p{M}]*/giu;
const OPENS_SENTENCE = /(?:^|[.!?:\n])[^\p{L}\d]*$/u;
const LONGEST_STEM = 6;
const ENDINGS = ['ies', 'ied', 'ing', 'ed', 'es', 'ly', 'e', 'y', 's'];

export function wordsIn(text: string, offset = 0): Word[] {
  const words: Word[] = [];
  for (const match of matchesOf(TOKEN, text)) {
    const [start, end] = [offset + match.index, offset + match.index + match[0].length];
    // A scale word is a part of the figure before it.
    if (start < (words.at(-1)?.end ?? 0)) continue;
    // Named groups would cost an object for each word.
    const { 1: iso, 2: hour, 3: minute = '0', 4: half, 10: quarter, 11: nth = '' } = match;
    if (iso) words.push(...dateWords(iso, start));
    else if (quarter ?? nth)
      words.push({
        start,
        end,
        kind: 'quarter',
        stem: `q${quarter ?? QUARTERS.indexOf(nth.toLowerCase()) + 1}`,
      });
    else if (hour)
      words.push({ start, end, kind: 'time', stem: `${hourOf(Number(hour), half)}:${Number(minute)}` });
    else {
      const word = figureOf(match, { start, end }) ?? wordAt(text, match.index, match[0], start);
      const isAmount = word.kind === 'number' || word.kind === 'money';
      words.push(isAmount ? withSuffixes(word, text, offset) : word);
    }
  }
  return words;
}

export function stemOf(word: string): string {
  const bare = word.slice(0, word.length - endingOf(word).length);
  const last = bare.at(-1) ?? 'a';
  return bare.slice(
    0,
    Math.min(LONGEST_STEM, bare.length - Number(last === bare.at(-2) && !'aeiou'.includes(last))),
  );
}

function endingOf(word: string): string {
  if (word.length < 4 || !'sdgye'.includes(word.charAt(word.length - 1))) return '';
  if (word.length === 4) return word.endsWith('s') || word.endsWith('e') ? word.charAt(3) : '';
  return ENDINGS.find((ending) => word.endsWith(ending) && !word.endsWith('ss')) ?? '';
}

/** It says something, as "the" and "not" by themselves do not. */
export function isContent({ kind }: Word): boolean {
  return kind !== 'filler' && kind !== 'negation';
}

export function isFigure({ kind, value }: Word): boolean {
  return value !== undefined || kind === 'time';
}

function figureOf(match: RegExpMatchArray, span: Span): Word | null {
  const { 5: over, 6: under, 7: sign, 8: digits = '', 9: percent } = match;
  if (!over && !digits) return null;
  const value = over ? Number(over) / Number(under) : Number(digits.replaceAll(',', ''));
  const plain = /^(?:1[5-9]|20)\d\d$/.test(digits) ? 'year' : 'number';
  return { ...span, kind: percent ? 'percent' : sign ? 'money' : plain, stem: String(value), value };
}

function withSuffixes(figure: Word, text: string, offset: number): Word {
  const after = (end: number): string => text.slice(end - offset, end - offset + LONGEST_SUFFIX);
  const [suffix = '', name, letter] = SCALE.exec(after(figure.end)) ?? [];
  // "5m" is a length, unless it is money.
  const isScale = name !== undefined || figure.kind === 'money' || /^[kKMB]$/.test(suffix);
  const scale = isScale ? SCALES.get((name ?? letter ?? '').toLowerCase()) : undefined;
  const end = figure.end + (scale ? suffix.length : 0);
  const [written = '', unitName = ''] =
    figure.kind === 'money' ? ['', 'dollar'] : (UNIT.exec(after(end)) ?? []);
  const degrees = DEGREES.exec(after(end))?.[1];
  const unit = degrees ? { dimension: `°${degrees}`, sizes: [1] } : unitNamed(unitName);
  return {
    ...figure,
    end,
    ...(scale && { scale }),
    ...(unit && { unit: { ...unit, end: end + written.length } }),
  };
}

function wordAt(text: string, index: number, written: string, start: number): Word {
  const lower = written.toLowerCase();
  const as = (kind: WordKind, stem = lower): Word => ({ start, end: start + written.length, kind, stem });
  const isCapital = written[0] !== lower[0];
  const month =
    isCapital &&
    MONTHS.find(
      (name) => name === lower || (lower.length <= 4 && lower.length > 2 && name.startsWith(lower)),
    );
  if (
    month &&
    (lower.length > 4 || /\d/.test(text.slice(Math.max(0, index - 5), index + written.length + 3)))
  )
    return as('month', month);
  if (NEGATIONS.has(lower))
    return as(lower !== 't' || /['’]/.test(text.charAt(index - 1)) ? 'negation' : 'filler');
  // The "doesn" of "doesn't".
  if (
    FILLERS.has(lower) ||
    (isApostrophe(text[index + written.length]) &&
      /^['’]t\b/.test(text.slice(index + written.length, index + written.length + 3)))
  )
    return as('filler');
  const [tens = '', units] = lower.includes('-') ? lower.split('-') : [lower];
  const whole = NUMBER_WORDS.get(tens);
  const value = whole && units ? whole + (NUMBER_WORDS.get(units) ?? 1) : whole;
  if (value !== undefined) return { ...as('number', String(value)), value };
  if (lower.includes('day') && WEEKDAY.test(lower)) return as('weekday', lower.replace(/s$/, ''));
  const isName = isCapital && !OPENS_SENTENCE.test(text.slice(Math.max(0, index - 12), index));
  return as(isName ? 'name' : 'word', stemOf(withoutAccents(lower)));
}

export function withoutAccents(text: string): string {
  return /^[ -~\n]*$/.test(text) ? text : text.normalize('NFD').replace(/\p{M}/gu, '');
}

function isApostrophe(character: string | undefined): boolean {
  return character === "'" || character === '’';
}

function dateWords(iso: string, start: number): Word[] {
  const [year = 0, month = 1, day = 0] = iso.split('-').map(Number);
  return [
    { start, end: start + 4, kind: 'year', stem: String(year), value: year },
    { start: start + 5, end: start + 7, kind: 'month', stem: MONTHS[month - 1] ?? '' },
    { start: start + 8, end: start + 10, kind: 'number', stem: String(day), value: day },
  ];
}

function hourOf(hour: number, half: string | undefined): number {
  return half === undefined ? hour % 24 : (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
}
