import type { Span } from '../../text/span';
import type { Source } from '../sources';

/** Where a sentence says one thing and a passage another. */
export interface Conflict {
  readonly kind: 'figure' | 'new-figure' | 'name' | 'negation' | 'false-field' | 'null-field';
  /** In the sentence. */
  readonly span: Span;
  /** Null for a figure that stands against no one other. */
  readonly source: Source | null;
  /** Both sides, as a sentence. */
  readonly message: string;
  /** The passage's words for the span, where they can take its place. */
  readonly replacement: string | null;
}
