import type { Check } from './check';

/** Where two checks report the same text, the earlier one wins. */
export const checks: readonly Check[] = [];
