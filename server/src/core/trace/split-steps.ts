import { isBlank, linesOf, type Line } from '../text/lines';
import { slicePassage, trimPassage, withLineFeeds, type Passage } from '../text/passage';
import { countWhile } from '../text/sorted';
import type { Span } from '../text/span';
import { markedStarts, isHeading, isRule } from './step-markers';

/** Splits by `Step n`, a numbered list, headings, paragraphs or lines, whichever the text uses. */
export function splitSteps(source: Passage): Passage[] {
  const passage = withLineFeeds(source);
  const spans = stepSpans(writtenLines(passage.text));
  const steps = spans.length === 1 ? spans.flatMap((span) => inlineSteps(passage.text, span)) : spans;
  return steps.map((span) => trimPassage(slicePassage(passage, span)));
}

/** Where the first paragraph of text with line feeds ends, with the formulas, code and options that belong to it. */
export function firstParagraphEnd(text: string): number {
  const lines = writtenLines(text);
  const isOwn = ({ text }: Line): boolean => DISPLAY.test(text) || OPTION.test(text);
  const next = lines.find((line, index) => followsBreak(line, lines[index - 1]) && !isOwn(line));
  const [marked] = next === lines[1] ? [] : markedStarts(lines.slice(1)).starts;
  return Math.min(next?.start ?? text.length, marked?.start ?? text.length);
}

/** A marked step longer than this, in characters, is a chapter, and its paragraphs are the steps. */
const LONGEST_MARKED_STEP = 1500;
const DISPLAY = /^\s*(?:\$\$|\\\[|\\begin\{|```|~~~|\[asy\]|\|)/;
const OPTION = /^\s*(?:\(?[A-J][.):]\s|(?:options|choices|answer choices)\b)/i;
const BULLET = /^\s*[-*•+]\s/;
const INDENTED = /^(?: {2}|\t)/;
const LEAD_IN = /[:：][*_]{0,2}$/;
const WORD = /(?<![\\\p{L}])\p{L}{3}|\p{Script=Han}/u;
const CONTINUATION = /^\s*(?:[=≈+×÷]|\\(?:approx|implies|Rightarrow)\b)/;
const LOWER_CASE_WORD = /^\s*\p{Ll}{2,}[ ,]/u;
const OPEN_SENTENCE = /(?:\p{L}|[,=+×*/(-])$/u;
const INLINE_STEP = /(?<=^|[.!?] )Step (\d{1,4})[:.] /g;

function writtenLines(text: string): Line[] {
  return linesOf(text).filter((line) => line.enclosed || !(isBlank(line.text) || isRule(line.text)));
}

function followsBreak(line: Line, previous: Line | undefined): boolean {
  return previous !== undefined && line.start > previous.end + 1;
}

function stepSpans(lines: readonly Line[]): Span[] {
  const { starts: marked, kind } = markedStarts(lines);
  const sections = kind === 'section' ? lines.filter((line) => marked.has(line)) : [];
  const byLine = kind === null && standsLineByLine(lines);
  const startsStep = (line: Line, previous: Line, open: Span): boolean => {
    if (line.enclosed) return false;
    // A heading says nothing by itself, so it joins the step below it.
    const isTitled = open.start === previous.start && isHeading(previous.text);
    if (isTitled) return marked.has(line) && marked.has(previous);
    if (marked.has(line)) return true;
    if (isInMarkedStep(line, sections) && (!isHeading(line.text) || isHeading(previous.text))) return false;
    const isBreak = followsBreak(line, previous);
    if (isBreak && isHeading(line.text)) return true;
    return byLine ? startsOwnLine(line, previous, lines[0]) : isBreak && startsParagraph(line, previous);
  };
  const spans: { start: number; end: number }[] = [];
  lines.forEach((line, index) => {
    const [previous, open] = [lines[index - 1], spans.at(-1)];
    if (previous && open && !startsStep(line, previous, open)) open.end = line.end;
    else spans.push({ start: line.start, end: line.end });
  });
  return spans;
}

/**
 * A marked step runs to the next marker, unless it is very long. What follows a list's last item, or the last
 * marked step's own text, is a conclusion and splits by paragraph.
 */
function isInMarkedStep(line: Line, markers: readonly Line[]): boolean {
  const next = countWhile(markers, ({ start }) => start < line.start);
  const [opening, closing] = [markers[next - 1], markers[next]];
  return opening && closing ? closing.start - opening.start <= LONGEST_MARKED_STEP : false;
}

/** One paragraph of several lines, perhaps with a short opening or closing paragraph beside it. */
function standsLineByLine(lines: readonly Line[]): boolean {
  const breaks = lines.flatMap((line, index) => (followsBreak(line, lines[index - 1]) ? index : []));
  if (breaks.length === 0) return true;
  if (breaks.length > 2) return false;
  const paragraphs = [0, ...breaks].map((start, index) => lines.slice(start, breaks[index]).filter(isProse));
  const long = paragraphs.filter(({ length }) => length > 1);
  return long.length === 1 && long.every(({ length }) => length >= 3);
}

function isProse({ text, enclosed }: Line): boolean {
  return !enclosed && !DISPLAY.test(text) && !BULLET.test(text) && !INDENTED.test(text);
}

function startsParagraph(line: Line, previous: Line): boolean {
  if (DISPLAY.test(line.text) || INDENTED.test(line.text) || CONTINUATION.test(line.text)) return false;
  if (BULLET.test(line.text)) return !LEAD_IN.test(previous.text.trimEnd()) && !previous.enclosed;
  if (LEAD_IN.test(previous.text.trimEnd()) && !WORD.test(line.text)) return false;
  const afterDisplay = previous.enclosed || DISPLAY.test(previous.text);
  return !(afterDisplay && LOWER_CASE_WORD.test(line.text));
}

function startsOwnLine(line: Line, previous: Line, first: Line | undefined): boolean {
  const before = previous.text.trimEnd();
  if (DISPLAY.test(line.text) || CONTINUATION.test(line.text) || LEAD_IN.test(before)) return false;
  if (INDENTED.test(line.text) && !INDENTED.test(first?.text ?? '')) return false;
  const wrapped = OPEN_SENTENCE.test(before.slice(-1)) || previous.enclosed || DISPLAY.test(before);
  return !(wrapped && LOWER_CASE_WORD.test(line.text));
}

/** `Step 1: … Step 2: …` run together on one line. */
function inlineSteps(text: string, span: Span): Span[] {
  const starts = [span.start];
  let expected = 1;
  for (const match of text.slice(span.start, span.end).matchAll(INLINE_STEP)) {
    if (Number(match[1]) !== expected) continue;
    expected++;
    if (match.index > 0) starts.push(span.start + match.index);
  }
  if (expected <= 2) return [span];
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? span.end }));
}
