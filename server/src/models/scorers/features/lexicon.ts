import type { Token } from './tokens';

/** For each kind of phrase in a text, how often it occurs and how it was first worded. */
export type PhraseCounts = Map<string, { count: number; readonly first: string }>;

interface PhraseNode {
  readonly kinds: string[];
  readonly next: Map<string, PhraseNode>;
}

/** Builds a counter from kinds and their phrases, given as `one phrase|another`. */
export function phraseCounter(
  lexicon: Readonly<Record<string, string>>,
): (tokens: readonly Token[]) => PhraseCounts {
  const root: PhraseNode = { kinds: [], next: new Map() };
  for (const [kind, phrases] of Object.entries(lexicon)) {
    for (const phrase of phrases.split('|')) phrase.split(' ').reduce(childOf, root).kinds.push(kind);
  }
  return (tokens) => {
    const counts: PhraseCounts = new Map();
    for (let start = 0; start < tokens.length; start++) {
      let node: PhraseNode | undefined = root;
      for (let end = start; (node = node.next.get(tokens[end]?.text ?? '')); end++) {
        for (const kind of node.kinds) {
          const seen = counts.get(kind);
          if (seen) seen.count++;
          else counts.set(kind, { count: 1, first: wordsOf(tokens.slice(start, end + 1)) });
        }
      }
    }
    return counts;
  };
}

export function totalsOf(counts: PhraseCounts): Record<string, number> {
  return Object.fromEntries([...counts].map(([kind, { count }]) => [kind, count]));
}

function childOf(node: PhraseNode, word: string): PhraseNode {
  const child = node.next.get(word) ?? { kinds: [], next: new Map<string, PhraseNode>() };
  node.next.set(word, child);
  return child;
}

function wordsOf(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join(' ');
}
