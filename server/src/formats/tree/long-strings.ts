import { countWhile } from '../../core/text/sorted';

/** JSON whose long strings have been read apart, and stand empty in its text. */
export interface Abridged {
  readonly text: string;
  /** Each of those strings, by the offset of its opening quote in `text`. */
  readonly strings: ReadonlyMap<number, string>;
  /** Where an offset of `text` lies in the whole. */
  readonly wholeOffset: (offset: number) => number;
}

export const LONG_STRING = 2000;

/**
 * The parser that keeps offsets builds a string one escape at a time, which is most of the time and memory that a
 * tool's long output costs. The built-in parser does not. A string that is not valid stays, so that its fault is found.
 */
export function abridged(whole: string): Abridged {
  const kept: string[] = [];
  const strings = new Map<number, string>();
  const gaps: { offset: number; removed: number }[] = [];
  let [copied, removed] = [0, 0];
  for (let start = whole.indexOf('"'), end; start >= 0; start = whole.indexOf('"', end + 1)) {
    if (whole.length - start < LONG_STRING || (end = closingQuote(whole, start)) < 0) break;
    const string = end - start > LONG_STRING ? parsed(whole.slice(start, end + 1)) : undefined;
    if (string === undefined) continue;
    kept.push(whole.slice(copied, start + 1));
    strings.set(start - removed, string);
    gaps.push({ offset: start - removed, removed: (removed += end - start - 1) });
    copied = end;
  }
  return {
    text: kept.join('') + whole.slice(copied),
    strings,
    wholeOffset: (offset) =>
      offset + (gaps[countWhile(gaps, (gap) => gap.offset < offset) - 1]?.removed ?? 0),
  };
}

function closingQuote(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text[before] === '\\') before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return -1;
}

function parsed(literal: string): string | undefined {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return undefined;
  }
}
