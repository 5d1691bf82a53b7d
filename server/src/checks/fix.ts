import type { Fix, TraceEdit } from '../trace/finding';

/** The correction of a slip alone. Gathering the evidence carries it through later steps. */
export function fixOf(title: string, edits: readonly TraceEdit[]): Fix {
  return { title, edits, carried: [], stopped: null };
}
