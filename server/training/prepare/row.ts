import { createHash } from 'node:crypto';
import type { Solution } from '../data-files';

/** A row of a training file. */
export interface Row extends Solution {
  readonly id: string;
  readonly source: string;
  /** -1 for none, null for unknown. */
  readonly first_error: number | null;
  readonly final_answer_correct: boolean | null;
  readonly step_labels?: readonly (number | null)[];
  readonly partial?: boolean;
  readonly think?: boolean;
  readonly teacher_steps?: readonly string[];
  readonly teacher_scores?: readonly number[];
}

const OPTIONS = /\nA: [^]*/;

/** The same for a problem in every set that holds it, with or without multiple-choice options. */
export function problemKey({ problem }: Solution): string {
  return problem.replace(OPTIONS, '').replace(/\s/g, '');
}

/** A number from 0 to 1 that looks random and depends only on its seed, so that every run draws alike. */
export function draw(seed: string): number {
  return createHash('md5').update(seed).digest().readUInt32BE() / 2 ** 32;
}
