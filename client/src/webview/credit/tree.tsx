import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { CreditTree } from '../../../../server/src/protocol/credit';
import { stretchesOf, type Stretch } from '../../../../server/src/protocol/credit-outline';
import { counted } from '../../../../server/src/protocol/figures';
import { Problem } from '../rich-text';
import { BranchRow, openStep } from './branch-row';
import { TreeMap } from './tree-map';

/** Typesetting more would stall the page. */
const MOST_ROWS = 600;

export function TreeView({ tree }: { readonly tree: CreditTree }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const stretches = useMemo(() => stretchesOf(tree.nodes), [tree]);
  const rows = stretches.filter(({ first }, row) => row < MOST_ROWS || first.isFork);
  const fork = stretches.find(({ first }) => first.isFork);
  const open = ({ key, first }: Stretch): void => {
    const row = list.current?.querySelector(`[data-key="${key}"]`);
    row?.scrollIntoView({ block: 'nearest' });
    row?.querySelector('button')?.focus();
    openStep(first.trace, first.step);
  };
  return (
    <main>
      <section class="overview">
        <Problem text={tree.problem} />
        <p class="summary">
          {tree.summary}{' '}
          {fork && (
            <button class="link" onClick={() => open(fork)}>
              Open the step
            </button>
          )}
        </p>
        {stretches.length > 1 && <TreeMap stretches={stretches} onPick={open} />}
      </section>
      <ol ref={list} class="branches" aria-label="Branches">
        {rows.map((stretch) => (
          <BranchRow key={stretch.key} stretch={stretch} isClear={tree.fork?.isClear ?? false} />
        ))}
      </ol>
      {rows.length < stretches.length && (
        <p class="empty">
          Not listed: {counted(stretches.length - rows.length, 'branch', 'branches')}. Click one in the
          picture to open it.
        </p>
      )}
    </main>
  );
}
