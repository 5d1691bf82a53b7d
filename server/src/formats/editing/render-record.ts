import { trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import { blockText, CONTEXT_MARKERS, gradeText, type Marker } from '../documents/marked-document';
import { NOTES } from '../draft';
import type { SourcedTrace } from '../record';

export interface RecordDocument {
  /** A trace document with line feeds only. Reading it gives the same steps, context and metadata. */
  readonly text: string;
  /** Why some of its reasoning cannot be saved. All of it is then locked, so that nobody types in vain. */
  readonly readOnly: string | null;
}

/** A part of the trace as the document shows it. */
export interface ShownBlock {
  readonly marker: Marker;
  readonly text: string;
  /** Of the same length as `text`. Absent for facts that the document only reports. */
  readonly source?: Passage;
  /** The step's index. */
  readonly step?: number;
}

export function renderRecord(trace: SourcedTrace): RecordDocument {
  const blocks = shownBlocks(trace);
  const lines = blocks.map(({ marker, text, source, step }, index) => {
    const gap = index === 0 ? '' : source ? '\n\n' : '\n';
    return gap + blockText(marker, text, step === undefined ? undefined : step + 1);
  });
  const own = [...trace.steps, ...(trace.answer ? [trace.answer] : [])];
  const locked = (own.length > 0 ? own : [trace.problem]).find(
    (passage) => passage?.readOnly && passage.text,
  );
  return { text: `${lines.join('')}\n`, readOnly: locked?.readOnly ?? null };
}

export function shownBlocks(trace: SourcedTrace): ShownBlock[] {
  const { metadata, context, sources } = trace;
  const facts: [Marker, string | null][] = [
    ['Trace', trace.id],
    ['Model', metadata.model],
    ['Grade', gradeText(metadata)],
    ['Confidence', metadata.confidence ?? null],
    ['Cut off', metadata.cutOff ? 'Generation stopped before the end.' : null],
    ...trace.notes.filter((note) => !DERIVED_NOTES.has(note)).map((note): [Marker, string] => ['Note', note]),
  ];
  const contextBlocks = new Map<number, ShownBlock[]>();
  context.forEach(({ role, beforeStep }, index) => {
    const blocks = contextBlocks.get(beforeStep) ?? [];
    blocks.push(...shown(CONTEXT_MARKERS[role], sources.context[index]));
    contextBlocks.set(beforeStep, blocks);
  });
  return [
    ...facts.flatMap(([marker, text]) =>
      text === null ? [] : { marker, text: displayable(text.replace(/\s+/g, ' ').trim()) },
    ),
    ...(contextBlocks.get(0) ?? []),
    ...shown('Problem', trace.problem),
    ...trace.steps.flatMap((step, index) => [
      ...shown(step.channel === 'thinking' ? 'Thinking' : 'Step', step).map((block) => ({
        ...block,
        step: index,
      })),
      ...(contextBlocks.get(index + 1) ?? []),
    ]),
    ...shown('Answer', trace.answer),
    ...sources.references.flatMap((reference) => shown('Reference', reference)),
  ];
}

/** Reading the document finds these again. */
const DERIVED_NOTES = new Set<string>([NOTES.absent, NOTES.noProblem]);
/** Half a surrogate pair cannot be saved as UTF-8, and a null character makes an editor call the file binary. */
const UNSHOWABLE = /[\p{Surrogate}\0]/gu;

function shown(marker: Marker, passage: Passage | null | undefined): ShownBlock[] {
  if (!passage) return [];
  const source = trimPassage(withLineFeeds(passage));
  return [{ marker, text: displayable(source.text), source }];
}

function displayable(text: string): string {
  return text.replace(UNSHOWABLE, '\uFFFD');
}
