import type { Span } from './span';

export interface Line extends Span {
  /** Without its line end. */
  readonly text: string;
  /** The line continues a code fence or display maths that an earlier line opened. */
  readonly enclosed: boolean;
}

/** The lines of Markdown with maths. A fence or a formula that never closes encloses nothing. */
export function linesOf(text: string): Line[] {
  const lines = Array.from(text.matchAll(LINE), ({ 0: line, index: start }) => ({
    text: line,
    start,
    end: start + line.length,
    enclosed: false,
  }));
  const neverClosed = new Set<string>();
  for (let index = 0; index < lines.length; index++) {
    const closer = awaitedCloser(lines[index]?.text ?? '');
    if (closer === null || neverClosed.has(closer)) continue;
    const isFence = FENCE.test(closer);
    const limit = isFence ? lines.length : Math.min(lines.length, index + LONGEST_FORMULA);
    let last = index + 1;
    while (last < limit && !closes(lines[last]?.text ?? '', closer, isFence)) last++;
    if (last === lines.length && isFence) neverClosed.add(closer);
    if (last === limit) continue;
    for (const line of lines.slice(index + 1, last + 1)) line.enclosed = true;
    index = last;
  }
  return lines;
}

export function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** In lines. An opener with no closer this near is taken for a typing slip. */
const LONGEST_FORMULA = 80;
const LINE = /(?<=^|\n|\r(?!\n))[^\r\n]*/g;
const FENCE = /^\s*(`{3,12}(?=[^`]*$)|~{3,12}(?!~))/;
const MATHS_DELIMITER = /\\\\|\\\$|\$\$|\\[[\]()]|\\(?:begin|end)\{[a-zA-Z*]{1,20}\}|\[\/?asy\]/g;
const CLOSERS: Readonly<Record<string, string>> = { $$: '$$', '\\[': '\\]', '\\(': '\\)', '[asy]': '[/asy]' };

function awaitedCloser(line: string): string | null {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return fence;
  let awaited: string | null = null;
  for (const [delimiter] of line.matchAll(MATHS_DELIMITER)) {
    if (awaited === null) awaited = closerOf(delimiter);
    else if (delimiter === awaited) awaited = null;
  }
  return awaited;
}

function closerOf(delimiter: string): string | null {
  return delimiter.startsWith('\\begin') ? delimiter.replace('begin', 'end') : (CLOSERS[delimiter] ?? null);
}

function closes(line: string, closer: string, isFence: boolean): boolean {
  return isFence ? line.trimStart().startsWith(closer) : line.includes(closer);
}
