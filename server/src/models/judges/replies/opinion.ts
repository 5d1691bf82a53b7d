import type { Rubric } from '../../../protocol/critique';
import type { StepLabel } from '../../../core/trace/trace';

/** A verdict as a reply writes it. */
export interface Mark {
  readonly verdict: StepLabel;
  readonly word: string;
  /** Of the word in the reply. */
  readonly offset: number;
}

/** What a reply says around a verdict. */
export interface Description {
  readonly quote: string | null;
  /** The rule of the job that the step breaks, as the reply quotes it. */
  readonly instruction: string | null;
  /** The passage that it relies on, likewise. Absent from a reply in prose, whose form has no place for it. */
  readonly source?: string | null;
  readonly reason: string;
  readonly directive: string | null;
  readonly rewrite: string | null;
  readonly reasoning: string;
  /** The calculations that the verdict rests on. */
  readonly calculations: readonly string[];
}

/** Its step is null where the reply does not say which it means. */
export interface WrittenOpinion extends Mark, Description {
  readonly step: number | null;
}

/** One reply's verdict on one step, not yet verified. */
export interface Opinion extends WrittenOpinion {
  readonly step: number;
  /** That the step is sound, from the verdict's token. */
  readonly probability: number | null;
}

/** What one reply says. */
export interface ParsedReply {
  readonly opinions: readonly Opinion[];
  readonly rubric?: Rubric;
}
