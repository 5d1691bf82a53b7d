import { toReal } from '../../maths/compute/value';
import { literalsOf } from '../../maths/expression';
import { printValue } from '../../maths/write/print';
import { groupBy } from '../../text/group-by';
import { contains } from '../../text/span';
import { mentionAt, type Written } from './changes';
import { isOrdinal, type Line } from './script';
import type { Spot } from './uses';

export interface StaleSpot extends Spot {
  /** The old value that stands there; null for a result that is worked out from one. */
  readonly value: Written | null;
}

/** Where some lines still hold one of the old values, or a result that derives from one. */
export function staleSpots(lines: readonly Line[], values: readonly Written[]): StaleSpot[] {
  const spots: StaleSpot[] = [];
  const byNumber = groupBy(values, ({ parts }) => toReal(parts[0]));
  const derived = new Set<string>();
  for (const line of lines) {
    const own: StaleSpot[] = [];
    line.numbers.forEach((literal, index) => {
      const number = toReal(literal.value);
      const value =
        byNumber.get(number)?.find((old) => mentionAt(line.text, line.numbers, index, old)) ?? null;
      if (
        (value !== null || (derived.size > 0 && derived.has(literal.value.toFraction()))) &&
        !isOrdinal(line, literal)
      )
        own.push({ line, span: literal.span, value });
    });
    if (own.length === 0) continue;
    for (const spot of own) spots.push(spot);
    const usesStale = line.links.some(({ left }) => own.some(({ span }) => contains(left.span, span)));
    const result = usesStale ? line.links.at(-1)?.right : undefined;
    for (const literal of result ? literalsOf(result) : []) derived.add(literal.value.toFraction());
  }
  return spots;
}

/** Without a sign or separators, as a recheck note lists it. */
export function writtenText({ parts }: Written): string {
  return parts.map(printValue).join('/');
}
