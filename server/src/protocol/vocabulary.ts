// The words that the engine, its reports and the client share.

/** A half-open stretch of a string, in UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Severity = 'error' | 'warning' | 'info';
export type Channel = 'thinking' | 'reply';
export type StepKind = Channel | 'tool-call';
export type StepLabel = 'correct' | 'neutral' | 'incorrect';

export interface Identity {
  readonly id: string;
  /** False if the id is only the record's position, which says nothing about the same id in another file. */
  readonly hasOwnId: boolean;
  /** Where several fields of the record hold traces, as `baseline` and `cot` might, the one that holds this. */
  readonly field: string | null;
  /** Which record of the file, and which of that record's traces, from 0. */
  readonly place: { readonly record: number; readonly trace: number };
}

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

export type Fields = Readonly<Record<string, unknown>>;

/** An object that is no list. */
export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What a log says of a run. Only what it gives is present. */
export interface RunFacts {
  /** It sets the outcome. No check, scorer or judge sees it. */
  readonly reward?: number;
  /** Shared by the trials of one task. */
  readonly taskId?: string;
  /** Tells apart two sets of tasks that are numbered alike: their domain, or the task's user. */
  readonly taskScope?: string;
  readonly trial?: number;
  readonly tokens?: Tokens;
}

export interface Tokens {
  readonly total: number;
  readonly input?: number;
  readonly output?: number;
}

/** Why a run ended. */
export interface Ending {
  /** In the log's own words, such as "max_steps". */
  readonly reason: string;
  /** It ran out of steps, tokens, time or money. */
  readonly isLimit: boolean;
}

/** The reason why a run ends that is only a recorded history and one step that `try` sampled again. */
export const REPLAYED_STEP = 'replayed_step';
