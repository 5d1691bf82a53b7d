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
  /** Null unless it failed. */
  readonly cause: Cause | null;
  /** A judge's critique is among its evidence. */
  readonly isJudged: boolean;
  readonly stepCount: number;
  /** Of all its steps. */
  readonly characters: number;
  /** Empty where `steplint.jsonc` lists none. */
  readonly gates: readonly GateResult[];
}

/** Why a trace failed: the root, and not what followed from it. */
export interface Cause {
  /** The same for the traces of one group. Any rule ends it, as in "Miscalculates (false-equation)". */
  readonly title: string;
  readonly kind:
    | 'rule'
    | 'judge'
    | 'cut-off'
    | 'no-answer'
    | 'retrieval'
    | 'grader'
    | 'near-miss'
    | 'tool'
    | 'gate'
    | 'unknown';
  readonly rule: string | null;
  /** The step to read first; null for the answer or the whole trace. */
  readonly step: number | null;
  /** On one line, about this trace. */
  readonly message: string;
  /** What to change. */
  readonly directive: string;
  /** It rests on the expected calls, and its message quotes them. No other quotes a reference. */
  readonly usesReference?: true;
}

/** A 95% interval. */
export interface Interval {
  readonly low: number;
  readonly high: number;
}

export function isJudgedWrong({ label, decidedBy }: Pick<Sample, 'label' | 'decidedBy'>): boolean {
  return label === 'incorrect' && decidedBy === 'judge';
}
