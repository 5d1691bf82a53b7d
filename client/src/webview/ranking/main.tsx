import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { counted, percent } from '../../../../server/src/protocol/figures';
import { usageText } from '../../../../server/src/protocol/judging';
import type { RankingView } from '../../../../server/src/protocol/pages';
import {
  RANK_METHODS,
  type RankChoices,
  type Ranking,
  type RankMethod,
} from '../../../../server/src/protocol/ranking';
import { FailureList, Header, Note } from '../header';
import { send, startPage, useSaved } from '../host';
import { Choices } from '../runs/choices';
import { whole, wholePercent } from '../words';
import { Accuracy } from './accuracy';
import { Groups } from './groups';
import './ranking.css';

const METHOD_NAMES: Readonly<Record<RankMethod, string>> = {
  best: 'Best score',
  vote: 'Majority vote',
  'weighted-vote': 'Weighted vote',
  confidence: 'Stated confidence',
  rlcr: 'RLCR reward',
  knockout: "A judge's knockout",
};

const BY_SCORE: readonly RankMethod[] = ['best', 'weighted-vote', 'rlcr'];

const TABS = [
  { name: 'picks', title: 'Picks' },
  { name: 'accuracy', title: 'Accuracy of each method' },
] as const;

startPage(RankingPage);

function RankingPage({ ranking, ...page }: RankingView): VNode {
  const [choices, setChoices] = useSaved<RankChoices>('choices', { by: 'best', usesJudge: false });
  const rank = (by: RankMethod, usesJudge = by === 'knockout'): void => {
    setChoices({ by, usesJudge });
    send({ type: 'rank', choices: { by, usesJudge } });
  };
  useEffect(() => {
    if (!choices.usesJudge) rank(choices.by);
  }, []);
  const [tab, setTab] = useSaved<'picks' | 'accuracy'>('tab', 'picks');
  const curves = ranking?.accuracy && ranking.accuracy.sizes.length > 1 ? ranking.accuracy : null;
  const groups = ranking?.groups ?? [];
  const samples = groups.flatMap((group) => group.samples);
  const unscored = samples.filter(({ score }) => score === null).length;
  const hasOpenGates = samples.some(({ gates }) => gates.some(({ status }) => status === 'not-evaluated'));
  return (
    <>
      <Header
        {...page}
        facts={ranking && factsOf(ranking)}
        critiques={ranking?.critiques}
        onReload={() => rank(choices.by, choices.usesJudge)}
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
          disabled={page.work?.state !== 'done' || groups.every(({ best }) => best === null)}
          onClick={() => send({ type: 'exportPicks' })}
        >
          Export picks…
        </vscode-button>
      </Header>
      <FailureList failures={ranking?.problems} isAll={groups.length === 0} />
      {!page.work && choices.usesJudge && <Note>This ranking asks a judge, so it waits for Reload.</Note>}
      {hasOpenGates && !choices.usesJudge && (
        <Note>
          A gate that is not evaluated does not pass.{' '}
          <button class="link" onClick={() => rank(choices.by, true)}>
            Put the gates' questions to the judge…
          </button>
        </Note>
      )}
      {groups.length > 0 && groups.length === samples.length && (
        <Note>Each problem has one sample, so there is nothing to choose between.</Note>
      )}
      {unscored > 0 && BY_SCORE.includes(choices.by) && (
        <Note>
          {unscored === samples.length ? 'No sample has a' : `${whole(unscored)} of the samples have no`}{' '}
          score. Where most of a problem's samples have none, the vote picks among those with no error.
        </Note>
      )}
      {curves && <Choices label="Section" look="tabs" choices={TABS} chosen={tab} onChoose={setTab} />}
      {curves && tab === 'accuracy' ? (
        <Accuracy accuracy={curves} hasRejections={samples.some(({ isRejected }) => isRejected)} />
      ) : (
        groups.length > 0 && <Groups groups={groups} />
      )}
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
