import type { VNode } from 'preact';
import { type GateResult, gateText } from '../../../../server/src/protocol/gates';
import type { Match, RankedGroup, RankedSample } from '../../../../server/src/protocol/ranking';
import { RichText } from '../rich-text';
import { Answer, ScoreMark } from '../runs/cells';
import { wholePercent } from '../runs/words';
import { send } from './host';

export function openSample(trace: RankedSample): void {
  send({ type: 'open', trace, step: trace.firstError, takeFocus: true });
}

/** One problem's samples, the pick first, with what rejected any of them. */
export function GroupView({ group }: { readonly group: RankedGroup }): VNode {
  const { problem, note, samples, answers, gates, matches, best, isTie } = group;
  const reference = samples.find((sample) => sample.reference !== null)?.reference;
  const statesConfidence = samples.some(({ confidence }) => confidence !== null);
  return (
    <section class="detail" aria-label="The problem's samples" tabIndex={0}>
      <p class="problem">
        {problem === null ? (
          <span class="aside">The problem is not known.</span>
        ) : (
          <RichText text={problem} />
        )}
      </p>
      {reference && <p class="aside">Expected: {reference}</p>}
      {note !== null && <p class="toned warning">{note}</p>}
      <Gates gates={gates} />
      <table class="figures samples">
        <thead>
          <tr>
            <th>Sample</th>
            <th>Answer</th>
            <th title="How many of the accepted samples give this answer">Votes</th>
            <th title="This answer's share of the weighted vote">Weight</th>
            {statesConfidence && <th>Confidence</th>}
            <th>Score</th>
            <th>Remarks</th>
          </tr>
        </thead>
        <tbody>
          {samples.map((sample, index) => {
            const tally = answers[sample.answerIndex ?? -1];
            return (
              <tr key={index}>
                <td>
                  <button class="link" onClick={() => openSample(sample)}>
                    {sample.id}
                  </button>
                </td>
                <td>
                  <Answer trace={sample} />
                </td>
                <td>{tally?.votes}</td>
                <td>{tally && wholePercent(tally.weight)}</td>
                {statesConfidence && <td>{sample.confidence !== null && wholePercent(sample.confidence)}</td>}
                <td>
                  <ScoreMark trace={sample} />
                </td>
                <td>
                  {index === 0 && best !== null && (
                    <strong>{isTie ? 'The pick, after a tie' : 'The pick'} </strong>
                  )}
                  {sample.isRejected && <strong class="toned error">Rejected </strong>}
                  <span class="aside">{sample.rules.join(', ')}</span>
                  <Gates gates={sample.gates} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {matches.length > 0 && (
        <div>
          <h2>Matches</h2>
          {matches.map((match, key) => (
            <MatchView key={key} match={match} samples={samples} />
          ))}
        </div>
      )}
    </section>
  );
}

function Gates({ gates }: { readonly gates: readonly GateResult[] }): VNode {
  return (
    <>
      {gates
        .flatMap((gate) => gateText(gate) ?? [])
        .map((text, key) => (
          <p key={key} class="toned error">
            Gate {text}
          </p>
        ))}
    </>
  );
}

const HOW: Readonly<Record<Match['decidedBy'], string>> = {
  judge: 'wins',
  tie: 'goes on by its score',
  failed: 'goes on by its score, as the judge failed',
};

function MatchView({
  match,
  samples,
}: {
  readonly match: Match;
  readonly samples: readonly RankedSample[];
}): VNode {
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
