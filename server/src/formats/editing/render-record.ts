import { trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import { isCut, isProblem, roleOf } from '../../core/trace/events';
import { blockText, gradeText, type Marker } from '../documents/marked-document';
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
  const lines = shownBlocks(trace).map(({ marker, text, source, step }, index) => {
    const gap = index === 0 ? '' : source ? '\n\n' : '\n';
    return gap + blockText(marker, text, step === undefined ? undefined : step + 1);
  });
  const own = [...trace.steps, trace.answer ?? (trace.steps.length === 0 ? trace.problem : null)];
  const locked = own.find((passage) => passage?.readOnly && passage.text);
  return { text: `${lines.join('')}\n`, readOnly: locked?.readOnly ?? null };
}

export function shownBlocks({ id, metadata, notes, events, problem, sources }: SourcedTrace): ShownBlock[] {
  let step = 0;
  const blocks = events.flatMap((event) => {
    if (isProblem(event)) return [];
    if (event.kind === 'answer') return shown('Answer', event.text);
    if (!isCut(event)) return shown(CONTEXT_MARKERS[roleOf(event)], event.text);
    return event.steps.map((text) => shown(event.kind === 'thinking' ? 'Thinking' : 'Step', text, step++));
  });
  // The problem stands right above the model's reasoning.
  const own = blocks.findIndex(({ marker, step }) => step !== undefined || marker === 'Answer');
  if (problem) blocks.splice(own < 0 ? blocks.length : own, 0, shown('Problem', problem));
  return [
    ...fact('Trace', id),
    ...fact('Model', metadata.model),
    ...fact('Grade', gradeText(metadata)),
    ...fact('Confidence', metadata.confidence),
    ...fact('Cut off', metadata.cutOff ? 'Generation stopped before the end.' : null),
    // Reading the document finds these two again.
    ...notes.flatMap((note) => (note === NOTES.absent || note === NOTES.noProblem ? [] : fact('Note', note))),
    ...blocks,
    ...sources.references.map((reference) => shown('Reference', reference)),
  ];
}

const CONTEXT_MARKERS = { system: 'System', user: 'User', assistant: 'Assistant', tool: 'Tool' } as const;
/** Half a surrogate pair cannot be saved as UTF-8, and a null character makes an editor call the file binary. */
const UNSHOWABLE = /[\p{Surrogate}\0]/gu;

function shown(marker: Marker, passage: Passage, step?: number): ShownBlock {
  const source = trimPassage(withLineFeeds(passage));
  return { marker, text: source.text.replace(UNSHOWABLE, '\uFFFD'), source, step };
}

function fact(marker: Marker, text: string | null | undefined): ShownBlock[] {
  const line = text?.replace(/\s+/g, ' ').trim().replace(UNSHOWABLE, '\uFFFD');
  return line === undefined ? [] : [{ marker, text: line }];
}
