import { literalsOf, type Literal } from '../../maths/expression';
import { printValue } from '../../maths/print';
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
  const derived = new Set<string>();
  const key = ({ value }: Literal): string => value.toFraction();
  for (const line of lines) {
    const own = line.numbers.flatMap((literal, index): StaleSpot[] => {
      const value = values.find((old) => mentionAt(line.text, line.numbers, index, old)) ?? null;
      const isStale = (value !== null || derived.has(key(literal))) && !isOrdinal(line, literal);
      return isStale ? [{ line, span: literal.span, value }] : [];
    });
    spots.push(...own);
    const usesStale = line.links.some(({ left }) => own.some(({ span }) => contains(left.span, span)));
    const result = usesStale ? line.links.at(-1)?.right : undefined;
    for (const literal of result ? literalsOf(result) : []) derived.add(key(literal));
  }
  return spots;
}

/** Without a sign or separators, as a recheck note lists it. */
export function writtenText({ parts }: Written): string {
  return parts.map(printValue).join('/');
}
