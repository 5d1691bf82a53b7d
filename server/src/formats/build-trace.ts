import { endsAtBox } from '../core/maths/answers/marked';
import { isBlank } from '../core/text/lines';
import { fromEvents } from '../core/trace/events';
import type { GivenLabels, Identity, Metadata, Step } from '../core/trace/trace';
import { runFactsOf } from '../core/trace/turns';
import { buildEvents } from './build-events';
import { withDeclaredTypes } from './chat/tool-text';
import { NOTES, partsOf, problemAmong, type Draft, type Part } from './draft';
import { endingOf, endsEarly } from './endings';
import { labelsByMessage, labelsBySpan } from './fields/labels';
import { LIMITS, TOO_LONG } from './limits';
import { Unreadable, type SourcedTrace, type SourceRecord } from './record';
import { unpack } from './unpack';

const WHY_UNSEEN = [NOTES.encrypted, NOTES.redacted, NOTES.withheld, NOTES.blocked];

export function buildTrace(draft: Draft, identity: Identity, record: SourceRecord): SourcedTrace {
  const { parts, cutOff, answer, confidence = draft.confidence } = unpack(draft.parts);
  const typed = draft.tools ? parts.map((part) => withDeclaredTypes(part, draft.tools)) : parts;
  const reasoning = fromEvents(
    buildEvents(
      withProblem(typed, draft.problem),
      draft.answer ?? answer,
      (draft.messageLabels ?? draft.unsupported) !== undefined,
    ),
  );
  const characters = reasoning.steps.reduce((sum, { text, call }) => sum + (call ? 0 : text.length), 0);
  if (reasoning.steps.length > LIMITS.steps || characters > LIMITS.reasoningCharacters)
    throw new Unreadable(TOO_LONG);
  const references = (draft.references ?? []).filter(({ text }) => !isBlank(text));
  const noted = parts.filter((part) => part.kind === 'note').map(({ note }) => note);
  const notes = new Set([...noted, ...(draft.notes ?? [])]);
  if (notes.has(NOTES.summary)) notes.delete(NOTES.encrypted);
  if (notes.has(NOTES.blocked)) notes.delete(NOTES.withheld);
  if (reasoning.steps.length === 0 && !WHY_UNSEEN.some((note) => notes.has(note))) notes.add(NOTES.absent);
  if (!reasoning.problem) notes.add(NOTES.noProblem);
  const labels = labelsOf(draft, reasoning.steps);
  const isStopped = draft.cutOff === true || endsEarly(draft.ending ?? '');
  const isUnclosed = (cutOff === true || draft.isUnclosed === true) && !draft.answer;
  // Harnesses stop a model once it has boxed an answer, and a token limit all but never falls just there.
  const lastSteps = isUnclosed && !isStopped ? reasoning.steps.slice(-2) : [];
  const stopsAtAnswer = endsAtBox(lastSteps.map(({ text }) => text).join('\n'));
  if (stopsAtAnswer) notes.add(NOTES.stopsAtAnswer);
  const given = draft.listed ? 'listed' : 'fixed';
  const storage = parts.some(({ kind }) => kind === 'step') ? given : 'split';
  return {
    span: draft.span ?? { start: 0, end: record.text.length },
    ...identity,
    ...reasoning,
    ...(draft.tools && { tools: draft.tools }),
    ...(draft.ending && { ending: endingOf(draft.ending) }),
    ...(draft.expectedCalls && { expectedCalls: draft.expectedCalls }),
    ...(draft.alternativeCalls && { alternativeCalls: draft.alternativeCalls }),
    references: references.map(({ text }) => text.trim()),
    metadata: {
      model: draft.model ?? null,
      cutOff: isStopped || (isUnclosed && !stopsAtAnswer),
      ...gradeIn(draft, record),
      ...runFactsOf(draft),
      ...(confidence !== undefined && { confidence }),
      ...(draft.isLeaf && { isLeaf: true }),
    },
    labels,
    notes: [...notes],
    sources: { references, steps: labels ? 'fixed' : storage },
  };
}

function labelsOf({ messageLabels, labels, unsupported }: Draft, steps: readonly Step[]): GivenLabels | null {
  if (messageLabels) return labelsByMessage(steps, messageLabels);
  return labels ?? (unsupported ? labelsBySpan(steps, unsupported) : null);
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
  const place =
    own >= 0 ? own : parts.findIndex(({ kind }) => !['system', 'user', 'given', 'passage'].includes(kind));
  const others = parts.filter(({ kind }) => kind !== 'problem');
  if (!problem || isBlank(problem.text)) return others;
  return others.toSpliced(place < 0 ? others.length : place, 0, ...partsOf('problem', problem));
}
