import { isBlank, linesOf, type Line } from '../text/lines';
import { slicePassage, trimPassage, withLineFeeds, type Passage } from '../text/passage';
import type { Span } from '../text/span';
import { markedStarts, isHeading, isRule, startsListItem } from './step-markers';

/** Splits by `Step n`, a numbered list, headings, paragraphs or lines, whichever the text uses. */
export function splitSteps(source: Passage): Passage[] {
  const passage = withLineFeeds(source);
  const paragraphs = paragraphsOf(linesOf(passage.text));
  const lines = paragraphs.flatMap((paragraph) => paragraph.lines);
  const starts = stepStarts(paragraphs, lines);
  const spans: Span[] = [];
  for (const line of lines) {
    const open = starts.has(line) ? undefined : spans.pop();
    spans.push({ start: open?.start ?? line.start, end: line.end });
  }
  return spans
    .flatMap((span) => (spans.length === 1 ? inlineSteps(passage.text, span) : [span]))
    .map((span) => trimPassage(slicePassage(passage, span)));
}

/** Where the text's first paragraph ends, with the formulas, code and options that belong to it. */
export function firstParagraphEnd(text: string): number {
  const paragraphs = paragraphsOf(linesOf(text));
  const lines = paragraphs.flatMap((paragraph) => paragraph.lines);
  const next = paragraphs.slice(1).find(({ first }) => !DISPLAY.test(first.text) && !OPTION.test(first.text));
  const [marked] = markedStarts(lines.slice(1)).starts;
  return Math.min(next?.first.start ?? text.length, marked?.start ?? text.length);
}

interface Paragraph {
  readonly first: Line;
  readonly lines: Line[];
}

/** A marked step longer than this, in characters, is a chapter, and its paragraphs are the steps. */
const LONGEST_MARKED_STEP = 1500;
const DISPLAY = /^\s*(?:\$\$|\\\[|\\begin\{|```|~~~|\[asy\]|\|)/;
const OPTION = /^\s*(?:\(?[A-J][.):]\s|(?:options|choices|answer choices)\b)/i;
const INDENTED = /^(?: {2}|\t)/;
const LEAD_IN = /[:：][*_]{0,2}$/;
const WORD = /(?<![\\\p{L}])\p{L}{3}|\p{Script=Han}/u;
const CONTINUATION = /^\s*(?:[=≈+×÷]|\\(?:approx|implies|Rightarrow)\b)/;
const LOWER_CASE_WORD = /^\s*\p{Ll}{2,}[ ,]/u;
const OPEN_SENTENCE = /(?:\p{L}|[,=+×*/(-])$/u;
const INLINE_STEP = /(?<=^|[.!?] )Step (\d{1,4})[:.] /g;

function paragraphsOf(lines: readonly Line[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | undefined;
  for (const line of lines) {
    if (!line.enclosed && (isBlank(line.text) || isRule(line.text))) open = undefined;
    else if (open) open.lines.push(line);
    else paragraphs.push((open = { first: line, lines: [line] }));
  }
  return paragraphs;
}

function stepStarts(paragraphs: readonly Paragraph[], lines: readonly Line[]): Set<Line> {
  const { starts: marked, kind } = markedStarts(lines);
  const breaks = new Set(paragraphs.map(({ first }) => first));
  const byLine = kind === null && standsLineByLine(paragraphs);
  const candidates = lines.filter((line, index) => {
    const previous = lines[index - 1];
    if (!previous || marked.has(line)) return true;
    if (line.enclosed) return false;
    if (isHeading(line.text) && breaks.has(line)) return true;
    return byLine
      ? startsOwnLine(line, previous, lines[0])
      : breaks.has(line) && startsParagraph(line, previous);
  });
  const starts = new Set(kind === null ? candidates : outsideMarkedSteps(candidates, marked, kind, lines));
  // A heading says nothing by itself, so it joins the step below it.
  lines.forEach((line, index) => {
    const next = lines[index + 1];
    const bare = isHeading(line.text) && !line.enclosed && (starts.has(line) || index === 0);
    if (next && bare && !(marked.has(line) && marked.has(next))) starts.delete(next);
  });
  return starts;
}

/** One paragraph of several lines, perhaps with a short opening or closing paragraph beside it. */
function standsLineByLine(paragraphs: readonly Paragraph[]): boolean {
  if (paragraphs.length === 1) return true;
  const long = paragraphs.filter(({ lines }) => lines.filter(isProse).length > 1);
  return paragraphs.length <= 3 && long.length === 1 && (long[0]?.lines.filter(isProse).length ?? 0) >= 3;
}

function isProse(line: Line): boolean {
  return (
    !line.enclosed && !DISPLAY.test(line.text) && !startsListItem(line.text) && !INDENTED.test(line.text)
  );
}

function startsParagraph(line: Line, previous: Line): boolean {
  if (DISPLAY.test(line.text) || INDENTED.test(line.text) || CONTINUATION.test(line.text)) return false;
  if (startsListItem(line.text)) return !LEAD_IN.test(previous.text.trimEnd()) && !previous.enclosed;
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

/**
 * A marked step runs to the next marker, unless it is very long. What follows a list's last item, or the last
 * marked step's own text, is a conclusion and splits by paragraph.
 */
function outsideMarkedSteps(
  candidates: readonly Line[],
  marked: ReadonlySet<Line>,
  kind: 'section' | 'list',
  lines: readonly Line[],
): Line[] {
  const sections: Line[][] = [];
  for (const line of candidates) {
    if (marked.has(line) || sections.length === 0) sections.push([line]);
    else sections.at(-1)?.push(line);
  }
  const titled = new Set(lines.filter((_, index) => isHeading(lines[index - 1]?.text ?? '')));
  return sections.flatMap(([first, ...rest], index) => {
    const next = sections[index + 1]?.[0];
    if (!first) return [];
    const whole =
      kind === 'section' && marked.has(first) && next && next.start - first.start <= LONGEST_MARKED_STEP;
    return [first, ...rest.filter((line) => (whole ? isHeading(line.text) && !titled.has(line) : true))];
  });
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
