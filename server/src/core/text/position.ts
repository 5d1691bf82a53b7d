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
  const lineStarts = Array.from(text.matchAll(LINE_END), (match) => match.index + match[0].length);
  return (offset) => {
    const line = countWhile(lineStarts, (start) => start <= offset);
    return { line: origin.line + line, character: offset - (lineStarts[line - 1] ?? -origin.character) };
  };
}

const LINE_END = /\r\n?|\n/g;
