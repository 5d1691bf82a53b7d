import type { Judge } from './judging';
import type {
  ImproveChoices,
  Improvement,
  PromptEstimate,
  RunPrompt,
  TryChoices,
  TryResult,
} from './prompts';
import type { TraceLink } from './records';
import type { RolloutChoices } from './rollouts';

// How the editor asks for work on the user's own model.

/** What the user points at in the explorer: its run, and the selected row with the whole path of its file. */
export interface RunPlace {
  readonly run: string;
  readonly link?: TraceLink;
}

/** `run` is the URI of a file or folder. */
interface Order {
  readonly run: string;
  /** The user's own model. */
  readonly policy: Judge;
}

export interface TryOrder extends Order, TryChoices {}

export interface ImproveOrder extends Order, ImproveChoices {}

export interface RolloutOrder extends Pick<Order, 'policy'>, RolloutChoices {}

/** What a try adds to the comparison of its two runs. */
export type TryOutcome = Pick<
  TryResult,
  'policy' | 'output' | 'only' | 'calls' | 'isCancelled' | 'replays' | 'notes' | 'problems' | 'usage'
>;

/** An estimate makes no call, and rejects if the job would be refused. A job that is sent again resumes. */
export interface PromptRequests {
  'steplint/runPrompt': { params: { run: string }; result: RunPrompt };
  'steplint/estimateTry': { params: TryOrder; result: PromptEstimate };
  /** `target` is the URI of the new run. */
  'steplint/try': { params: TryOrder & { target: string }; result: TryOutcome };
  'steplint/estimateImprove': { params: ImproveOrder; result: PromptEstimate };
  'steplint/improve': { params: ImproveOrder; result: Improvement };
}
