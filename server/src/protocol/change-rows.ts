import { type Change, type Comparison, type MeasureName, MEASURES } from './comparison';

interface Scale {
  readonly factor: number;
  readonly digits: number;
  readonly unit: string;
}

const SHARE: Scale = { factor: 100, digits: 1, unit: '%' };
const SCALES: Partial<Record<MeasureName, Scale>> = {
  score: { factor: 100, digits: 1, unit: '' },
  steps: { factor: 1, digits: 1, unit: '' },
  characters: { factor: 1, digits: 0, unit: '' },
};

/** Less the measures that neither run shows. */
export function measureRows(changes: Comparison['changes']): string[][] {
  return (Object.keys(MEASURES) as MeasureName[]).flatMap((name) => {
    const change = changes[name];
    const isAbsent = (name === 'cutOff' || name === 'noAnswer') && change?.old === 0 && change.new === 0;
    return change && !isAbsent ? [changeRow(MEASURES[name], change, SCALES[name])] : [];
  });
}

/** The label, the old and the new figure, the change, its interval, and whether that excludes zero. */
export function changeRow(label: string, change: Change, { factor, digits, unit }: Scale = SHARE): string[] {
  const decimals = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  const figure = (value: number, signDisplay: 'auto' | 'exceptZero'): string =>
    (factor * value).toLocaleString('en', { ...decimals, signDisplay });
  const { interval } = change;
  return [
    label,
    figure(change.old, 'auto') + unit,
    figure(change.new, 'auto') + unit,
    figure(change.difference, 'exceptZero'),
    interval ? `${figure(interval.low, 'exceptZero')} to ${figure(interval.high, 'exceptZero')}` : '–',
    interval && (interval.low > 0 || interval.high < 0) ? 'beyond noise' : '',
  ];
}
