import type { Usage } from './critique';
import type { GateResult } from './gates';
import type { CritiquesUsed } from './judging';
import type { Aggregate, Outcome, Failure } from './report';
import type { Interval, Sample } from './runs';

/** Each way to choose, with what it picks. None of them sees the reference. */
export const RANK_METHODS = {
  best: 'The sample with the highest score, or without scores, the commonest answer.',
  vote: 'The answer that most samples give.',
  'weighted-vote': 'The answer whose samples have the most weight, by their scores.',
  confidence: 'The sample that states the highest confidence.',
  rlcr: 'The highest expected RLCR reward, with the score as the chance of being right.',
  knockout: "The winner of a judge's pairwise matches.",
} as const;

export type RankMethod = keyof typeof RANK_METHODS;

export interface RankChoices {
  readonly by: RankMethod;
  /** The chosen judge answers the gates' questions, and plays a knockout's matches. */
  readonly usesJudge: boolean;
}

/** What the judge of a match does first: solve a `checkable` task, write a rubric for an `open` one, or decide which. */
export const TASK_KINDS = ['auto', 'checkable', 'open'] as const;

export type TaskKind = (typeof TASK_KINDS)[number];

/** One pick for each problem, as `rank --format json` prints it. */
export interface Ranking {
  readonly schema: 1;
  readonly scorer: string;
  readonly aggregate: Aggregate;
  readonly by: RankMethod;
  readonly critiques: CritiquesUsed | null;
  /** In the order of their first samples. */
  readonly groups: readonly RankedGroup[];
  /** Null if no group has a reference or a grade. */
  readonly accuracy: RankAccuracy | null;
  /** What the judge took; null without one. */
  readonly usage: Usage | null;
  readonly problems: readonly Failure[];
}

export interface RankedGroup {
  /** Where the samples are the trials of a task. */
  readonly taskId?: string;
  readonly problem: string | null;
  /** The pick's answer, id and outcome; all null if there is no pick. */
  readonly answer: string | null;
  readonly best: string | null;
  readonly outcome: Outcome | null;
  /** The method could not tell the pick from another sample or answer, so the rule for ties chose. */
  readonly isTie: boolean;
  /** Why there is no pick, or why it says little, as a sentence. */
  readonly note: string | null;
  /** The pick comes first, and the rejected last. */
  readonly samples: readonly RankedSample[];
  /** The distinct answers of the samples that were not rejected, the most votes first. */
  readonly answers: readonly AnswerTally[];
  /** The gates whose scope is `group`. */
  readonly gates: readonly GateResult[];
  /** Of a knockout, round by round. */
  readonly matches: readonly Match[];
}

export interface RankedSample extends Sample {
  /** By one of its own gates, or with its group. */
  readonly isRejected: boolean;
  /** Which of the group's `answers` it gives; null if it has none or is rejected. */
  readonly answerIndex: number | null;
  /** The confidence that it states, from 0 to 1. */
  readonly confidence: number | null;
  /** RLCR's reward against the reference. It is only reported. */
  readonly reward: number | null;
}

export interface AnswerTally {
  /** As the best of its samples writes it. */
  readonly answer: string;
  readonly votes: number;
  /** Its share of the weighted vote. */
  readonly weight: number;
}

export interface Match {
  /** From 0. */
  readonly round: number;
  /** Indices into the group's `samples`. */
  readonly sides: readonly [number, number];
  readonly winner: number;
  /** For each side. Every vote is asked twice, with the sides swapped. */
  readonly votes: readonly [number, number];
  /** `tie`: the votes were level. `failed`: a reply is missing. In both the higher score goes on. */
  readonly decidedBy: 'judge' | 'tie' | 'failed';
  /** The judge's own solution or rubric, and its reason, from a vote for the winner; or why it failed. */
  readonly basis: string;
  readonly reason: string;
}

/** What each curve is, as a legend names it. */
export const CURVES = {
  oracle: 'Oracle',
  'weighted-vote': 'Weighted vote',
  vote: 'Majority vote',
  calibrated: 'Best by score',
  product: 'Best by product',
  min: 'Best by minimum',
  last: 'Best by last step',
  confidence: 'Most confident',
  rlcr: 'Best by RLCR',
  chance: 'Chance',
} as const;

export type CurveName = keyof typeof CURVES;

export interface RankAccuracy {
  /** The groups that could be graded. */
  readonly problemCount: number;
  /** The share of them in which the pick is right. */
  readonly picked: Accuracy;
  /** The values of N: 1, 2, 4 and so on up to the largest group. A smaller group gives all that it has. */
  readonly sizes: readonly number[];
  /** In the order of `CURVES`, with a point for each size. Those by confidence need traces that state one. */
  readonly curves: readonly { readonly name: CurveName; readonly points: readonly Accuracy[] }[];
  /** The chance that a right sample outscores a wrong one of the same problem; null if no problem has both. */
  readonly auc: number | null;
}

export interface Accuracy extends Interval {
  readonly value: number;
}
