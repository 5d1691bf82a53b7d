import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Comparison } from '../../../../server/src/protocol/comparison';
import { counted } from '../../../../server/src/protocol/figures';
import type { PairText, Standing } from '../../../../server/src/protocol/run-pages';
import { ReportHeader } from '../runs/report-header';
import { whole } from '../runs/words';
import { Changes } from './changes';
import { listen, send } from './host';
import { Lists } from './lists';

export function ComparisonPage(): VNode | null {
  const [standing, setStanding] = useState<Standing | null>(null);
  const [comparison, setComparison] = useState<Comparison | null>(null);
  const [text, setText] = useState<PairText | null>(null);
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'work') setStanding(message);
      else setText(message.type === 'pair' ? message.pair : null);
      if (message.type === 'result') setComparison(message.result);
    });
    send({ type: 'ready' });
    return stop;
  }, []);
  if (!standing) return null;

  return (
    <>
      <ReportHeader
        title={standing.names.join(' → ')}
        facts={comparison && factsOf(comparison)}
        work={standing.work}
        problems={comparison?.problems ?? []}
        isEmpty={comparison?.pairs.length === 0}
        send={send}
      >
        <vscode-button secondary onClick={() => send({ type: 'swap' })}>
          Swap old and new
        </vscode-button>
      </ReportHeader>
      {comparison && <Changes comparison={comparison} />}
      {comparison && comparison.pairs.length + comparison.unpaired.length > 0 && (
        <Lists comparison={comparison} text={text} names={standing.names} />
      )}
    </>
  );
}

function factsOf({ pairs, worse, better, unpaired, scorer }: Comparison): string {
  return [
    `${counted(pairs.length, 'pair')}: ${whole(worse.length)} worse, ${whole(better.length)} better`,
    ...(unpaired.length > 0 ? [`${counted(unpaired.length, 'trace')} with no partner`] : []),
    `scorer: ${scorer}`,
  ].join(' · ');
}
