import type { VNode } from 'preact';
import { markText, stepMark, stepsToLookAt, verdictText } from '../../../../server/src/protocol/marks';
import type { TraceReport } from '../../../../server/src/protocol/report';
import { toneStyle } from '../tone';

interface Props {
  readonly trace: TraceReport;
  readonly selected: number | null;
  readonly onSelect: (step: number) => void;
}

/** With more bars than this, only faults and the selection have room for a label. */
const MOST_LABELLED_BARS = 14;
const MOST_AXIS_LABELS = 12;

/** A picture of the step list, which holds the same figures for the keyboard and screen readers. */
export function ScoreChart({ trace, selected, onSelect }: Props): VNode | null {
  const [{ steps }, suspects] = [trace, stepsToLookAt(trace)];
  if (steps.every(({ score }) => score === null)) return null;
  const isDense = steps.length > MOST_LABELLED_BARS;
  const axisStride = isDense ? 5 * Math.ceil(steps.length / MOST_AXIS_LABELS / 5) : 1;
  return (
    <div class={isDense ? 'chart dense' : 'chart'} role="img" aria-label="The score of each step">
      {steps.map((step, index) => {
        const mark = stepMark(step, suspects.includes(index));
        return (
          <div
            key={index}
            class={`column ${mark.kind}${index === selected ? ' selected' : ''}`}
            style={toneStyle(mark)}
            title={`Step ${index + 1}: ${markText(mark)}, ${verdictText(step, mark.kind === 'suspect')}`}
            onClick={() => onSelect(index)}
          >
            <div class="bar" style={{ '--points': stepMark(step).points ?? 0 }}>
              <span class="value">{markText(mark)}</span>
            </div>
            {(index === 0 || (index + 1) % axisStride === 0) && <span class="tick">{index + 1}</span>}
          </div>
        );
      })}
    </div>
  );
}
