import { intervalText, rateText, type SuccessRate } from './credit';
import type { CallEstimate, Usage } from './critique';
import { counted } from './figures';
import type { LabelChange } from './labels';
import type { Outcome, Failure, Range } from './report';
import type { Interval } from './runs';

export interface RolloutChoices {
  /** How often each prefix is continued. The default is 8. */
  readonly rollouts?: number;
  /** Measure every step, where the default is to search for the first that leads nowhere. */
  readonly allSteps?: boolean;
  /** Put the steps in the policy's own turn, where the default is to ask it to continue them. */
  readonly prefill?: boolean;
  /** The default is 0.7. */
  readonly temperature?: number;
}

export const DEFAULT_ROLLOUTS = 8;
/** At which a policy is sampled. */
export const DEFAULT_TEMPERATURE = 0.7;

/** Never ✗, which says that a step is false. */
export const DEAD_END_SYMBOL = '⊘';

export type RolloutItem = { readonly trace: RolloutTrace } | { readonly problem: Failure };

/** What continuing a trace from its prefixes shows. Indices count from 0. */
export interface RolloutTrace {
  readonly file: string;
  readonly id: string;
  readonly range: Range;
  readonly problem: string | null;
  /** As in a report. */
  readonly contextDigest: string | null;
  /** The model that continued it. */
  readonly policy: string;
  /** The trace's own. */
  readonly outcome: Outcome;
  /** What the answers were graded against; null if they could not be. */
  readonly target: RolloutTarget | null;
  /** From the bare problem; null if that was not probed. */
  readonly start: Probe | null;
  /** The first step that leads nowhere. That is no claim that the step is false. */
  readonly deadEnd: number | null;
  /** How many prefixes were continued. */
  readonly probes: number;
  /** Why the work stopped early or could not start; null if it was done. */
  readonly failure: string | null;
  /** One line for people. */
  readonly summary: string;
  readonly steps: readonly RolloutStep[];
  readonly usage: Usage;
}

export interface RolloutTarget {
  readonly answer: string;
  /** `grade` is the trace's own answer, which its log marks as right. */
  readonly basis: 'reference' | 'grade' | 'majority';
}

/** The continuations of one prefix. */
export interface Probe extends SuccessRate {
  /** Those that ran into the token limit, which count as wrong. */
  readonly cutOff: number;
}

export interface RolloutStep {
  readonly text: string;
  readonly range: Range;
  /** The soft label: how often the steps through this one are continued to a right answer. Null if not probed. */
  readonly soft: Probe | null;
  /** Whether any continuation was right. */
  readonly hard: boolean | null;
  /** Null unless the prefix before it was probed too. */
  readonly relative: RelativeLabel | null;
}

export interface RelativeLabel {
  /** The success rate after the step, less that before it. */
  readonly change: number;
  readonly interval: Interval;
  /** Whether over 80% of the rate before the step is kept; null if that rate is 0. */
  readonly keepsChance: boolean | null;
}

/** Such as "3 of 8 right (14–69%)". */
export function probeText(probe: Probe): string {
  return probe.interval ? `${rateText(probe)} (${intervalText(probe.interval)})` : rateText(probe);
}

/** Such as "16 to 24 calls". */
export function callsText({ fewest, most }: CallEstimate): string {
  return `${fewest === most ? '' : `${fewest.toLocaleString('en')} to `}${counted(most, 'call')}`;
}

/** The labels that finished rollouts support. The steps after a dead end, which only inherit it, get none. */
export function rolloutLabels(trace: RolloutTrace): LabelChange[] {
  const { steps, deadEnd, failure, probes, policy } = trace;
  if (failure !== null || probes === 0) return [];
  const lastAlive = steps.findLastIndex(({ hard }) => hard);
  return steps.map(({ soft }, step) => ({
    trace,
    step,
    label: step <= lastAlive ? 'correct' : step === deadEnd ? 'incorrect' : null,
    by: 'rollouts',
    model: policy,
    value: soft?.value ?? undefined,
  }));
}
