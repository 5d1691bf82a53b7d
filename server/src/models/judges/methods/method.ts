import type { Evidence } from '../../../core/checks/evidence';
import type { Tracks } from '../../../protocol/critique';
import type { Reasoning } from '../../../core/trace/trace';
import type { Ask, Question } from '../calls/question';
import type { ParsedReply } from '../replies/opinion';

/** A way to have a language model judge steps. Voting, verification, retries and caching are common to all. */
export interface Method {
  /** The runs of steps that are judged together, in order. */
  groups(reasoning: Reasoning): number[][];
  /** The calls that `question` makes by itself. */
  readonly preparingCalls?: number;
  /** Each group's question holds the replies on the groups before it. */
  readonly isSequential?: boolean;
  question(inquiry: Inquiry): Promise<VerdictQuestion> | VerdictQuestion;
  /** With this, the judging stops at the first error that the trace does not correct. */
  readonly hindsight?: Hindsight;
}

/** A second look at faulted steps, in the light of those that follow. `neutral` then says that one is corrected. */
export interface Hindsight {
  /** The steps after this one, in runs that each fit a prompt. */
  pagesAfter(step: number): number[][];
  /** `reasons` are the judge's own, one for each step of the inquiry. */
  question(inquiry: Inquiry, page: readonly number[], reasons: readonly string[]): VerdictQuestion;
}

/** All that a judge may know of a trace. The reference and the labels are not in it. */
export interface JudgeInput {
  readonly reasoning: Reasoning;
  readonly evidence: Evidence;
  /** Runs the checks on the judge's own words: its calculations and its rewrites. */
  readonly check: (reasoning: Reasoning) => Pick<Evidence, 'findings'>;
}

export interface Inquiry extends JudgeInput {
  readonly steps: readonly number[];
  /** How many characters of the trace a prompt can hold. */
  readonly room: number;
  /** For a sequential method, the reply on each earlier step that has one. */
  readonly earlierReplies: ReadonlyMap<number, string>;
  readonly ask: Ask;
}

export interface VerdictQuestion extends Question<ParsedReply> {
  /** The turn that has the judge check its verdicts again. */
  readonly recheck: string;
  readonly tracks?: Tracks;
}

export function allStepsTogether({ steps }: Reasoning): number[][] {
  return [steps.map((_, index) => index)];
}
