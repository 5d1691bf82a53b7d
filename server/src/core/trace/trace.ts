import type { Channel, Ending, Identity, Json, RunFacts, StepLabel } from '../../protocol/vocabulary';
import type { Passage } from '../text/passage';
import type { Span, TextEdit } from '../text/span';

export type { Channel, Ending, Identity, Json, RunFacts, StepLabel };

export interface Step extends Passage {
  /** A call is part of the reply. */
  readonly channel: Channel;
  /** The step is this call, and its text shows the name and the arguments. */
  readonly call?: ToolCall;
  /** The last reply of a run, or to passages, which only states its answer. */
  readonly isAnswer?: true;
}

/** A document that the model was given to answer from. */
export interface SourcePassage extends Passage {
  /** The number that its log gives it, which need not be its position. */
  readonly citedAs?: number;
}

interface HoldsPassages {
  readonly text: Passage;
  /** The documents within its text: pasted into a prompt, or found by a search. */
  readonly passages?: readonly SourcePassage[];
}

/** One thing that the model was given or did. Its text maps to its span in the source. */
export type TraceEvent =
  /** Given text is neither a document nor a turn of the user's, as the question of an example is not. */
  | { readonly kind: 'given' | 'answer'; readonly text: Passage }
  | { readonly kind: 'passage'; readonly text: SourcePassage }
  | (HoldsPassages & { readonly kind: 'system' })
  | (HoldsPassages & { readonly kind: 'user'; readonly isProblem?: true })
  /** A reply with no steps is only context, as an example in the prompt is. A call is one step. */
  | { readonly kind: Channel | 'tool-call'; readonly text: Passage; readonly steps: readonly Step[] }
  | (ToolResult & HoldsPassages & { readonly kind: 'tool-result'; readonly call: ToolCall | null });

export interface ToolCall {
  readonly name: string;
  /** As the model wrote them, which need not be JSON. */
  readonly arguments: Passage | null;
  /** The tool takes plain text, such as a patch or a command line. */
  readonly isFreeText?: true;
  readonly id: string | null;
  /** Null if the log has none. A blank result is still one. */
  readonly result: ToolResult | null;
}

export interface ToolResult {
  readonly text: Passage;
  readonly failed: boolean;
}

/** A tool that the model was offered. Null stands for what its declaration does not say. */
export interface Tool {
  readonly name: string;
  readonly description: string | null;
  /** The JSON Schema of its arguments. */
  readonly schema: Json | null;
  readonly isReadOnly: boolean | null;
}

export interface ExpectedCall {
  readonly name: string;
  readonly arguments: Json;
}

/** Text that the model saw but did not reason in. It is never scored. */
export interface ContextItem {
  readonly role: 'system' | 'user' | 'assistant' | 'tool';
  readonly text: string;
  /** Of a tool's result. */
  readonly failed?: true;
  /** Its index among the passages, if it is one. */
  readonly passage?: number;
  /** The index of the first step that could see it. */
  readonly beforeStep: number;
}

/**
 * All that scorers and judges may read. The reference and the labels are left out on purpose. The problem, steps and
 * answer point into the events, so make one with `fromEvents`, and change it with `rewritten`.
 */
export interface Reasoning {
  /** In the order in which they happened. */
  readonly events: readonly TraceEvent[];
  readonly problem: Passage | null;
  readonly steps: readonly Step[];
  /** A closing statement that is not a step: an `Answer:` line, or a reply with no reasoning of its own. */
  readonly answer: Passage | null;
  /** Absent if the log does not declare them. */
  readonly tools?: readonly Tool[];
  readonly ending?: Ending;
}

/** All that checks may read. */
export interface Checkable extends Reasoning {
  /** Absent if the record lists none. An empty list means that nothing should be changed. */
  readonly expectedCalls?: readonly ExpectedCall[];
  /** Other lists, any of which would do in the place of `expectedCalls`. */
  readonly alternativeCalls?: readonly (readonly ExpectedCall[])[];
  readonly toolSettings?: ToolSettings;
  /** Generation stopped early, perhaps within a number. */
  readonly isCutOff?: boolean;
}

/** What the user's config says of tools, by their names. */
export type ToolSettings = Readonly<Record<string, { readonly readOnly: boolean }>>;

export interface Trace extends Checkable, Identity {
  /** The whole trace in its source. */
  readonly span: Span;
  /** Accepted answers; empty when the file gives none. */
  readonly references: readonly string[];
  /** The share of a reference by which the config lets an answer differ from it. */
  readonly tolerance?: number;
  readonly metadata: Metadata;
  readonly labels: GivenLabels | null;
  /** What the reader must be told, such as that the reasoning is encrypted or the problem is missing. */
  readonly notes: readonly string[];
}

export interface Metadata extends RunFacts {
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
  /** Where a whole message was labelled, its last step. The error lies in any step from `firstError` to this. */
  readonly firstErrorUntil?: number;
}
