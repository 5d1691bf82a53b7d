import type { VNode } from 'preact';
import { type GateResult, gateText } from '../../../../server/src/protocol/gates';
import type { Match, RankedGroup, RankedSample } from '../../../../server/src/protocol/ranking';
import { Figures } from '../figures';
import { withDelimiters } from '../pieces';
import { Problem, RichText } from '../rich-text';
import { Answer, openSample, ScoreMark } from '../runs/cells';
import { wholePercent } from '../words';

/** One problem's samples, the pick first, with what rejected any of them. */
export function GroupView({ group }: { readonly group: RankedGroup }): VNode {
  const { problem, note, samples, answers, gates, matches, best, isTie } = group;
  const reference = samples.find((sample) => sample.reference !== null)?.reference;
  const statesConfidence = samples.some(({ confidence }) => confidence !== null);
  const heading = [
    'Sample',
    'Answer',
    <span title="How many of the accepted samples give this answer">Votes</span>,
    <span title="This answer's share of the weighted vote">Weight</span>,
    ...(statesConfidence ? ['Confidence'] : []),
    'Score',
    'Remarks',
  ];
  const rows = samples.map((sample, index) => {
    const tally = answers[sample.answerIndex ?? -1];
    return [
      <button class="link" onClick={() => openSample(sample)}>
        {sample.id}
      </button>,
      <Answer trace={sample} />,
      tally?.votes,
      tally && wholePercent(tally.weight),
      ...(statesConfidence ? [sample.confidence !== null && wholePercent(sample.confidence)] : []),
      <ScoreMark trace={sample} />,
      <>
        {index === 0 && best !== null && <strong>{isTie ? 'The pick, after a tie' : 'The pick'} </strong>}
        {sample.isRejected && <strong class="toned error">Rejected </strong>}
        <span class="aside">{sample.rules.join(', ')}</span>
        {sample.gates.map(gateLine)}
      </>,
    ];
  });
  return (
    <>
      <Problem text={problem} />
      {reference && (
        <p class="aside">
          Expected: <RichText text={withDelimiters(reference)} />
        </p>
      )}
      {note !== null && <p class="toned warning">{note}</p>}
      {gates.map(gateLine)}
      <Figures heading={heading} rows={rows} />
      {matches.length > 0 && (
        <div>
          <h2>Matches</h2>
          {matches.map((match) => matchView(match, samples))}
        </div>
      )}
    </>
  );
}

function gateLine(gate: GateResult): VNode | false {
  return gate.status !== 'passed' && <p class="toned error">Gate {gateText(gate)}</p>;
}

const HOW: Readonly<Record<Match['decidedBy'], string>> = {
  judge: 'wins',
  tie: 'goes on by its score',
  failed: 'goes on by its score, as the judge failed',
};

function matchView(match: Match, samples: readonly RankedSample[]): VNode {
  const { round, sides, winner, votes, decidedBy, basis, reason } = match;
  const [first, second, winning] = [...sides, winner].map((index) => samples[index]?.id);
  return (
    <details>
      <summary>
        Round {round + 1}: {first} {votes.join('–')} {second}.{' '}
        <span class="aside">
          {winning} {HOW[decidedBy]}.
        </span>
      </summary>
      {[basis, reason].filter(Boolean).map((text, key) => (
        <p key={key} class="grounds">
          <RichText text={text} />
        </p>
      ))}
    </details>
  );
}
