import { percent } from '../../../server/src/protocol/figures';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export function whole(value: number): string {
  return WHOLE.format(value);
}

export function wholePercent(share: number): string {
  return percent(share, 0);
}

export function lastName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
