import type { GateResult } from './gates';
import type { TraceReport } from './report';

/** A trace without its text, as comparisons and rankings list it. */
export interface Sample extends Pick<
  TraceReport,
  | 'file'
  | 'id'
  | 'place'
  | 'answer'
  | 'reference'
  | 'outcome'
  | 'score'
  | 'label'
  | 'decidedBy'
  | 'firstError'
  | 'severity'
> {
  /** Of what it says and of its own id, by which it is known wherever it moves. */
  readonly digest: string;
  /** Where it starts in its file, from 0. */
  readonly line: number;
  /** The rules of its errors and warnings, each once. */
  readonly rules: readonly string[];
  /** A judge's critique is among its evidence. */
  readonly isJudged: boolean;
  readonly stepCount: number;
  /** Of all its steps. */
  readonly characters: number;
  /** Empty where `steplint.jsonc` lists none. */
  readonly gates: readonly GateResult[];
}

/** A 95% interval. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

export function isJudgedWrong({ label, decidedBy }: Pick<Sample, 'label' | 'decidedBy'>): boolean {
  return label === 'incorrect' && decidedBy === 'judge';
}
