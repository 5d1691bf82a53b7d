import { textAt, type Span } from '../../text/span';
import { amountOf, figuresAmong, isComputed, isSmallCount, restates, unitRatio, withUnit } from '../figures';
import type { Sentence } from '../sentences';
import type { Source, Sources } from '../sources';
import { isContent, type Word } from '../words';
import type { Conflict } from './conflict';

interface Rival {
  readonly source: Source;
  readonly word: Word;
  readonly likeness: number;
}

interface Setting {
  readonly before: readonly Word[];
  readonly after: readonly Word[];
  /** The stems of the content words within reach. */
  readonly near: ReadonlySet<string>;
}

/** How many words on either side make up a word's setting. */
const REACH = 4;
const MOST_SOURCES = 3;
/**
 * The least likeness of the two settings, and the least share of the sentence that the passage's must hold. A word that
 * stands elsewhere in the passages may have been taken from there, so it takes more.
 */
const NEEDED = {
  figure: [
    { likeness: 1.5, cover: 0.65 },
    { likeness: 4.5, cover: 0.4 },
  ],
  name: [
    { likeness: 1.5, cover: 1 },
    { likeness: 2, cover: 0.8 },
  ],
  seen: [
    { likeness: 3, cover: 1 },
    { likeness: 6, cover: 0.8 },
  ],
};
/** Capitals here are a matter of style: "**Annual Fee:** $95", or a table's row. */
const LABEL = /^\s*\|.*|^\W{0,4}(?:\d+\.)?[^:.!?]{1,50}(?::(?!\d)|\*\* ?[–—-])/s;
const VAGUE =
  /\b(?:about|around|over|under|nearly|almost|roughly|approximately|than|least|most|up to|some)\W{1,3}$/i;

/** A figure, date or name in the place where the matching passage sentence has another. */
export function swapsIn(sentence: Sentence, sources: Sources): Conflict[] {
  const labelEnd = LABEL.exec(sentence.text)?.[0].length ?? 0;
  const candidates = sentence.claimed.filter((word) =>
    word.kind === 'name' ? word.start >= labelEnd : word.kind !== 'word',
  );
  if (candidates.length === 0) return [];
  const near = sources.nearest(new Set(sentence.claimed.map(({ stem }) => stem)), MOST_SOURCES);
  return candidates
    .flatMap((word) => swapOf(word, { ...sentence, sources: near }, sources) ?? [])
    .filter(({ span }, index, all) => all[index - 1]?.span.start !== span.start);
}

function swapOf(word: Word, sentence: Sentence, sources: Sources): Conflict | null {
  const { text, words, claimed, unseen, computed } = sentence;
  const [isUnseen, holders] = [unseen.includes(word), sources.holding(word.stem)];
  // Given, but rounded, or in the question.
  if (!isUnseen && ((holders.length === 0 && !computed.includes(word)) || sources.isInBackground(word.stem)))
    return null;
  const setting = settingOf(word, words);
  const rival = rivalOf(word, setting, sentence);
  if (!rival || restates(word, text, [rival.word])) return null;
  // Among many figures, one follows from two others by mere chance. So only the passage sentence's own excuse it.
  if (
    !isSmallCount(word) &&
    computed.includes(word) &&
    isComputed(word, text, figuresAmong(rival.source.words))
  )
    return null;

  const [span, theirSpan] =
    unitRatio(word, rival.word) === 1
      ? [wholeName(word, words, text), wholeName(rival.word, rival.source.words, rival.source.text)]
      : [withUnit(word), withUnit(rival.word)];
  const [own, theirs] = [textAt(text, span), textAt(rival.source.text, theirSpan)];
  const others = claimed.filter(({ start }) => start < span.start || start >= span.end);
  const lacking = others.filter(({ stem }) => !holds(rival.source, stem) && !sources.isInBackground(stem));
  const cover = 1 - lacking.length / Math.max(1, others.length);
  const needed = NEEDED[isUnseen ? (word.kind === 'name' ? 'name' : 'figure') : 'seen'];
  if (!needed.some((least) => rival.likeness >= least.likeness && cover >= least.cover)) return null;

  const fits = (source: Source): boolean =>
    source.words.some(
      (other) =>
        other.stem === word.stem &&
        (source === rival.source ||
          likenessOf(setting, settingOf(other, source.words)) >= rival.likeness - 1),
    );
  // Where a part of one name stands apart in the other sentence, the two do not fill the same place.
  const [ownParts, theirParts] = [stemsWithin(words, span), stemsWithin(rival.source.words, theirSpan)];
  const isAskew =
    ownParts.some((stem) => holds(rival.source, stem) && !theirParts.includes(stem)) ||
    theirParts.some((stem) => others.some((other) => other.stem === stem));
  const isSame =
    word.kind === 'name' ? isAskew || isSameName(own, theirs) : isLooselyMeant(word, text, rival);
  if (isSame || holders.some(fits)) return null;
  // The 03 of a date cannot stand for a month's name, nor 17:0 for a time of day.
  const canReplace =
    word.kind !== 'time' &&
    word.kind === rival.word.kind &&
    (word.kind !== 'month' || /^\d/.test(own) === /^\d/.test(theirs));
  return {
    kind: word.kind === 'name' ? 'name' : 'figure',
    span,
    source: rival.source,
    message: `The passage says ${theirs}, not ${own}.`,
    replacement: canReplace ? theirs : null,
  };
}

/** The word of its kind that stands most like it, and that the sentence lacks. Null in a tie. */
function rivalOf({ kind }: Word, setting: Setting, { words, sources }: Sentence): Rival | null {
  const own = new Set(words.map(({ stem }) => stem));
  const [rival, next] = sources
    .flatMap((source) =>
      source.words
        .filter(
          (word) =>
            (word.kind === kind || (source.field && kind === 'money' && word.kind === 'number')) &&
            !own.has(word.stem),
        )
        .map((word) => ({ source, word, likeness: likenessOf(setting, settingOf(word, source.words)) })),
    )
    .sort((a, b) => b.likeness - a.likeness);
  if (!rival || next?.likeness !== rival.likeness || next.word.stem === rival.word.stem) return rival ?? null;
  const { source, word } = rival;
  const name = wholeName(word, source.words, source.text);
  return next.source === source && next.word.start >= name.start && next.word.end <= name.end ? rival : null;
}

/** The nearest words first. */
function settingOf(word: Word, words: readonly Word[]): Setting {
  const at = words.indexOf(word);
  const [before, after] = [
    words.slice(Math.max(0, at - 3 * REACH), at).reverse(),
    words.slice(at + 1, at + 1 + 3 * REACH),
  ];
  const near = new Set<string>();
  for (const side of [before, after])
    for (const { stem } of side.filter(isContent).slice(0, REACH)) near.add(stem);
  return { before, after, near };
}

/** A shared word counts once if it is near, and once more if it is the very next one. */
function likenessOf(a: Setting, b: Setting): number {
  const nextTo = ([own]: readonly Word[], [other]: readonly Word[]): number =>
    own && own.stem === other?.stem ? (isContent(own) ? 1 : 0.5) : 0;
  return (
    [...a.near].filter((stem) => b.near.has(stem)).length +
    nextTo(a.before, b.before) +
    nextTo(a.after, b.after)
  );
}

function stemsWithin(words: readonly Word[], span: Span): string[] {
  return words.filter(({ start }) => start >= span.start && start < span.end).map(({ stem }) => stem);
}

function holds({ words }: Source, stem: string): boolean {
  return words.some((word) => word.stem === stem);
}

/** "Over 300" for 312, or the other way round. */
function isLooselyMeant(word: Word, text: string, rival: Rival): boolean {
  const isVague = ({ start }: Word, within: string): boolean =>
    VAGUE.test(within.slice(Math.max(0, start - 16), start));
  const [value, given] = [amountOf(word), amountOf(rival.word) * unitRatio(rival.word, word)];
  return (
    (isVague(word, text) || isVague(rival.word, rival.source.text)) && Math.abs(value - given) <= given / 10
  );
}

/** One is short for the other, or spells it otherwise: all its letters are the other's, in their order. */
function isSameName(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b]
    .map((name) => name.toLowerCase())
    .sort((x, y) => x.length - y.length);
  let from = 0;
  return (
    short[0] === long[0] && Array.from(short).every((letter) => (from = long.indexOf(letter, from) + 1) > 0)
  );
}

/** A name of several words is replaced whole. */
function wholeName(word: Word, words: readonly Word[], text: string): Span {
  let [first, last] = [words.indexOf(word), words.indexOf(word)];
  const joins = (a?: Word, b?: Word): boolean =>
    b?.kind === 'name' &&
    (a?.kind === 'name' || (a?.kind === 'word' && /\p{Lu}/u.test(text.charAt(a.start)))) &&
    /^[ -]$/.test(text.slice(a.end, b.start));
  while (joins(words[first - 1], words[first])) first--;
  while (joins(words[last], words[last + 1])) last++;
  return { start: words[first]?.start ?? word.start, end: words[last]?.end ?? word.end };
}
