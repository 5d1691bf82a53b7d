import type { Token } from './tokens';

export interface Phrase {
  readonly kind: string;
  readonly wording: string;
}

interface PhraseNode {
  readonly phrases: Phrase[];
  readonly next: Map<string, PhraseNode>;
}

/** Builds a search for kinds of phrases, each given as `one phrase|another`. */
export function phraseFinder(
  lexicon: Readonly<Record<string, string>>,
): (tokens: readonly Token[]) => Phrase[] {
  const root: PhraseNode = { phrases: [], next: new Map() };
  for (const [kind, wordings] of Object.entries(lexicon)) {
    for (const wording of wordings.split('|'))
      wording.split(' ').reduce(childOf, root).phrases.push({ kind, wording });
  }
  return (tokens) => {
    const found: Phrase[] = [];
    for (let start = 0; start < tokens.length; start++) {
      let node: PhraseNode | undefined = root;
      for (let end = start; (node = node.next.get(tokens[end]?.text ?? '')); end++)
        for (const phrase of node.phrases) found.push(phrase);
    }
    return found;
  };
}

function childOf(node: PhraseNode, word: string): PhraseNode {
  const child = node.next.get(word) ?? { phrases: [], next: new Map<string, PhraseNode>() };
  node.next.set(word, child);
  return child;
}
