/** Free text that differs is `unknown`: it may say the same in other words. */
export type Comparison = 'same' | 'different' | 'unknown';

export function sameIf(condition: boolean): Comparison {
  return condition ? 'same' : 'different';
}

/** Of a whole, given its parts. */
export function allOf(comparisons: readonly Comparison[]): Comparison {
  if (comparisons.includes('different')) return 'different';
  return comparisons.includes('unknown') ? 'unknown' : 'same';
}

/** Of alternatives, any of which will do. */
export function anyOf(comparisons: readonly Comparison[]): Comparison {
  if (comparisons.includes('same')) return 'same';
  return comparisons.includes('unknown') ? 'unknown' : 'different';
}
