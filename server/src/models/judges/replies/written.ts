import type { Opinion } from '../method';
import type { Mark } from './verdict-words';

/** An opinion as it is written. Its step is null where the reply does not say which it means. */
export interface Written extends Mark, Omit<Opinion, 'step' | 'probability'> {
  readonly step: number | null;
}
