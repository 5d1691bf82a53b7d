import type { Span } from '../text/span';
import type { StepLabel } from '../trace/trace';

/** What the majority of a judge's votes says of a step. */
export interface JudgeVerdict {
  readonly verdict: StepLabel;
  /** That the step is sound. */
  readonly probability: number;
  readonly span: Span;
  readonly instruction?: { readonly text: string } | null;
  readonly reason: string;
  readonly directive: string;
}

/** For each step: the verdict, that the judge was asked and gave none, that it stopped at an earlier error, or null. */
export type Judged = readonly (JudgeVerdict | 'failed' | 'skipped' | null)[];

export function verdictAt(judged: Judged, step: number): JudgeVerdict | null {
  const verdict = judged[step] ?? null;
  return typeof verdict === 'string' ? null : verdict;
}
