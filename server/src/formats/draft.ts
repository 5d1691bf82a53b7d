import type { Passage } from '../core/text/passage';
import type { Span } from '../core/text/span';
import type { Channel, GivenLabels, ToolCall } from '../core/trace/trace';

/** What a format found for one trace, before its text is cut into steps. */
export interface Draft {
  readonly id?: string;
  /** Where several fields of the record hold traces, the one that holds this. */
  readonly field?: string;
  /** The whole record when absent. */
  readonly span?: Span;
  /** In the order in which the model met or wrote them. */
  readonly parts: readonly Part[];
  /** Given apart from the parts. It takes the place of a problem among them. */
  readonly problem?: Passage;
  /** Given apart from the reasoning. */
  readonly answer?: Passage;
  readonly references?: readonly Passage[];
  readonly model?: string;
  readonly cutOff?: boolean;
  readonly confidence?: string;
  readonly grade?: Grade;
  readonly labels?: GivenLabels | null;
  readonly notes?: readonly string[];
  /** The steps are the strings of one JSON list. */
  readonly listed?: boolean;
  /** It is one branch of a tree that the record holds. */
  readonly isLeaf?: true;
}

export interface Grade {
  /** Undefined where the record gives no clear verdict. */
  readonly isCorrect: boolean | undefined;
  /** Where the record says so. An empty span stands for a field that it lacks. */
  readonly spans: readonly Span[];
  /** The answer that was graded, if the record says. */
  readonly answer?: string;
}

/** An event that is not yet cut into steps or tied to its call, or a note for the reader. */
export type Part =
  /** A reply may still hold think tags. An aside is a reply that is only context, as one of an earlier turn is. */
  | { readonly kind: 'system' | 'user' | 'passage' | 'problem' | 'aside' | Channel; readonly text: Passage }
  /** A step that the file gives, which is never split again. */
  | { readonly kind: 'step'; readonly text: Passage; readonly channel?: Channel }
  | ToolCall
  | { readonly kind: 'tool-result'; readonly text: Passage; readonly callId?: string }
  | { readonly kind: 'note'; readonly note: string };

type TextKind = Exclude<Part['kind'], 'tool-call' | 'note'>;

export const NOTES = {
  encrypted: 'The reasoning is encrypted, so it was not checked.',
  redacted: 'The provider redacted reasoning, so that part was not checked.',
  summary: 'The thinking is only a summary of the reasoning; the reasoning itself was not checked.',
  withheld: 'The model reasoned, but the file does not hold that text, so it was not checked.',
  absent: 'The reasoning is absent: there are no steps to check.',
  noProblem: 'The problem is missing, so the steps are judged without it.',
} as const;

export function partsOf(kind: TextKind, texts: Passage | readonly Passage[] = []): Part[] {
  return 'text' in texts ? [{ kind, text: texts }] : texts.map((text) => ({ kind, text }));
}

export function note(text: string): Part {
  return { kind: 'note', note: text };
}

export function problemAmong(parts: readonly Part[]): Passage | undefined {
  for (const part of parts) if (part.kind === 'problem') return part.text;
  return undefined;
}

export function isContext({ kind }: Part): boolean {
  return kind !== 'thinking' && kind !== 'reply' && kind !== 'step' && kind !== 'note';
}
