import { isBlank } from '../core/text/lines';
import { lockPassage, type Passage } from '../core/text/passage';
import { splitReply } from '../core/trace/reply';
import { splitSteps } from '../core/trace/split-steps';
import type { Channel, ContextItem, Identity, Metadata, Step } from '../core/trace/trace';
import { NOTES, type Draft, type Part } from './draft';
import type { SourcedTrace, SourceRecord, TraceSources } from './record';
import { unpack } from './unpack';

export function buildTrace(draft: Draft, identity: Identity, record: SourceRecord): SourcedTrace {
  const lock = <P extends Passage>(passage: P): P =>
    record.readOnly === null ? passage : lockPassage(passage, record.readOnly);
  const { parts, unclosed, answer: found, confidence = draft.confidence } = unpack(draft.parts);
  const { steps, context, answer } = layOut(parts, draft.answer ?? found);
  const problem = draft.problem && !isBlank(draft.problem.text) ? draft.problem : null;
  const references = (draft.references ?? []).filter((reference) => !isBlank(reference.text));
  const notes = new Set([
    ...parts.flatMap((part) => (part.kind === 'note' ? part.note : [])),
    ...(draft.notes ?? []),
  ]);
  if (notes.has(NOTES.summary)) notes.delete(NOTES.encrypted);
  if (steps.length === 0 && !notes.has(NOTES.encrypted) && !notes.has(NOTES.redacted))
    notes.add(NOTES.absent);
  if (!problem) notes.add(NOTES.noProblem);
  return {
    ...identity,
    span: draft.span ?? { start: 0, end: record.text.length },
    context: context.map(({ role, text, beforeStep }) => ({ role, text: text.text, beforeStep })),
    problem: problem && lock(problem),
    steps: steps.map(lock),
    answer: answer && lock(answer),
    references: references.map((reference) => reference.text.trim()),
    metadata: {
      model: draft.model ?? null,
      cutOff: draft.cutOff === true || (unclosed && !draft.answer),
      ...gradeIn(draft, record),
      ...(confidence !== undefined && { confidence }),
      ...(draft.isLeaf && { isLeaf: true }),
    },
    labels: draft.labels ?? null,
    notes: [...notes],
    sources: {
      context: context.map(({ text }) => lock(text)),
      references: references.map(lock),
      steps: stepStorage(draft, parts),
    },
  };
}

function gradeIn(
  { grade }: Draft,
  { kind }: SourceRecord,
): Pick<Metadata, 'grade' | 'gradedAnswer' | 'gradeRemoval'> {
  if (!grade) return { grade: null };
  return {
    grade: grade.isCorrect ? 'correct' : 'incorrect',
    gradeRemoval: grade.spans.map((span) => ({ span, newText: kind === 'json' ? 'null' : '' })),
    ...(grade.answer !== undefined && { gradedAnswer: grade.answer }),
  };
}

interface Layout {
  readonly steps: Step[];
  readonly context: { role: ContextItem['role']; text: Passage; beforeStep: number }[];
  answer: Passage | null;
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

function stepStorage(draft: Draft, parts: readonly Part[]): TraceSources['steps'] {
  if (draft.labels) return 'fixed';
  if (!parts.some((part) => part.kind === 'step')) return 'split';
  return draft.listed ? 'listed' : 'fixed';
}
