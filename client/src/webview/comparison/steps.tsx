import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../../server/src/protocol/figures';
import { markText, stepMark, stepsToLookAt, verdictText } from '../../../../server/src/protocol/marks';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { RichText } from '../rich-text';
import { toneStyle } from '../tone';

interface Props {
  readonly trace: TraceReport;
  readonly from: number;
  readonly to: number;
}

/** Typesetting hundreds of steps at once would hold up the list beside them. */
const STEPS_AT_ONCE = 30;

export function Steps({ trace, from, to }: Props): VNode {
  const [end, setEnd] = useState(from + STEPS_AT_ONCE);
  return (
    <ol class="steps">
      {trace.steps.slice(from, Math.min(to, end)).map((step, offset) => {
        const mark = stepMark(step, stepsToLookAt(trace).includes(from + offset));
        const findings = trace.findings.filter((finding) => finding.step === from + offset);
        const underlines = findings.flatMap(({ span, severity }) => (span ? [{ ...span, severity }] : []));
        return (
          <li key={offset} class={mark.kind} style={toneStyle(mark)}>
            <p class="aside">
              Step {from + offset + 1}{' '}
              <span class="toned score" title={verdictText(step, mark.kind === 'suspect')}>
                {markText(mark)}
              </span>
            </p>
            <RichText text={step.text} underlines={underlines} />
            {findings.map(({ severity, message }, key) => (
              <p key={key} class={`toned ${severity}`}>
                {message}
              </p>
            ))}
          </li>
        );
      })}
      {end < to && (
        <li>
          <button class="link" onClick={() => setEnd(end + STEPS_AT_ONCE)}>
            Show more of the {counted(to - end, 'step')} left
          </button>
        </li>
      )}
    </ol>
  );
}
