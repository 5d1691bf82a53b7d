import type { SourcePassage } from '../../core/trace/trace';

/** A record's `contexts`, which read back as the same passages. Undefined if there are none. */
export function contextsOf(
  passages: readonly Pick<SourcePassage, 'text' | 'citedAs'>[],
): unknown[] | undefined {
  if (passages.length === 0) return undefined;
  return passages.map(({ text, citedAs }) => (citedAs === undefined ? text : { id: citedAs, text }));
}
