// The words that the engine, its reports and the client share.

/** A half-open stretch of a string, in UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Severity = 'error' | 'warning' | 'info';
export type Channel = 'thinking' | 'reply';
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
