import type { Span } from './span';

export interface Line extends Span {
  /** Without its line end, and with plain spaces for the no-break ones that pasted text has. */
  readonly text: string;
  /** The line continues a code fence or display maths that an earlier line opened. */
  readonly enclosed: boolean;
}

/** The lines of Markdown with maths. A fence or a formula that never closes encloses nothing. */
export function linesOf(text: string): Line[] {
  const lines: (Span & { text: string; enclosed: boolean })[] = [];
  let start = 0;
  for (const line of text.replaceAll('\u00a0', ' ').split(text.includes('\r') ? LINE_END : '\n')) {
    const end = start + line.length;
    lines.push({ text: line, start, end, enclosed: false });
    start = end + (text.startsWith('\r\n', end) ? 2 : 1);
  }
  const unclosedFences = new Set<string>();
  let inherited: string | null = null;
  for (let index = 0; index < lines.length; index++) {
    const text = lines[index]?.text ?? '';
    if (text === '') continue;
    const fence: string | undefined = inherited === null ? FENCE.exec(text)?.[1] : undefined;
    const closer: string | null = fence ?? awaitedAfter(text, inherited) ?? awaitedDollar(text, inherited);
    inherited = null;
    if (closer === null || unclosedFences.has(closer)) continue;
    const last = fence ? fenceEnd(lines, index, fence) : formulaEnd(lines, index, closer);
    if (last === null) {
      if (fence) unclosedFences.add(fence);
      continue;
    }
    for (const line of lines.slice(index + 1, last + 1)) line.enclosed = true;
    // The line that ends one formula may open the next.
    inherited = fence ? null : closer;
    index = fence ? last : last - 1;
  }
  return lines;
}

export function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** In lines. An opener with no closer this near is taken for a typing slip. */
const LONGEST_FORMULA = 80;
const LINE_END = /\r\n?|\n/;
const FENCE = /^\s*(`{3,12}(?=[^`]*$)|~{3,12}(?!~))/;
const MATHS_DELIMITER = /\\\\|\\\$|\$\$|\\[[\]()]|\\(?:begin|end)\{[a-zA-Z*]{1,20}\}|\[\/?asy\]/g;
const CLOSERS: Readonly<Record<string, string>> = { $$: '$$', '\\[': '\\]', '\\(': '\\)', '[asy]': '[/asy]' };

/** A dollar sign before a letter or a command opens maths; before a digit it is more likely money. */
const OPEN_DOLLAR = /(?:^|[\s(])\$[\\a-zA-Z(][^$]*$/;
const LONGEST_INLINE_FORMULA = 6;

/** The delimiter that must still close when the line ends, given the one awaited at its start. */
function awaitedAfter(line: string, atStart: string | null): string | null {
  let awaited = atStart === '$' ? null : atStart;
  for (const delimiter of line.match(MATHS_DELIMITER) ?? []) {
    if (awaited === null) awaited = closerOf(delimiter);
    else if (delimiter === awaited) awaited = null;
  }
  return awaited;
}

function awaitedDollar(line: string, atStart: string | null): '$' | null {
  if (!line.includes('$')) return null;
  if (!OPEN_DOLLAR.test(line.slice(Math.max(0, line.lastIndexOf('$') - 1)))) return null;
  const count = line.replaceAll('\\$', '').split('$').length - 1 + (atStart === '$' ? 1 : 0);
  return count % 2 === 1 ? '$' : null;
}

function closerOf(delimiter: string): string | null {
  return delimiter.startsWith('\\begin') ? delimiter.replace('begin', 'end') : (CLOSERS[delimiter] ?? null);
}

function fenceEnd(lines: readonly Line[], opening: number, fence: string): number | null {
  for (let index = opening + 1; index < lines.length; index++) {
    if (lines[index]?.text.trimStart().startsWith(fence)) return index;
  }
  return null;
}

function formulaEnd(lines: readonly Line[], opening: number, closer: string): number | null {
  const limit = Math.min(lines.length, opening + (closer === '$' ? LONGEST_INLINE_FORMULA : LONGEST_FORMULA));
  for (let index = opening + 1; index < limit; index++) {
    const text = lines[index]?.text ?? '';
    if (closer === '$' && (isBlank(text) || text.includes('$')))
      return CLOSING_DOLLAR.test(text) ? index : null;
    if (!text.includes(closer)) continue;
    // A formula that opens again before it closes was left open by mistake.
    const first = text
      .match(MATHS_DELIMITER)
      ?.find((delimiter) => delimiter === closer || closerOf(delimiter) === closer);
    if (first !== undefined) return first === closer ? index : null;
  }
  return null;
}

const CLOSING_DOLLAR = /^[^$]*[^\s$]\$(?!\d)/;
