import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, percent } from '../../../../server/src/protocol/figures';
import { usageText } from '../../../../server/src/protocol/judging';
import { RANK_METHODS, type Ranking, type RankMethod } from '../../../../server/src/protocol/ranking';
import type { Standing } from '../../../../server/src/protocol/run-pages';
import type { RankChoices } from '../../../../server/src/protocol/run-requests';
import { Notice } from '../runs/notices';
import { ReportHeader } from '../runs/report-header';
import { wholePercent } from '../runs/words';
import { Accuracy } from './accuracy';
import { Groups } from './groups';
import { listen, send } from './host';

const METHOD_NAMES: Readonly<Record<RankMethod, string>> = {
  best: 'Best score',
  vote: 'Majority vote',
  'weighted-vote': 'Weighted vote',
  confidence: 'Stated confidence',
  rlcr: 'RLCR reward',
  knockout: "A judge's knockout",
};

export function RankingPage(): VNode | null {
  const [standing, setStanding] = useState<Standing | null>(null);
  const [ranking, setRanking] = useState<Ranking | null>(null);
  const [choices, setChoices] = useState<RankChoices | null>(null);
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'work') setStanding(message);
      else if (message.type === 'choices') setChoices(message.choices);
      else setRanking(message.result);
    });
    send({ type: 'ready' });
    return stop;
  }, []);
  if (!standing || !choices) return null;

  const rank = (by: RankMethod, usesJudge = by === 'knockout'): void => {
    setChoices({ by, usesJudge });
    send({ type: 'rank', choices: { by, usesJudge } });
  };
  const groups = ranking?.groups ?? [];
  const hasOpenGates = groups.some(({ samples }) =>
    samples.some(({ gates }) => gates.some(({ status }) => status === 'not-evaluated')),
  );
  return (
    <>
      <ReportHeader
        title={standing.names.join()}
        facts={ranking && factsOf(ranking)}
        work={standing.work}
        problems={ranking?.problems ?? []}
        isEmpty={groups.length === 0}
        send={send}
      >
        <label for="by">Pick by</label>
        <select
          id="by"
          value={choices.by}
          title={RANK_METHODS[choices.by]}
          onChange={({ currentTarget }) => rank(currentTarget.value as RankMethod)}
        >
          {Object.entries(METHOD_NAMES).map(([method, name]) => (
            <option key={method} value={method}>
              {name}
            </option>
          ))}
        </select>
        <vscode-button
          secondary
          disabled={standing.work.state !== 'done' || groups.every(({ best }) => best === null)}
          onClick={() => send({ type: 'exportPicks' })}
        >
          Export picks…
        </vscode-button>
      </ReportHeader>
      {hasOpenGates && !choices.usesJudge && (
        <Notice tone="info">
          A gate that is not evaluated does not pass.{' '}
          <button class="link" onClick={() => rank(choices.by, true)}>
            Put the gates' questions to the judge…
          </button>
        </Notice>
      )}
      {groups.length > 0 && groups.every(({ samples }) => samples.length === 1) && (
        <Notice tone="info">Each problem has one sample, so there is nothing to choose between.</Notice>
      )}
      {ranking?.accuracy && (
        <Accuracy
          accuracy={ranking.accuracy}
          hasRejections={groups.some(({ samples }) => samples.some(({ isRejected }) => isRejected))}
        />
      )}
      {groups.length > 0 && <Groups groups={groups} />}
    </>
  );
}

function factsOf({ groups, accuracy, usage, scorer }: Ranking): string {
  const samples = groups.reduce((sum, group) => sum + group.samples.length, 0);
  const picked = accuracy?.picked;
  return [
    `${counted(samples, 'sample')} of ${counted(groups.length, 'problem')}`,
    picked &&
      `the pick is right in ${percent(picked.value)} (95% interval ${wholePercent(picked.low)} to ${wholePercent(picked.high)})`,
    usage && usageText(usage),
    `scorer: ${scorer}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
