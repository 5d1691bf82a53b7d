import { countWhile } from './sorted';

/** As in the Language Server Protocol: both count from 0, and characters are UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

/** Finds the position of any offset in a text that begins at `origin`. */
export function positionFinder(
  text: string,
  origin: Position = { line: 0, character: 0 },
): (offset: number) => Position {
  const lineStarts = lineStartsOf(text);
  return (offset) => {
    const line = countWhile(lineStarts, (start) => start <= offset);
    return { line: origin.line + line, character: offset - (lineStarts[line - 1] ?? -origin.character) };
  };
}

/** The offset after each line end. A search for one character is many times as fast as a pattern. */
export function lineStartsOf(text: string): number[] {
  if (text.includes('\r')) return Array.from(text.matchAll(LINE_END), (end) => end.index + end[0].length);
  const starts: number[] = [];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

const LINE_END = /\r\n?|\n/g;
