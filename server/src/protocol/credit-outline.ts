import type { CreditNode } from './credit';

/** Steps that follow each other with no run parting or ending, and so share one value. */
export interface Stretch {
  /** Its first node's place in the tree's list. */
  readonly key: number;
  readonly first: CreditNode;
  readonly rest: CreditNode[];
  readonly parent: Stretch | null;
  /** No sibling follows it. */
  readonly isLast: boolean;
  /** For each stretch above it, from the top, whether a sibling follows that one. */
  readonly rails: readonly boolean[];
}

/** Deeper forks are drawn at this depth, so that their text stays in view. */
const DEEPEST = 12;

/** A tree's stretches, depth first. */
export function stretchesOf(nodes: readonly CreditNode[]): Stretch[] {
  const lastChild = new Map(nodes.map(({ parent }, key) => [parent, key]));
  const stretchOf: Stretch[] = [];
  return nodes.flatMap((node, key) => {
    const parent = stretchOf[node.parent ?? -1] ?? null;
    if (parent?.first.runs === node.runs) {
      parent.rest.push(node);
      stretchOf.push(parent);
      return [];
    }
    const rails = parent ? [...parent.rails, !parent.isLast].slice(0, DEEPEST) : [];
    const stretch = { key, first: node, rest: [], parent, isLast: lastChild.get(node.parent) === key, rails };
    stretchOf.push(stretch);
    return stretch;
  });
}

export function lastOf({ first, rest }: Stretch): CreditNode {
  return rest.at(-1) ?? first;
}

/** Such as "step 2" or "steps 2–5". */
export function stepsText(stretch: Stretch): string {
  const [from, to] = [stretch.first.step + 1, lastOf(stretch).step + 1];
  return from === to ? `step ${from}` : `steps ${from}–${to}`;
}
