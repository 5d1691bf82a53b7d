import type { CreditNode } from './credit';

/** Steps that follow each other with no run parting or ending, and so share one value. */
export interface Stretch {
  /** Its first node's place in the tree's list. */
  readonly key: number;
  readonly first: CreditNode;
  readonly rest: CreditNode[];
  /** How many forks lie above it. */
  readonly depth: number;
  readonly parent: Stretch | null;
  readonly children: Stretch[];
}

/** A tree's stretches, depth first. */
export function stretchesOf(nodes: readonly CreditNode[]): Stretch[] {
  const stretchOf: Stretch[] = [];
  return nodes.flatMap((node, key) => {
    const parent = stretchOf[node.parent ?? -1] ?? null;
    if (parent?.first.runs === node.runs) {
      parent.rest.push(node);
      stretchOf.push(parent);
      return [];
    }
    const stretch = {
      key,
      first: node,
      rest: [],
      depth: parent ? parent.depth + 1 : 0,
      parent,
      children: [],
    };
    parent?.children.push(stretch);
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
