import { matchesOf } from '../../text/matches';
import { textAt, type Span } from '../../text/span';
import { LABEL_ABROAD, MAY_BE_LABELLED_ABROAD, PHRASE_ABROAD } from './labels';
import { sentenceEnd, trimmed, unfenced } from './sentences';

/** A stretch that a text marks as its answer. */
export interface Marked {
  readonly span: Span;
  /** A box or tag holds just the answer; a label ("Answer:") or a phrase ("the answer is") leads into prose. */
  readonly by: 'enclosure' | 'label' | 'phrase';
}

const BOX = /\\(?:boxed|fbox|framebox)\b ?/g;
const ENCLOSURES = [
  /<(?:final_)?answer>([^<]{1,2000}(?:<(?!\/)[^<]{0,200}){0,9})<\/(?:final_)?answer>/dgi,
  /<(?:final_)?answer>\s*([^<\n]{1,500})$/dgi,
  /<\|begin_of_box\|>([^]{1,2000}?)<\|end_of_box\|>/dg,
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
];
/** What it holds is a program's value, so its quotes count. */
const VALUE_TAG = /\[ANSWER\]((?:(?!\[ANSWER\])[^]){1,20000}?)(?:\[\/ANSWER\]|$)/dgi;
const OPEN_MARK = /(?:\[ANSWER\]|<answer>|[^\n]*(?:[:：]\**|[Aa]nswer\**))$/;
const LONGEST_MARK = 80;
const ASSERTION = /^(?:assert )?[\w.]+\([^]*\) ?== ?|^== ?/;
/** The box is a draft, or one case among others. */
const TENTATIVE = /\b(?:so far|for now|maybe|perhaps|might|if|suppose|wait|but|try|case)\b/i;
const AFTER_LAST_BOX = /^\}[\s$.*\\)\]]{0,12}$/;
const PHRASE =
  /\b(?:answer|(?:correct|best|right) (?:option|choice))s?(?: to (?:the|this|your) (?:question|problem))?(?: here)? (?:is|are|(?:would|should|must|will) be)\b(?:,? (?:indeed|therefore|thus|still|actually|simply)\b,?)?:?/gi;
/** Every mark has one of these, and few steps do. */
const MAY_BE_MARKED = /answer|box|finish\[|####|^a:|solution:|conclusion:|答案|t (?:option|choice)/im;
const NOT_A_RESULT =
  /^(?:not|in|an?|to|supposed|expected|required|correct|right|wrong|consistent|reasonable|valid|among|one of|based|the same|as|given|expressed|rounded)(?: |$)(?!and\b|or\b)/;
const DISPLAY = /\\\[[^]{1,1000}?\\\]|\$\$[^]{1,1000}?\$\$|```[^]{1,4000}?```/y;
/** Only the last marks can matter, and each costs a sentence to read. */
const MOST_MARKS = 20;
const SPACE = /\s*/y;
const BARE_BOX_CONTENT = /[^\s$]{1,40}/y;

/** Each stretch that the text marks as its answer, in order. The mark may close the text `before` it. */
export function markedAnswers(text: string, before = ''): Marked[] {
  const lead = OPEN_MARK.exec(before.slice(-LONGEST_MARK))?.[0];
  if (lead === undefined) return marksIn(text);
  const shift = lead.length + 1;
  return marksIn(`${lead}\n${text}`)
    .filter(({ span }) => span.start >= shift)
    .map(({ by, span }) => ({ by, span: { start: span.start - shift, end: span.end - shift } }));
}

function marksIn(text: string): Marked[] {
  const isAbroad = MAY_BE_LABELLED_ABROAD.test(text);
  if (!isAbroad && !MAY_BE_MARKED.test(text)) return [];
  const enclosed = [
    ...boxes(text),
    ...ENCLOSURES.flatMap((pattern) => captured(text.trimEnd(), pattern)).map((span) => trimmed(text, span)),
    ...captured(text, VALUE_TAG).map((span) => assertedValue(text, span)),
  ];
  const labels = isAbroad ? [...LABELS, LABEL_ABROAD] : LABELS;
  const phrases = (isAbroad ? [PHRASE, PHRASE_ABROAD] : [PHRASE])
    .flatMap((phrase) => following(text, phrase))
    .filter(({ start, end }) => {
      return !NOT_A_RESULT.test(text.slice(start, end)) && text[end] !== '?' && text[end - 1] !== '?';
    });
  return [
    ...enclosed.map((span): Marked => ({ span, by: 'enclosure' })),
    ...labels.flatMap((label) => following(text, label)).map((span): Marked => ({ span, by: 'label' })),
    ...phrases.map((span): Marked => ({ span, by: 'phrase' })),
  ]
    .filter(({ span }) => span.start < span.end && !/^(?:the answer is )?[.…]+$/i.test(textAt(text, span)))
    .sort((a, b) => a.span.start - b.span.start);
}

/** Whether the text stops right after a box that it gives as its result. */
export function endsAtBox(text: string): boolean {
  const last = boxes(text).at(-1);
  if (!last || !AFTER_LAST_BOX.test(text.slice(last.end).trimStart())) return false;
  const lead = text.slice(text.lastIndexOf('\n', last.start) + 1, last.start);
  return !TENTATIVE.test(lead.slice(lead.lastIndexOf('. ') + 1));
}

/** Of "assert f(3) == 9", only the value. */
function assertedValue(text: string, span: Span): Span {
  const { start, end } = unfenced(text, span);
  return { start: start + (ASSERTION.exec(text.slice(start, end))?.[0].length ?? 0), end };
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
    return range ? [{ start: range[0], end: range[1] }] : [];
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
