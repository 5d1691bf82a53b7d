import { isBlank } from '../core/text/lines';
import type { Passage } from '../core/text/passage';
import { fromEvents, stepsEvent } from '../core/trace/events';
import { splitReply } from '../core/trace/reply';
import { splitSteps } from '../core/trace/split-steps';
import type { Identity, Metadata, ToolCall, TraceEvent } from '../core/trace/trace';
import { NOTES, partsOf, problemAmong, type Draft, type Part } from './draft';
import { LIMITS, TOO_LONG } from './limits';
import { Unreadable, type SourcedTrace, type SourceRecord } from './record';
import { unpack } from './unpack';

export function buildTrace(draft: Draft, identity: Identity, record: SourceRecord): SourcedTrace {
  const { parts, cutOff, answer, confidence = draft.confidence } = unpack(draft.parts);
  const reasoning = fromEvents(eventsOf(withProblem(parts, draft.problem), draft.answer ?? answer));
  const characters = reasoning.steps.reduce((sum, { text }) => sum + text.length, 0);
  if (reasoning.steps.length > LIMITS.steps || characters > LIMITS.reasoningCharacters)
    throw new Unreadable(TOO_LONG);
  const references = (draft.references ?? []).filter(({ text }) => !isBlank(text));
  const noted = parts.filter((part) => part.kind === 'note').map(({ note }) => note);
  const notes = new Set([...noted, ...(draft.notes ?? [])]);
  if (notes.has(NOTES.summary)) notes.delete(NOTES.encrypted);
  if (reasoning.steps.length === 0 && !notes.has(NOTES.encrypted) && !notes.has(NOTES.redacted))
    notes.add(NOTES.absent);
  if (!reasoning.problem) notes.add(NOTES.noProblem);
  const given = draft.listed ? 'listed' : 'fixed';
  const storage = parts.some(({ kind }) => kind === 'step') ? given : 'split';
  return {
    span: draft.span ?? { start: 0, end: record.text.length },
    ...identity,
    ...reasoning,
    references: references.map(({ text }) => text.trim()),
    metadata: {
      model: draft.model ?? null,
      cutOff: draft.cutOff === true || (cutOff === true && !draft.answer),
      ...gradeIn(draft, record),
      ...(confidence !== undefined && { confidence }),
      ...(draft.isLeaf && { isLeaf: true }),
    },
    labels: draft.labels ?? null,
    notes: [...notes],
    sources: { references, steps: draft.labels ? 'fixed' : storage },
  };
}

function gradeIn({ grade }: Draft, { kind }: SourceRecord): Omit<Metadata, 'model' | 'cutOff'> {
  if (grade?.isCorrect === undefined) return { grade: null };
  const spans = grade.spans.filter(({ start, end }) => end > start);
  return {
    grade: grade.isCorrect ? 'correct' : 'incorrect',
    gradeRemoval: spans.map((span) => ({ span, newText: kind === 'json' ? 'null' : '' })),
    ...(grade.answer !== undefined && { gradedAnswer: grade.answer }),
  };
}

/** A problem that has no place among the parts stands after the rest of the prompt. */
function withProblem(parts: readonly Part[], problem = problemAmong(parts)): Part[] {
  const own = parts.findIndex(({ kind }) => kind === 'problem');
  const place = own >= 0 ? own : parts.findIndex(({ kind }) => !['system', 'user', 'passage'].includes(kind));
  const others = parts.filter(({ kind }) => kind !== 'problem');
  if (!problem || isBlank(problem.text)) return others;
  return others.toSpliced(place < 0 ? others.length : place, 0, ...partsOf('problem', problem));
}

function eventsOf(parts: readonly Part[], answer: Passage | null = null): TraceEvent[] {
  const events: TraceEvent[] = [];
  const last = parts.findLast(({ kind }) => kind !== 'note');
  const calls = new Map<string | null, ToolCall>();
  /** The calls since the model or the user last spoke. A result that names no call answers the oldest. */
  let waiting: ToolCall[] = [];
  for (const part of parts) {
    if (part.kind === 'tool-call') {
      events.push(part);
      calls.set(part.id, part);
      waiting.push(part);
    } else if (part.kind === 'tool-result') {
      const call = part.callId === undefined ? waiting.shift() : calls.get(part.callId);
      events.push({ kind: part.kind, text: part.text, call: call ?? null });
    } else if (part === last && part.kind === 'reply' && !answer) {
      const reply = splitReply(part.text, fromEvents(events).steps.length > 0);
      events.push(...stepsEvent('reply', reply.body, reply.steps));
      answer = reply.answer;
    } else if (part.kind !== 'note') {
      events.push(...eventOf(part));
      if (part.kind !== 'aside') waiting = [];
    }
  }
  return answer ? [...events, { kind: 'answer', text: answer }] : events;
}

function eventOf(part: Exclude<Part, { kind: 'note' | 'tool-call' | 'tool-result' }>): TraceEvent[] {
  const { kind, text } = part;
  if (kind === 'step') return stepsEvent(part.channel ?? 'reply', text, [text]);
  if (kind === 'thinking' || kind === 'reply') return stepsEvent(kind, text, splitSteps(text));
  if (kind === 'aside') return [{ kind: 'reply', text, steps: [] }];
  return [kind === 'problem' ? { kind: 'user', text, isProblem: true } : { kind, text }];
}
