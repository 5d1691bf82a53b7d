import type { VNode } from 'preact';
import type { Review, Rubric, Tracks } from '../../../../server/src/protocol/critique';
import { counted } from '../../../../server/src/protocol/figures';
import { RichText } from '../rich-text';

/** What a method has to say of the whole trace. */
export function ReviewView({ review: { rubric, tracks } }: { readonly review: Review }): VNode {
  return (
    <>
      {rubric && <Principles rubric={rubric} />}
      {tracks && <BothTracks tracks={tracks} />}
    </>
  );
}

function Principles({ rubric: { principles, score } }: { readonly rubric: Rubric }): VNode {
  const heading = score === null ? 'Principles' : `Principles · ${Number(score.toFixed(1))} of 10`;
  return (
    <vscode-collapsible heading={heading} open>
      <ul class="review">
        {principles.map(({ text, weight }, key) => (
          <li key={key}>
            <RichText text={text} /> <span class="aside">{Math.round(100 * weight)}%</span>
          </li>
        ))}
      </ul>
    </vscode-collapsible>
  );
}

function BothTracks({ tracks: { leansOn, breadth, depth } }: { readonly tracks: Tracks }): VNode {
  const leaning = ' · the verdicts lean on this';
  return (
    <>
      <vscode-collapsible heading={`Breadth${leansOn === 'breadth' ? leaning : ''}`} open>
        <ul class="review">
          {breadth.map(({ text, mentions }, key) => (
            <li key={key}>
              <RichText text={text} /> <span class="aside">in {counted(mentions, 'outline')}</span>
            </li>
          ))}
        </ul>
      </vscode-collapsible>
      <vscode-collapsible heading={`Depth${leansOn === 'depth' ? leaning : ''}`} open>
        <ul class="review">
          {depth.findings.map((finding, key) => (
            <li key={key}>
              <RichText text={finding} />
            </li>
          ))}
        </ul>
        <details class="solution">
          <summary>The judge's own solution</summary>
          <RichText text={depth.solution} />
        </details>
      </vscode-collapsible>
    </>
  );
}
