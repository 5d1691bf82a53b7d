import { sum } from '../../core/statistics/statistics';
import { logOdds } from '../../core/verdict/calibration';
import type { Table } from './features/table';
import type { Calibration } from './manifest';

type Weights = Calibration['trace'];

/** The chance that a trace is sound. It rests on a sum over the parts, which the cut into steps hardly changes. */
export function soundness(scores: readonly number[], { columns }: Table, weights: Weights): number {
  const total = (...names: string[]): number => 1 + sum(names.flatMap((name) => columns.get(name) ?? []));
  const hesitation = total('cue.hedge', 'cue.contrast') / total('layout.length');
  return chanceOf(weights.intercept + weights.hesitation * Math.log(hesitation) + byErrors(scores, weights));
}

/** What a trace's soundness becomes when another model corrects the scores of its steps. */
export function corrected(
  sound: number,
  before: readonly number[],
  after: readonly number[],
  weights: Weights,
): number {
  return chanceOf(logOdds(sound) + byErrors(after, weights) - byErrors(before, weights));
}

function byErrors(scores: readonly number[], { weakest, errors }: Weights): number {
  const counted = scores.toSorted((a, b) => a - b).slice(0, weakest ?? undefined);
  return errors * Math.log(-sum(counted.map(Math.log)));
}

function chanceOf(value: number): number {
  return 1 / (1 + Math.exp(-value));
}
