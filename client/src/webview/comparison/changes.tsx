import type { ComponentChildren, VNode } from 'preact';
import {
  type Change,
  type Comparison,
  type MeasureName,
  MEASURES,
} from '../../../../server/src/protocol/comparison';
import { counted } from '../../../../server/src/protocol/figures';
import { Figures } from '../figures';
import { FaultTitle } from '../runs/cells';
import { whole } from '../words';

interface Scale {
  readonly factor: number;
  readonly digits: number;
  readonly unit: string;
  /** Which way is better; 0 for neither. */
  readonly better: 1 | 0 | -1;
}

const ROWS_IN_A_TABLE = 4;
const HEADING = ['Old', 'New', 'Change', 'Interval'];
const FAULT_SHARE: Scale = { factor: 100, digits: 1, unit: '%', better: -1 };
const SCALES: Readonly<Record<MeasureName, Scale>> = {
  accuracy: { ...FAULT_SHARE, better: 1 },
  score: { factor: 100, digits: 1, unit: '', better: 1 },
  provedError: FAULT_SHARE,
  cutOff: FAULT_SHARE,
  noAnswer: FAULT_SHARE,
  steps: { factor: 1, digits: 1, unit: '', better: 0 },
  characters: { factor: 1, digits: 0, unit: '', better: 0 },
};

export function Changes({ changes, faults }: Comparison): VNode | null {
  const measures = (Object.keys(MEASURES) as MeasureName[]).flatMap((name) => {
    const [change, scale] = [changes[name], SCALES[name]];
    const isAbsent = scale === FAULT_SHARE && change?.old === 0 && change.new === 0;
    return change && !isAbsent ? [rowOf(MEASURES[name], change, scale)] : [];
  });
  const groups = faults.map((fault) => {
    const [name, , , ...figures] = rowOf(<FaultTitle {...fault} />, fault, FAULT_SHARE);
    return [name, whole(fault.counts.old), whole(fault.counts.new), ...figures];
  });
  if (measures.length === 0) return null;
  // Side by side, so that the pairs below keep most of a small window.
  const half =
    groups.length > 0 ? measures.length : Math.max(ROWS_IN_A_TABLE, Math.ceil(measures.length / 2));
  return (
    <details class="band" open>
      <summary>
        Changes <span class="aside">with paired 95% intervals. A change in bold is beyond noise.</span>
      </summary>
      <div class="changes">
        {[measures.slice(0, half), measures.slice(half)].map(
          (rows, key) =>
            rows.length > 0 && <Figures key={key} heading={['Measure', ...HEADING]} rows={rows} />,
        )}
        {groups.length > 0 && (
          <div class="fault-changes" role="region" aria-label="What goes wrong" tabIndex={0}>
            <Figures
              heading={['What goes wrong', 'Old', 'New', 'Change in share', 'Interval']}
              rows={groups}
            />
          </div>
        )}
      </div>
    </details>
  );
}

function rowOf(
  name: ComponentChildren,
  change: Change,
  { factor, digits, unit, better }: Scale,
): ComponentChildren[] {
  const precision = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const figure = (value: number, signDisplay: 'auto' | 'exceptZero' = 'exceptZero'): string =>
    (factor * value).toLocaleString('en', { ...precision, signDisplay }).replace('-', '−');
  const { difference, interval, problemCount } = change;
  const tone = better === 0 ? '' : better * difference > 0 ? 'toned right' : 'toned error';
  const isBeyondNoise = interval && (interval.low > 0 || interval.high < 0);
  return [
    <span title={`Over ${counted(problemCount, 'problem')}`}>{name}</span>,
    figure(change.old, 'auto') + unit,
    figure(change.new, 'auto') + unit,
    isBeyondNoise ? <strong class={tone}>{figure(difference)}</strong> : figure(difference),
    <span class="aside">
      {interval ? `${figure(interval.low)} to ${figure(interval.high)}` : 'too few problems'}
    </span>,
  ];
}
