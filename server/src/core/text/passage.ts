import type { Span, TextEdit } from './span';
import { countWhile } from './sorted';

/** Decoded text that remembers where in the source it came from. */
export interface Passage {
  readonly text: string;
  /**
   * Ascending, the first at offset 0. From each anchor on, text and source advance together. Where two share an
   * offset the source has a gap: the first ends the text before it, and the second starts the text after it.
   */
  readonly anchors: readonly Anchor[];
  readonly escaping: Escaping;
  /** Why the source cannot be edited here, as a sentence. */
  readonly readOnly?: string;
  /** In the source, the whole of a value that is written without quotes. */
  readonly bareValue?: Span;
  /** For text that the source does not spell out, the place to which all of it maps. */
  readonly standsFor?: Span;
}

export interface Anchor {
  readonly offset: number;
  readonly sourceOffset: number;
}

/** The bare kinds are a JSON number and an unquoted CSV cell, which hold only some characters. */
export type Escaping = 'none' | 'json' | 'csv' | 'bare-json' | 'bare-csv';

export function plainPassage(text: string, sourceOffset = 0): Passage {
  return { text, anchors: [{ offset: 0, sourceOffset }], escaping: 'none' };
}

export function sourceSpan(passage: Passage, span: Span = { start: 0, end: passage.text.length }): Span {
  if (passage.standsFor) return passage.standsFor;
  const start = sourceStart(passage, span.start);
  return { start, end: span.end > span.start ? Math.max(start, sourceEnd(passage, span.end)) : start };
}

/** The same edit as it must be made in the source, or null where the source cannot be edited. */
export function sourceEdit(passage: Passage, edit: TextEdit): TextEdit | null {
  const newText = passage.readOnly === undefined ? escaped(passage, edit) : null;
  return newText === null ? null : { span: sourceSpan(passage, edit.span), newText };
}

export function slicePassage(passage: Passage, span: Span): Passage {
  const { anchors } = passage;
  const source = sourceSpan(passage, span);
  const first = countWhile(anchors, ({ offset }) => offset <= span.start);
  const last = countWhile(anchors, ({ offset }) => offset < span.end);
  const inside = anchors
    .slice(first, last)
    .map(({ offset, sourceOffset }) => ({ offset: offset - span.start, sourceOffset }));
  const end = span.end > span.start ? [{ offset: span.end - span.start, sourceOffset: source.end }] : [];
  // A list that grew by `push` would keep its spare room for as long as the passage lives.
  const sliced = [{ offset: 0, sourceOffset: source.start }].concat(inside, end);
  return { ...passage, text: passage.text.slice(span.start, span.end), anchors: sliced };
}

export function trimPassage(passage: Passage): Passage {
  const end = passage.text.trimEnd().length;
  const start = Math.min(end, passage.text.length - passage.text.trimStart().length);
  return end - start === passage.text.length ? passage : slicePassage(passage, { start, end });
}

/** Replaces each match of a global pattern with the character that it stands for, or with nothing. */
export function decodePassage(passage: Passage, escape: RegExp, decode: (match: string) => string): Passage {
  if (passage.text.search(escape) < 0) return passage;
  const anchors: Anchor[] = [];
  let next = 0;
  let removed = 0;
  const copyAnchorsThrough = (limit: number): void => {
    for (let anchor; (anchor = passage.anchors[next]) && anchor.offset <= limit; next++) {
      anchors.push({ offset: anchor.offset - removed, sourceOffset: anchor.sourceOffset });
    }
  };
  const text = passage.text.replace(escape, (match: string, start: number) => {
    const character = decode(match);
    const end = start + match.length;
    copyAnchorsThrough(start);
    while ((passage.anchors[next]?.offset ?? end) < end) next++;
    removed += match.length - character.length;
    if (passage.anchors[next]?.offset !== end) {
      anchors.push({ offset: end - removed, sourceOffset: sourceEnd(passage, end) });
    }
    return character;
  });
  copyAnchorsThrough(Infinity);
  return { ...passage, text, anchors };
}

/** Text that was decoded from `source`, and is mapped back to it only on demand. Most output of tools never is. */
export function deferredPassage(source: Passage, text: string, decode: () => Passage): Passage {
  let anchors: readonly Anchor[] | undefined;
  return {
    ...source,
    text,
    get anchors() {
      return (anchors ??= decode().anchors);
    },
  };
}

export function withLineFeeds(passage: Passage): Passage {
  return decodePassage(passage, CARRIAGE_RETURN, () => '\n');
}

/** One passage from several, such as the tokens of a stream. No edit can be shared out among them again. */
export function joinPassages(parts: readonly Passage[], separator = ''): Passage {
  const filled = parts.filter((part) => part.text !== '');
  if (filled.length <= 1) return filled[0] ?? parts[0] ?? lockPassage(plainPassage(''), JOINED);
  const text = filled.map((part) => part.text).join(separator);
  const standsFor = filled.find((part) => part.standsFor)?.standsFor;
  if (standsFor) return impliedPassage(text, standsFor);
  const anchors: Anchor[] = [];
  let length = 0;
  for (const part of filled) {
    for (const { offset, sourceOffset } of part.anchors)
      anchors.push({ offset: length + offset, sourceOffset });
    length += part.text.length;
    anchors.push({ offset: length, sourceOffset: sourceSpan(part).end });
    length += separator.length;
  }
  return { text, anchors, escaping: 'none', readOnly: JOINED };
}

export function lockPassage<P extends Passage>(passage: P, reason: string): P {
  return { ...passage, readOnly: reason };
}

export function impliedPassage(text: string, standsFor: Span): Passage {
  const readOnly = 'This text is not written out in this file.';
  return { text, anchors: [{ offset: 0, sourceOffset: 0 }], escaping: 'none', standsFor, readOnly };
}

const JOINED = 'This text is joined from several pieces of the file.';
const CARRIAGE_RETURN = /\r\n?/g;
const NEEDS_CSV_QUOTES = /["\r\n,;\t|]/;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

function escaped({ text, escaping }: Passage, { span, newText }: TextEdit): string | null {
  switch (escaping) {
    case 'none':
      return newText;
    case 'json':
      return JSON.stringify(newText).slice(1, -1);
    case 'csv':
      return newText.replaceAll('"', '""');
    case 'bare-csv':
      return NEEDS_CSV_QUOTES.test(newText) ? null : newText;
    case 'bare-json':
      return JSON_NUMBER.test(text.slice(0, span.start) + newText + text.slice(span.end)) ? newText : null;
  }
}

function sourceStart({ anchors }: Passage, offset: number): number {
  return follow(anchors[countWhile(anchors, (anchor) => anchor.offset <= offset) - 1], offset);
}

function sourceEnd({ anchors }: Passage, offset: number): number {
  const before = countWhile(anchors, (anchor) => anchor.offset < offset);
  return follow(anchors[anchors[before]?.offset === offset ? before : before - 1], offset);
}

function follow(anchor: Anchor | undefined, offset: number): number {
  return anchor ? anchor.sourceOffset + offset - anchor.offset : offset;
}
