import type { VNode } from 'preact';
import {
  type Change,
  type Comparison,
  type MeasureName,
  MEASURES,
} from '../../../../server/src/protocol/comparison';
import { counted } from '../../../../server/src/protocol/figures';

interface Scale {
  readonly factor: number;
  readonly digits: number;
  readonly unit: string;
  /** Which way is better; 0 for neither. */
  readonly better: 1 | 0 | -1;
}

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

type Line = readonly [name: string, change: Change, scale: Scale];

export function Changes({
  comparison: { changes, errorKinds },
}: {
  readonly comparison: Comparison;
}): VNode | null {
  const measures = (Object.keys(MEASURES) as MeasureName[]).flatMap((name): Line[] => {
    const [change, scale] = [changes[name], SCALES[name]];
    const isAbsent = scale === FAULT_SHARE && change?.old === 0 && change.new === 0;
    return change && !isAbsent ? [[MEASURES[name], change, scale]] : [];
  });
  if (measures.length === 0) return null;
  return (
    <details class="band" open>
      <summary>
        Changes <span class="aside">with paired 95% intervals. A change in bold is beyond noise.</span>
      </summary>
      <div class="changes">
        <ChangeTable title="Measure" lines={measures} />
        {errorKinds.length > 0 && (
          <ChangeTable title="Traces with" lines={errorKinds.map((kind) => [kind.rule, kind, FAULT_SHARE])} />
        )}
      </div>
    </details>
  );
}

function ChangeTable({ title, lines }: { readonly title: string; readonly lines: readonly Line[] }): VNode {
  return (
    <table class="figures">
      <thead>
        <tr>
          {[title, 'Old', 'New', 'Change', 'Interval'].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(([name, change, { factor, digits, unit, better }]) => {
          const figure = (value: number, signDisplay: 'auto' | 'exceptZero' = 'exceptZero'): string =>
            (factor * value)
              .toLocaleString('en', {
                minimumFractionDigits: digits,
                maximumFractionDigits: digits,
                signDisplay,
              })
              .replace('-', '−');
          const { difference, interval, problemCount } = change;
          const tone = better === 0 ? '' : better * difference > 0 ? 'toned right' : 'toned error';
          return (
            <tr key={name} title={`Over ${counted(problemCount, 'problem')}`}>
              <th scope="row">{name}</th>
              <td>{figure(change.old, 'auto') + unit}</td>
              <td>{figure(change.new, 'auto') + unit}</td>
              <td>
                {interval && (interval.low > 0 || interval.high < 0) ? (
                  <strong class={tone}>{figure(difference)}</strong>
                ) : (
                  figure(difference)
                )}
              </td>
              <td class="aside">
                {interval ? `${figure(interval.low)} to ${figure(interval.high)}` : 'too few problems'}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
