import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { type ListedGroup, rateText } from '../../../../server/src/protocol/credit';
import type { CreditView } from '../../../../server/src/protocol/pages';
import { FailureList, Header } from '../header';
import { send, startPage, useSaved } from '../host';
import { TreeView } from './tree';
import './credit.css';

const LONGEST_TITLE = 110;

startPage(CreditPage);

function CreditPage({ index, drawn, ...page }: CreditView): VNode {
  // The trees of a run that can no longer be read would be stale.
  const { groups = [], totals, failures, failureCount } = (page.work?.state !== 'failed' && index) || {};
  const [chosen, choose] = useSaved<string | null>('problem', null);
  const key = (groups.find((group) => group.key === chosen) ?? groups[0])?.key;
  useEffect(() => {
    if (key === undefined) return;
    // The first problem stays on show when a change gives another a surer fork.
    if (chosen === null) choose(key);
    send({ type: 'draw', key });
  }, [index, key]);
  return (
    <>
      <Header {...page} facts={groups.length > 0 && totals}>
        <vscode-button secondary disabled={groups.length === 0} onClick={() => send({ type: 'exportPairs' })}>
          Export pairs
        </vscode-button>
      </Header>
      <FailureList failures={failures} count={failureCount} isAll={groups.length === 0} />
      <select aria-label="Problem" value={key} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {groups.map((group) => (
          <option key={group.index} value={group.key}>
            {titleOf(group)}
          </option>
        ))}
      </select>
      {drawn?.tree && drawn.key === key && <TreeView key={key} tree={drawn.tree} />}
    </>
  );
}

function titleOf(group: ListedGroup): string {
  const fork =
    group.fork && `${group.fork.isClear ? 'fork' : 'possible fork'} at step ${group.fork.step + 1}`;
  return [rateText(group), fork, group.problem?.slice(0, LONGEST_TITLE)].filter(Boolean).join(' · ');
}
