import type { Position, Range } from './report';

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** Counts both ends, since a cursor at either edge of a word is on it. */
export function touches(a: Range, b: Range): boolean {
  return comparePositions(a.start, b.end) <= 0 && comparePositions(b.start, a.end) <= 0;
}

export function holds(range: Range, position: Position): boolean {
  return touches(range, { start: position, end: position });
}

/** The last item that starts at or before the position, else the first; -1 if there are none. */
export function nearestIndex(items: readonly { readonly range: Range }[], position: Position): number {
  const index = items.findLastIndex(({ range }) => comparePositions(range.start, position) <= 0);
  return items.length === 0 ? -1 : Math.max(index, 0);
}

/** The step under a cursor, which may stand on the step's number or just past its end; -1 if there is none. */
export function stepIndexAt(steps: readonly { readonly range: Range }[], position: Position): number {
  const exact = steps.findIndex(({ range }) => holds(range, position));
  if (exact >= 0) return exact;
  return steps.findIndex(({ range }) => range.start.line <= position.line && position.line <= range.end.line);
}
