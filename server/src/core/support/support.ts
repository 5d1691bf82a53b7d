import type { Span } from '../text/span';
import type { Conflicts } from './conflicts';
import type { Sentence } from './sentences';
import type { Source } from './sources';

/** What is kept of a sentence's grounding, for its verdict and for a reader. */
export interface Support {
  /** Where the passages say most nearly the same, or the contrary. Null if they have too little in common. */
  readonly source: { readonly passage: number; readonly span: Span } | null;
  /** The sentence's words that the model was given nowhere. */
  readonly unseen: readonly Span[];
  readonly claimsNothing: boolean;
}

export function supportByStep(sentences: Conflicts): Map<number, Support> {
  return new Map(
    [...sentences].map(([sentence, [conflict]]) => {
      const { step, unseen, claimsNothing } = sentence;
      const source = conflict?.source ?? tellingSource(sentence);
      const support = {
        source: source ? { passage: source.passage, span: source.span } : null,
        unseen: claimsNothing ? [] : unseen.map(({ start, end }) => ({ start, end })),
        claimsNothing,
      };
      return [step, support];
    }),
  );
}

/** One word in common is chance, unless the sentence has hardly more. */
function tellingSource({ claimed, sources: [best], claimsNothing }: Sentence): Source | undefined {
  const shared = claimed.filter(({ stem }) => best?.words.some((word) => word.stem === stem)).length;
  return !claimsNothing && (shared > 1 || 3 * shared >= claimed.length) ? best : undefined;
}
