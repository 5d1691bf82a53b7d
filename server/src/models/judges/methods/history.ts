import { sum } from '../../../core/statistics/statistics';
import type { Reasoning } from '../../../core/trace/trace';

/** Models attend poorly to more. Each call also repeats it, so without a bound cost would grow with length squared. */
export const LONGEST_HISTORY = 48_000;

/** How much of a trace one of several calls shows, in characters. Every step needs all the passages. */
export function longestMaterial({ events }: Reasoning): number {
  return LONGEST_HISTORY + sum(events.map(({ kind, text }) => (kind === 'passage' ? text.text.length : 0)));
}
