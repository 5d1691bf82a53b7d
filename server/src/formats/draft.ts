import type { Passage } from '../core/text/passage';
import type { Span } from '../core/text/span';
import type { Channel, ContextItem, GivenLabels } from '../core/trace/trace';

/** What a format found for one trace, before its text is split into steps. */
export interface Draft {
  readonly id?: string | undefined;
  /** Where several fields of the record hold traces, the one that holds this. */
  readonly field?: string | undefined;
  /** The whole record when absent. */
  readonly span?: Span | undefined;
  readonly problem: Passage | undefined;
  /** In the order in which the model met or wrote them. */
  readonly parts: readonly Part[];
  /** Given apart from the reasoning. */
  readonly answer?: Passage | undefined;
  readonly references?: readonly Passage[];
  readonly model?: string | undefined;
  readonly cutOff?: boolean;
  readonly confidence?: string | undefined;
  readonly grade?: Grade | undefined;
  readonly labels?: GivenLabels | null;
  readonly notes?: readonly string[];
  /** The steps are the strings of one JSON list. */
  readonly listed?: boolean;
  /** It is one branch of a tree that the record holds. */
  readonly isLeaf?: true;
}

export interface Grade {
  readonly isCorrect: boolean;
  /** Where the record says so. */
  readonly spans: readonly Span[];
  /** The answer that was graded, if the record says. */
  readonly answer?: string | undefined;
}

export type Part =
  /** A reply may still hold think tags. */
  | { readonly kind: Channel; readonly text: Passage }
  /** A step that the file gives, which is never split again. */
  | { readonly kind: 'step'; readonly text: Passage; readonly channel?: Channel }
  | { readonly kind: 'context'; readonly text: Passage; readonly role: ContextItem['role'] }
  | { readonly kind: 'note'; readonly note: string };

export const NOTES = {
  encrypted: 'The reasoning is encrypted, so it was not checked.',
  redacted: 'The provider redacted reasoning, so that part was not checked.',
  summary: 'The thinking is only a summary of the reasoning; the reasoning itself was not checked.',
  withheld: 'The model reasoned, but the file does not hold that text, so it was not checked.',
  absent: 'The reasoning is absent: there are no steps to check.',
  noProblem: 'The problem is missing, so the steps are judged without it.',
} as const;

export function gradeOf(
  isCorrect: boolean | undefined,
  ...fields: readonly ({ readonly span: Span } | undefined)[]
): Grade | undefined {
  return isCorrect === undefined
    ? undefined
    : { isCorrect, spans: fields.flatMap((field) => field?.span ?? []) };
}
