import type { RunTrace } from '../../analysis/runs/run-trace';

export interface Sides {
  readonly old: readonly RunTrace[];
  readonly new: readonly RunTrace[];
}
