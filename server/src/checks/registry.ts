import type { Check } from './check';
import { falseCongruence } from './rules/false-congruence';
import { falseEquation } from './rules/false-equation';
import { falseInequality } from './rules/false-inequality';

/** Where two checks report the same text, the earlier one wins. */
export const checks: readonly Check[] = [falseEquation, falseInequality, falseCongruence];
