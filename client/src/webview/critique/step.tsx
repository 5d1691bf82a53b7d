import type { VNode } from 'preact';
import { isFromJudge } from '../../../../server/src/protocol/judging';
import { markText, stepMark, verdictText } from '../../../../server/src/protocol/marks';
import { furtherRemarks, sourceHeading, suspectRank } from '../../../../server/src/protocol/remarks';
import { Call } from '../call';
import { RichText } from '../rich-text';
import { DismissedView, FindingView } from './finding';
import { JudgementView, type StepProps } from './judgement';
import { Quoted } from './quoted';
import { toneStyle } from '../tone';

export function StepView(props: StepProps): VNode {
  const { step, index, shown } = props;
  const rank = suspectRank(shown.trace, index);
  const mark = stepMark(step, rank !== null);
  const findings = shown.trace.findings.filter((finding) => finding.step === index);
  const skipped = ownNumberLength(step.text, index + 1);
  const underlines = findings.flatMap(({ span, severity }) =>
    span ? [{ start: span.start - skipped, end: span.end - skipped, severity }] : [],
  );
  const { source, unseen = [] } = step.support ?? {};
  const marked = unseen.map(({ start, end }) => ({ start: start - skipped, end: end - skipped }));
  const { reasons, directive } = furtherRemarks(step, findings);
  const standing = [
    mark.kind !== 'unscored' && verdictText(step, rank !== null),
    rank !== null && `the ${rank}`,
    step.call ? 'tool call' : step.channel === 'thinking' && 'thinking',
  ];
  return (
    <>
      <div class={`mark ${mark.kind}`} style={toneStyle(mark)}>
        {markText(mark)}
      </div>
      <div class="body">
        <h2>
          Step {index + 1} <span class="aside">{standing.filter(Boolean).join(' · ')}</span>
        </h2>
        {step.call ? (
          <Call step={step} underlines={underlines} />
        ) : (
          <p class="text">
            <RichText text={step.text.slice(skipped)} underlines={underlines} marked={marked} />
          </p>
        )}
        {source && (
          <p class="aside">
            {sourceHeading(source)} <Quoted {...source} isVerbatim />
          </p>
        )}
        {findings
          .filter((finding) => !isFromJudge(finding))
          .map((finding, key) => (
            <FindingView key={key} finding={finding} shown={shown} />
          ))}
        {shown.trace.dismissed
          .filter((finding) => finding.step === index)
          .map((finding, key) => (
            <DismissedView key={key} finding={finding} />
          ))}
        {reasons.length > 0 && (
          <ul class="reasons aside">
            {reasons.map((reason) => (
              <li key={reason}>
                <RichText text={reason} />
              </li>
            ))}
          </ul>
        )}
        {directive !== null && <p class="aside">{directive}</p>}
        {step.note !== null && mark.kind !== 'unscored' && <p class="aside note">{step.note}</p>}
        <JudgementView {...props} />
      </div>
    </>
  );
}

const STEP_NUMBER = /^(?:step (\d+)[:.]|(\d+)[.)]) +/i;

/** The heading already gives the step's number. Any other number is the trace's own, and stays. */
function ownNumberLength(text: string, number: number): number {
  const match = STEP_NUMBER.exec(text);
  return match && Number(match[1] ?? match[2]) === number ? match[0].length : 0;
}
