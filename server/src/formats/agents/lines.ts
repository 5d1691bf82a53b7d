import type { Span } from '../../core/text/span';
import type { Value } from '../tree/value';

export const OUT_OF_ORDER =
  'The lines are out of order in the file, and were read in the order in which they happened.';

/** A line without a time stays behind the one above it. */
export function inTimeOrder(lines: readonly Value[]): Value[] {
  let time = 0;
  return lines
    .map((line) => ({ line, time: (time = Date.parse(line.at('timestamp').text ?? '') || time) }))
    .sort((a, b) => a.time - b.time)
    .map(({ line }) => line);
}

/** From the first of some values to the last. */
export function spanOver(values: readonly Value[]): Span {
  return values
    .map(({ span }) => span)
    .reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
}
