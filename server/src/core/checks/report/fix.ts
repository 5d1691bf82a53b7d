import type { Fix, TraceEdit } from '../../trace/finding';

const GUESS = 'Something here is wrong, but the check cannot tell that this is what was meant.';

/**
 * The correction of a slip alone. Gathering the evidence carries it through later steps. It is a guess unless its rule
 * vouches for it, with a `doubt` of null.
 */
export function fixOf(title: string, edits: readonly TraceEdit[], doubt: string | null = GUESS): Fix {
  const doubts = edits
    .slice(0, 1)
    .flatMap(({ place, span }) => (doubt ? { place, span, message: doubt } : []));
  return { title, edits, carried: [], stopped: null, doubts, notes: { carried: null, alone: null } };
}
