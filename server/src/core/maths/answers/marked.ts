import { matchesOf } from '../../text/matches';
import type { Span } from '../../text/span';
import { sentenceEnd, trimmed } from './sentences';

/** A stretch that a text marks as its answer. */
export interface Marked {
  readonly span: Span;
  /** A box or tag holds just the answer; a label ("Answer:") or a phrase ("the answer is") leads into prose. */
  readonly by: 'enclosure' | 'label' | 'phrase';
}

const BOX = /\\(?:boxed|fbox|framebox)\b ?/g;
const ENCLOSURES = [
  /<(?:final_)?answer>([^<]{1,2000}(?:<(?!\/)[^<]{0,200}){0,9})<\/(?:final_)?answer>/dgi,
  /\bFinish\[([^\]\n]{1,500})\]/dg,
  /"(?:final_?)?answer": ?(?:"([^"\n]{1,500})"|(-?\d[\d.]{0,40}|true|false))/dgi,
  // On the last line only: elsewhere these are a Markdown heading and an option.
  /(?:^|\s)#### ?((?![A-Za-z]+ [A-Za-z\d])[^\s#][^\n]{0,80})$/dg,
  /^A: ?([-$]?\d[^\n]{0,30})$(?![^])/dgm,
];
const LABELS = [
  /(?<!\bto (?:find|get|reach) the (?:final )?)\b(?:final answer|answer)[*_ ]{0,3}[:：][*_]{0,2}(?=\s|[\d$\\(])/gi,
  /(?:^|\s)(?:#{1,4} |\*\*)(?:final )?answer\b(?!\W{0,3}:)(?:\*\*)?(?:\\n)*/gi,
  /^(?:solution|conclusion):(?= ?(?:choice|option|none))/gim,
  /答案(?:[是为][:：]?|[:：])/g,
];
const PHRASE =
  /\b(?:answer|(?:correct|best|right) (?:option|choice))(?: to (?:the|this|your) (?:question|problem))?(?: here)? (?:is|are|(?:would|should|must|will) be)\b(?:,? (?:indeed|therefore|thus|still|actually|simply)\b,?)?:?/gi;
/** Every mark has one of these, and few steps do. */
const MAY_BE_MARKED = /answer|box|finish\[|####|^a:|solution:|conclusion:|答案|t (?:option|choice)/im;
const NOT_A_RESULT =
  /^(?:not|in|an?|to|supposed|expected|required|correct|right|wrong|consistent|reasonable|valid|among|one of|based|the same|as|given|expressed|rounded)(?: |$)(?!and\b|or\b)/;
const DISPLAY = /\\\[[^]{1,1000}?\\\]|\$\$[^]{1,1000}?\$\$|```[^]{1,4000}?```/y;
/** Only the last marks can matter, and each costs a sentence to read. */
const MOST_MARKS = 20;
const SPACE = /\s*/y;
const BARE_BOX_CONTENT = /[^\s$]{1,40}/y;

/** Each stretch that the text marks as its answer, in order. */
export function markedAnswers(text: string): Marked[] {
  if (!MAY_BE_MARKED.test(text)) return [];
  const enclosed = [...boxes(text), ...ENCLOSURES.flatMap((pattern) => captured(text.trimEnd(), pattern))];
  const phrases = following(text, PHRASE).filter(({ start, end }) => {
    return !NOT_A_RESULT.test(text.slice(start, end)) && text[end] !== '?' && text[end - 1] !== '?';
  });
  return [
    ...enclosed.map((span): Marked => ({ span, by: 'enclosure' })),
    ...LABELS.flatMap((label) => following(text, label)).map((span): Marked => ({ span, by: 'label' })),
    ...phrases.map((span): Marked => ({ span, by: 'phrase' })),
  ]
    .filter(({ span }) => span.start < span.end)
    .sort((a, b) => a.span.start - b.span.start);
}

function boxes(text: string): Span[] {
  const spans: Span[] = [];
  for (const match of matchesOf(BOX, text)) {
    const start = match.index + match[0].length;
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    if (text[start] !== '{') {
      spans.push(trimmed(text, { start, end: endOfMatch(text, start, BARE_BOX_CONTENT) }));
      continue;
    }
    const end = closingBrace(text, start);
    if (end === null) break;
    spans.push(trimmed(text, { start: start + 1, end }));
  }
  return spans;
}

function closingBrace(text: string, open: number): number | null {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) return at;
  }
  return null;
}

function captured(text: string, pattern: RegExp): Span[] {
  return matchesOf(pattern, text).flatMap((match) => {
    const range = match.indices?.[1] ?? match.indices?.[2];
    return range ? [trimmed(text, { start: range[0], end: range[1] })] : [];
  });
}

/** The sentence or display that comes after each match. */
function following(text: string, pattern: RegExp): Span[] {
  return matchesOf(pattern, text)
    .slice(-MOST_MARKS)
    .map((match) => {
      const start = endOfMatch(text, match.index + match[0].length, SPACE);
      const displayEnd = endOfMatch(text, start, DISPLAY);
      return trimmed(text, { start, end: displayEnd > start ? displayEnd : sentenceEnd(text, start) });
    });
}

function endOfMatch(text: string, start: number, sticky: RegExp): number {
  sticky.lastIndex = start;
  return sticky.test(text) ? sticky.lastIndex : start;
}
