import { impliedPassage, sourceSpan, type Passage } from '../core/text/passage';
import type { Span } from '../core/text/span';
import { splitThinking } from '../core/trace/think-tags';
import type { Channel, Checkable, GivenLabels, RunFacts, SourcePassage, ToolCall } from '../core/trace/trace';
import { callText } from './call-text';
import type { MessageLabel } from './fields/labels';

/** What a format found for one trace, before its text is cut into steps. */
export interface Draft extends RunFacts, Pick<Checkable, 'tools' | 'expectedCalls' | 'alternativeCalls'> {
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
  /** Its thinking never closes, and the source gives no reason. */
  readonly isUnclosed?: boolean;
  /** Why the model or its run stopped, in the log's own words. */
  readonly ending?: string;
  readonly confidence?: string;
  readonly grade?: Grade;
  readonly labels?: GivenLabels | null;
  readonly messageLabels?: readonly MessageLabel[];
  /** Where people found that the passages do not support the reply. They passed the rest of it. */
  readonly unsupported?: readonly Span[];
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
  /** A reply may still hold think tags. An aside is a reply that is only context, as an example in the prompt is. */
  | { readonly kind: 'system' | 'user' | 'given' | 'problem' | 'aside' | Channel; readonly text: Passage }
  | { readonly kind: 'passage'; readonly text: SourcePassage }
  /** A step that the file gives, which is never split again. */
  | { readonly kind: 'step'; readonly text: Passage; readonly channel?: Channel }
  | CallPart
  | ResultPart
  | { readonly kind: 'note'; readonly note: string };

export interface CallPart extends Omit<ToolCall, 'result'> {
  readonly kind: 'tool-call';
  /** Where the call stands. Its step shows the name and the formatted arguments instead. */
  readonly text: Passage;
  /** The text is already what its step shows. */
  readonly isShown?: true;
}

export interface ResultPart {
  readonly kind: 'tool-result';
  readonly text: Passage;
  readonly callId?: string;
  /** Of the tool. */
  readonly name?: string;
  /** Where the log does not say, the text does. */
  readonly failed?: boolean;
}

type TextKind = Exclude<Part['kind'], 'tool-call' | 'note'>;

export const NOTES = {
  encrypted: 'The reasoning is encrypted, so it was not checked.',
  redacted: 'The provider redacted reasoning, so that part was not checked.',
  summary: 'The thinking is only a summary of the reasoning; the reasoning itself was not checked.',
  withheld: 'The model reasoned, but the file does not hold that text, so it was not checked.',
  blocked: 'The provider blocked the reply, so its reasoning is not there to check.',
  absent: 'The reasoning is absent: there are no steps to check.',
  stopsAtAnswer:
    'The thinking stops at a boxed answer and never closes, so there is no reply. That answer is graded.',
  attachment: 'The conversation holds an image or another attachment, which was not read.',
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

/**
 * Parts that the model only saw, such as an example. It does not see their thinking. The user's text is only given
 * where it must not be taken for the problem.
 */
export function asContext(parts: readonly Part[], usersText: 'user' | 'given' = 'given'): Part[] {
  return parts.flatMap((part): Part[] => {
    if (part.kind === 'note') return part.note === NOTES.attachment ? [part] : [];
    if (part.kind === 'thinking') return [];
    if (part.kind === 'user' || part.kind === 'problem') return partsOf(usersText, part.text);
    if (part.kind === 'tool-result') return partsOf('given', part.text);
    if (part.kind === 'passage' && usersText === 'given') return partsOf(usersText, part.text);
    if (part.kind === 'tool-call') return partsOf('aside', shownCall(part));
    if (part.kind !== 'reply' && part.kind !== 'step') return [part];
    const said = splitThinking(part.text).parts.filter(({ kind }) => kind === 'reply');
    return said.flatMap(({ text }) => partsOf('aside', text));
  });
}

export function shownCall(call: CallPart): Passage {
  return call.isShown ? call.text : impliedPassage(callText(call), sourceSpan(call.text));
}
