import type { Channel, Identity, StepLabel } from '../../protocol/vocabulary';
import type { Passage } from '../text/passage';
import type { Span, TextEdit } from '../text/span';

export type { Channel, Identity, StepLabel };

export interface Step extends Passage {
  readonly channel: Channel;
}

/** One thing that the model was given or did. Its text maps to its span in the source. */
export type TraceEvent =
  | { readonly kind: 'system' | 'passage' | 'answer'; readonly text: Passage }
  | { readonly kind: 'user'; readonly text: Passage; readonly isProblem?: true }
  /** A reply with no steps is only context, as one of an earlier turn is. */
  | { readonly kind: Channel; readonly text: Passage; readonly steps: readonly Step[] }
  | ToolCall
  | { readonly kind: 'tool-result'; readonly text: Passage; readonly call: ToolCall | null };

export interface ToolCall {
  readonly kind: 'tool-call';
  /** The whole call, as a reader is shown it. */
  readonly text: Passage;
  readonly name: string;
  /** As the model wrote them, which need not be JSON. */
  readonly arguments: Passage | null;
  readonly id: string | null;
}

/** Text that the model saw but did not reason in. It is never scored. */
export interface ContextItem {
  readonly role: 'system' | 'user' | 'assistant' | 'tool';
  readonly text: string;
  /** The index of the first step that could see it. */
  readonly beforeStep: number;
}

/**
 * All that checks and scorers may read. The reference and the labels are left out on purpose. The problem, steps and
 * answer point into the events, so make one with `fromEvents`, and change it with `rewritten`.
 */
export interface Reasoning {
  /** In the order in which they happened. */
  readonly events: readonly TraceEvent[];
  readonly problem: Passage | null;
  readonly steps: readonly Step[];
  /** A closing statement that is not a step: an `Answer:` line, or a reply with no reasoning of its own. */
  readonly answer: Passage | null;
}

export interface Trace extends Reasoning, Identity {
  /** The whole trace in its source. */
  readonly span: Span;
  /** Accepted answers; empty when the file gives none. */
  readonly references: readonly string[];
  readonly metadata: Metadata;
  readonly labels: GivenLabels | null;
  /** What the reader must be told, such as that the reasoning is encrypted or the problem is missing. */
  readonly notes: readonly string[];
}

export interface Metadata {
  readonly model: string | null;
  /** The source shows that generation stopped early: a finish reason, or thinking that never closes. */
  readonly cutOff: boolean;
  /** The log's own verdict on the answer. */
  readonly grade: 'correct' | 'incorrect' | null;
  /** The answer that was graded, where the source says. The grade holds for no other. */
  readonly gradedAnswer?: string;
  /** The edits to the record that take the grade out of it. */
  readonly gradeRemoval?: readonly TextEdit[];
  /** The confidence that the reply states apart from its text, as written. */
  readonly confidence?: string;
  /** The trace is one branch of a tree that its record holds. */
  readonly isLeaf?: true;
}

/** Labels that a dataset carries. */
export interface GivenLabels {
  /** One for each step; null where the step is unlabelled. */
  readonly steps: readonly (StepLabel | null)[];
  /** The first wrong step, or null for a clean trace. */
  readonly firstError: number | null;
}
