import type { VNode } from 'preact';
import { markText, stepMark, verdictText } from '../../../../server/src/protocol/marks';
import type { ShownTrace } from '../../../../server/src/protocol/panel';
import type { StepReport } from '../../../../server/src/protocol/report';
import { furtherRemarks } from '../../../../server/src/protocol/remarks';
import { RichText } from '../rich-text';
import { FindingView } from './finding';

interface Props {
  readonly step: StepReport;
  readonly index: number;
  readonly shown: ShownTrace;
}

export function StepView({ step, index, shown }: Props): VNode {
  const mark = stepMark(step);
  const findings = shown.trace.findings.filter((finding) => finding.step === index);
  const underlines = findings.flatMap(({ span, severity }) => (span ? [{ ...span, severity }] : []));
  const { reasons, directive } = furtherRemarks(step, findings);
  return (
    <>
      <div class={`mark ${mark.kind}`}>{markText(mark)}</div>
      <div class="body">
        <h2>
          Step {index + 1}{' '}
          <span class="aside">
            {verdictText(step)}
            {step.channel === 'thinking' && ' · thinking'}
          </span>
        </h2>
        <p class="text">
          <RichText text={step.text} underlines={underlines} />
        </p>
        {findings.map((finding, key) => (
          <FindingView key={key} finding={finding} shown={shown} />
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
        {step.note !== null && <p class="aside note">{step.note}</p>}
      </div>
    </>
  );
}
