import type { Comparison } from './comparison';
import type { CallEstimate, PromptChange, Usage } from './critique';
import type { RecordPlace } from './records';
import type { Failure } from './report';
import type { Interval } from './runs';

/** The system prompt that a run was made with. */
export interface RunPrompt {
  /** The commonest, without the passages that are pasted into it; null if the run records none. */
  readonly prompt: string | null;
  /** How many different ones the run has. */
  readonly variants: number;
}

export interface TryChoices {
  /** Takes the place of each trace's system prompt. A blank one leaves it with none. */
  readonly prompt: string;
  /** Only the traces that failed. */
  readonly failed?: boolean;
  /** Only the traces with these ids. */
  readonly ids?: readonly string[];
  /** Only the traces with these digests, as a `Sample` has them. */
  readonly digests?: readonly string[];
  /** How often each trace is run again. The default is 1, and 4 for a step of an agent's run. */
  readonly samples?: number;
  /** The default is 0.7. */
  readonly temperature?: number;
}

/** What a job will take, before the cache. */
export interface PromptEstimate extends CallEstimate {
  /** Of all the prompts together, roughly. */
  readonly inputTokens: number;
  /** Sentences to read before agreeing. */
  readonly notes: readonly string[];
  readonly problems: readonly Failure[];
}

export interface PromptProgress {
  /** Such as "Trying change 2". */
  readonly stage: string;
  /** Replies and failed calls so far, of at most `total`. */
  readonly done: number;
  readonly total: number;
}

/** A comparison of the traces that were tried with their new answers, as `try --format json` prints it. */
export interface TryResult extends Comparison {
  readonly policy: string;
  /** The new run; null if there was no reply to write. */
  readonly output: string | null;
  /** The digests of the old traces that the comparison is about; null for all. */
  readonly only: readonly string[] | null;
  /** Replies that were asked for, that came, and that did not. A failed call is in no figure, and among `problems`. */
  readonly calls: { readonly planned: number; readonly answered: number; readonly failed: number };
  readonly isCancelled: boolean;
  /** Agents' runs, which are not in the comparison. */
  readonly replays: readonly Replay[];
  readonly notes: readonly string[];
  readonly usage: Usage;
}

/** One step of an agent's run, sampled again after the recorded history. */
export interface Replay {
  readonly file: string;
  readonly id: string;
  readonly place: RecordPlace;
  readonly step: number;
  /** The step is the run's first error. Otherwise it is only the last that acted. */
  readonly isFirstError: boolean;
  /** The recorded step, on one line. */
  readonly recorded: string;
  /** How many replies came. One that was cut off neither differs nor matches. */
  readonly samples: number;
  /** Those that do not repeat the recorded step. */
  readonly differs: number;
  /** Those that make the expected call; null if the record expects none. */
  readonly matches: number | null;
  /** What the model now does, each on one line, the commonest first. */
  readonly actions: readonly { readonly text: string; readonly count: number; readonly matches: boolean }[];
}

export interface ImproveChoices {
  /** The prompt to start from. The default is the run's own. */
  readonly prompt?: string;
  /** The most calls to the policy and the judge together, retries included. */
  readonly budget?: number;
  /** Chooses the split and the samples. The default is 0. */
  readonly seed?: number;
  /** The default is 0.7. */
  readonly temperature?: number;
}

export const DEFAULT_BUDGET = 600;

/** As `improve --format json` prints it. Shares run from 0 to 1. */
export interface Improvement {
  readonly schema: 1;
  readonly policy: string;
  readonly judge: string;
  /** The prompt that it started from; empty if there was none. */
  readonly original: string;
  /** With the changes that were kept; the original if none was. */
  readonly prompt: string;
  /** The whole interval of the held-out problems lies above zero. */
  readonly accepted: boolean;
  /** The verdict for people. */
  readonly summary: string;
  readonly heldOut: HeldOut;
  /** Each change that was tried, in order. */
  readonly changes: readonly TriedChange[];
  readonly budget: number;
  readonly failedCalls: number;
  readonly isCancelled: boolean;
  readonly notes: readonly string[];
  /** Of the policy and the judge together. */
  readonly usage: Usage;
  readonly problems: readonly Failure[];
}

/** Accuracy on the problems that no proposal saw. Nothing is measured there unless a change was kept. */
export interface HeldOut {
  readonly problems: number;
  readonly before: number | null;
  readonly after: number | null;
  /** Of `after` less `before`, paired by problem. */
  readonly interval: Interval | null;
}

export interface TriedChange extends PromptChange {
  /** Accuracy without and with it, on the problems that it was proposed from. That flatters it. */
  readonly before: number;
  readonly after: number;
  readonly isKept: boolean;
}
