import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { rateText, type CreditTree } from '../../../../server/src/protocol/credit';
import type { CreditIndex, ListedGroup } from '../../../../server/src/protocol/credit-page';
import { counted } from '../../../../server/src/protocol/figures';
import { listen, send } from './host';
import { TreeView } from './tree';

const LONGEST_TITLE = 110;

export function CreditPage(): VNode {
  const [index, setIndex] = useState<CreditIndex | null>(null);
  const [shown, setShown] = useState<number | null>(null);
  const [drawn, setDrawn] = useState<{ group: number; tree: CreditTree } | null>(null);
  const [notice, setNotice] = useState('Reading the samples…');
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'tree') setDrawn(message);
      else if (message.type === 'index') {
        setIndex(message.index);
        setShown(message.shown);
      } else {
        setIndex(null);
        setNotice(message.message);
      }
    });
    send({ type: 'ready' });
    return stop;
  }, []);
  if (!index) return <p class="empty">{notice}</p>;

  const { groups, totals, firstProblem, problemCount } = index;
  const show = (group: number): void => {
    setShown(group);
    send({ type: 'show', group });
  };
  return (
    <>
      <header>
        <div class="controls">
          <select
            aria-label="Problem"
            value={shown ?? ''}
            onChange={(event) => show(Number(event.currentTarget.value))}
          >
            {groups.map((group) => (
              <option key={group.index} value={group.index}>
                {titleOf(group)}
              </option>
            ))}
          </select>
          <vscode-button secondary onClick={() => send({ type: 'exportPairs' })}>
            Export pairs
          </vscode-button>
          <vscode-button secondary onClick={() => send({ type: 'refresh' })}>
            Refresh
          </vscode-button>
        </div>
        {groups.length > 0 && <p class="aside">{totals}</p>}
        {firstProblem && (
          <p class="unread warning" role="alert">
            {firstProblem.line !== null && `Line ${firstProblem.line + 1}: `}
            {firstProblem.message}
            {problemCount > 1 && ` (and ${counted(problemCount - 1, 'other problem')})`}
          </p>
        )}
      </header>
      {drawn?.group === shown && <TreeView key={shown} tree={drawn.tree} />}
    </>
  );
}

function titleOf(group: ListedGroup): string {
  const fork =
    group.fork && `${group.fork.isClear ? 'fork' : 'possible fork'} at step ${group.fork.step + 1}`;
  return [rateText(group), fork, group.problem?.slice(0, LONGEST_TITLE)].filter(Boolean).join(' · ');
}
