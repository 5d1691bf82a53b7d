import type { VNode } from 'preact';
import type { Comparison } from '../../../../server/src/protocol/comparison';
import { counted } from '../../../../server/src/protocol/figures';
import type { ComparisonView } from '../../../../server/src/protocol/pages';
import { FailureList, Header } from '../header';
import { send, startPage } from '../host';
import { whole } from '../words';
import { Changes } from './changes';
import { Pairs } from './pairs';
import { replayFacts, Replays } from './replays';
import { triedFacts, TryNotices } from './tried';
import './comparison.css';

startPage(ComparisonPage);

function ComparisonPage({ comparison, tried, pairText = null, names = [], ...page }: ComparisonView): VNode {
  const replays = tried?.replays ?? [];
  const facts = [
    ...(comparison ? factsOf(comparison) : []),
    ...replayFacts(replays),
    ...(tried ? triedFacts(tried) : []),
  ];
  return (
    <>
      <Header
        {...page}
        heading={<Runs names={names} />}
        critiques={comparison?.critiques}
        facts={facts.join(' · ')}
      >
        {!tried && (
          <vscode-button secondary onClick={() => send({ type: 'swap' })}>
            Swap old and new
          </vscode-button>
        )}
      </Header>
      {tried ? (
        <TryNotices {...tried} />
      ) : (
        <FailureList failures={comparison?.problems} isAll={comparison?.pairs.length === 0} />
      )}
      {comparison && <Changes {...comparison} />}
      {comparison && comparison.pairs.length + comparison.unpaired.length > 0 && (
        <Pairs comparison={comparison} text={pairText} names={names} />
      )}
      {replays.length > 0 && <Replays replays={replays} />}
    </>
  );
}

function Runs({ names: [old, now] }: { readonly names: readonly string[] }): VNode {
  return (
    <>
      <span class="run-tag">Old</span> {old} → <span class="run-tag new">New</span> {now}
    </>
  );
}

function factsOf({ pairs, worse, better, unpaired, scorer }: Comparison): string[] {
  return [
    `${counted(pairs.length, 'pair')}: ${whole(worse.length)} worse, ${whole(better.length)} better in the new run`,
    ...(unpaired.length > 0 ? [`${counted(unpaired.length, 'trace')} with no partner`] : []),
    `scorer: ${scorer}`,
  ];
}
