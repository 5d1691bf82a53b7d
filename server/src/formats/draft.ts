import { isBlank } from '../text/lines';
import { lockPassage, type Passage } from '../text/passage';
import type { Span } from '../text/span';
import { splitReply } from '../trace/reply';
import { splitSteps } from '../trace/split-steps';
import { splitThinking } from '../trace/think-tags';
import type { Channel, ContextItem, GivenLabels, Metadata, Step } from '../trace/trace';
import { harmonyParts } from './documents/harmony-messages';
import type { SourcedTrace, SourceRecord, TraceSources } from './record';

/** What a format found for one trace, before its text is split into steps. */
export interface Draft {
  readonly id?: string | undefined;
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
  readonly grade?: Metadata['grade'];
  readonly labels?: GivenLabels | null;
  readonly notes?: readonly string[];
  /** The steps are the strings of one JSON list. */
  readonly listed?: boolean;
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

export function buildTrace(draft: Draft, id: string, record: SourceRecord): SourcedTrace {
  const lock = <P extends Passage>(passage: P): P =>
    record.readOnly === null ? passage : lockPassage(passage, record.readOnly);
  const { parts, unclosed } = withoutTags(draft.parts);
  const { steps, context, answer } = layOut(parts, draft.answer);
  const problem = draft.problem && !isBlank(draft.problem.text) ? draft.problem : null;
  const references = (draft.references ?? []).filter((reference) => !isBlank(reference.text));
  const notes = new Set([...parts.flatMap((part) => (part.kind === 'note' ? part.note : [])), ...(draft.notes ?? [])]);
  if (notes.has(NOTES.summary)) notes.delete(NOTES.encrypted);
  if (steps.length === 0 && !notes.has(NOTES.encrypted) && !notes.has(NOTES.redacted)) notes.add(NOTES.absent);
  if (!problem) notes.add(NOTES.noProblem);
  return {
    id,
    span: draft.span ?? { start: 0, end: record.text.length },
    context: context.map(({ role, text, beforeStep }) => ({ role, text: text.text, beforeStep })),
    problem: problem && lock(problem),
    steps: steps.map(lock),
    answer: answer && lock(answer),
    references: references.map((reference) => reference.text.trim()),
    metadata: {
      model: draft.model ?? null,
      cutOff: draft.cutOff === true || (unclosed && !draft.answer),
      grade: draft.grade ?? null,
    },
    labels: draft.labels ?? null,
    notes: [...notes],
    sources: {
      context: context.map(({ text }) => lock(text)),
      references: references.map(lock),
      steps: stepStorage(draft),
    },
  };
}

interface Layout {
  readonly steps: Step[];
  readonly context: { role: ContextItem['role']; text: Passage; beforeStep: number }[];
  answer: Passage | null;
}

function withoutTags(tagged: readonly Part[]): { parts: Part[]; unclosed: boolean } {
  let unclosed = false;
  const parts = tagged.flatMap((part): readonly Part[] => {
    if (part.kind !== 'reply' && part.kind !== 'thinking') return [part];
    if (isBlank(part.text.text)) return [];
    const harmony = part.kind === 'reply' ? harmonyParts(part.text) : null;
    const split = harmony ?? splitThinking(part.text);
    unclosed = part.kind === 'reply' && split.unclosed;
    return split.parts.map((each) =>
      'kind' in each ? each : { kind: part.kind === 'thinking' ? 'thinking' : each.channel, text: each.text },
    );
  });
  return { parts, unclosed };
}

function layOut(parts: readonly Part[], givenAnswer: Passage | undefined): Layout {
  const layout: Layout = { steps: [], context: [], answer: givenAnswer ?? null };
  const last = parts.findLast((part) => part.kind !== 'note');
  const addSteps = (passages: readonly Passage[], channel: Channel): void => {
    for (const passage of passages) layout.steps.push({ ...passage, channel });
  };
  for (const part of parts) {
    if (part.kind === 'note') continue;
    if (part.kind === 'context') {
      layout.context.push({ role: part.role, text: part.text, beforeStep: layout.steps.length });
    } else if (part.kind === 'step') {
      addSteps([part.text], part.channel ?? 'reply');
    } else if (part === last && part.kind === 'reply' && !givenAnswer) {
      const reply = splitReply(part.text, layout.steps.length > 0);
      addSteps(reply.steps, 'reply');
      layout.answer = reply.answer;
    } else {
      addSteps(splitSteps(part.text), part.kind);
    }
  }
  return layout;
}

function stepStorage(draft: Draft): TraceSources['steps'] {
  if (draft.labels) return 'fixed';
  if (!draft.parts.some((part) => part.kind === 'step')) return 'split';
  return draft.listed ? 'listed' : 'fixed';
}
