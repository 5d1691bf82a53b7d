import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../../../server/src/protocol/figures';
import { markText, stepMark, stepsToLookAt, verdictText } from '../../../../server/src/protocol/marks';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { Call } from '../call';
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
  return (
    <Paged from={from} to={to}>
      {(index) => <Step trace={trace} index={index} />}
    </Paged>
  );
}

interface PagedProps extends Omit<Props, 'trace'> {
  readonly children: (index: number) => VNode;
}

export function Paged({ from, to, children: item }: PagedProps): VNode {
  const [end, setEnd] = useState(from + STEPS_AT_ONCE);
  return (
    <ol class="steps">
      {Array.from({ length: Math.min(to, end) - from }, (_, offset) => (
        <li key={offset}>{item(from + offset)}</li>
      ))}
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

export function Step({
  trace,
  index,
}: {
  readonly trace: TraceReport;
  readonly index: number;
}): VNode | null {
  const step = trace.steps[index];
  if (!step) return null;
  const mark = stepMark(step, stepsToLookAt(trace).includes(index));
  const findings = trace.findings.filter((finding) => finding.step === index);
  const underlines = findings.flatMap(({ span, severity }) => (span ? [{ ...span, severity }] : []));
  return (
    <div class={`step ${mark.kind}`} style={toneStyle(mark)}>
      <p class="aside">
        Step {index + 1}{' '}
        <span class="toned score" title={verdictText(step, mark.kind === 'suspect')}>
          {markText(mark)}
        </span>
      </p>
      {step.call ? (
        <Call step={step} underlines={underlines} />
      ) : (
        <RichText text={step.text} underlines={underlines} />
      )}
      {findings.map(({ severity, message }, key) => (
        <p key={key} class={`toned ${severity}`}>
          {message}
        </p>
      ))}
    </div>
  );
}
