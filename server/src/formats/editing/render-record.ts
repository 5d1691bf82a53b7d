import { lockPassage, trimPassage, withLineFeeds, type Passage } from '../../core/text/passage';
import { isCut, isProblem } from '../../core/trace/events';
import type { ToolCall, TraceEvent } from '../../core/trace/trace';
import { hasLaterTurns, isRun } from '../../core/trace/turns';
import { blockText, gradeText, isOutput, type Marker } from '../documents/marked-document';
import { expectedBlocks, factBlocks, toolsBlock } from '../documents/run-blocks';
import { NOTES } from '../draft';
import type { SourcedTrace } from '../record';
import { outputShortener } from './long-output';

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
  /** As its marker shows it. */
  readonly number?: number;
}

export function renderRecord(trace: SourcedTrace): RecordDocument {
  const lines = shownBlocks(trace).map(
    (block, index, all) =>
      gapBetween(all[index - 1], block) + blockText(block.marker, block.text, block.number),
  );
  const written = trace.steps.filter(({ call }) => !call);
  const own = [...written, trace.answer ?? (written.length === 0 ? trace.problem : null)];
  const locked = own.find((passage) => passage?.readOnly && passage.text);
  return { text: `${lines.join('')}\n`, readOnly: locked?.readOnly ?? null };
}

export function shownBlocks(trace: SourcedTrace): ShownBlock[] {
  const { id, metadata, notes, sources } = trace;
  const isAgents = isRun(trace);
  const runFacts = factBlocks(trace, isAgents ? trace.ending?.reason : undefined);
  const events = isAgents ? runBlocks(trace) : sampleBlocks(trace);
  const afterSystem = Math.max(
    0,
    events.findIndex(({ marker }) => marker !== 'System'),
  );
  const blocks = [
    ...fact('Trace', id),
    ...fact('Model', metadata.model),
    ...runFacts.flatMap(({ marker, text }) => fact(marker, text)),
    ...fact('Grade', gradeText(metadata)),
    ...fact('Confidence', metadata.confidence),
    ...fact('Cut off', metadata.cutOff ? 'Generation stopped before the end.' : null),
    // Reading the document finds these two again.
    ...notes.flatMap((note) => (note === NOTES.absent || note === NOTES.noProblem ? [] : fact('Note', note))),
    ...events.toSpliced(afterSystem, 0, ...toolsBlock(trace)),
    ...sources.references.map((reference) => shown('Reference', reference)),
    ...expectedBlocks(trace),
  ];
  return blocks.map((block) => ({ ...block, text: showable(block.text) }));
}

const CONTEXT_MARKERS = {
  system: 'System',
  user: 'User',
  given: 'User',
  passage: 'Context',
  thinking: 'Assistant',
  reply: 'Assistant',
  'tool-call': 'Assistant',
  'tool-result': 'Tool result',
  answer: 'Answer',
} as const;
const TURN_RULE = '─'.repeat(32);
const CALL_IS_FORMATTED =
  'A tool call is shown formatted, so it cannot be changed here. Change it in its file.';
/** Half a surrogate pair cannot be saved as UTF-8, and a null character makes an editor call the file binary. */
const UNSHOWABLE = /[\p{Surrogate}\0]/gu;

/** The problem stands right above the model's reasoning. */
function sampleBlocks({ events, problem }: SourcedTrace): ShownBlock[] {
  const blocksOf = eventShower();
  const blocks = events.flatMap((event) => (isProblem(event) ? [] : blocksOf(event)));
  const own = blocks.findIndex(({ marker, step }) => step !== undefined || marker === 'Answer');
  return problem ? blocks.toSpliced(own < 0 ? blocks.length : own, 0, shown('Problem', problem)) : blocks;
}

/** Everything stands where it happened, and a rule opens each turn. */
function runBlocks(trace: SourcedTrace): ShownBlock[] {
  const [blocksOf, hasTurns] = [eventShower(), hasLaterTurns(trace)];
  const shortened = outputShortener(trace);
  let turns = 0;
  return trace.events.flatMap((event, index): ShownBlock[] => {
    if (event.kind === 'given') return [shown('Given text', event.text)];
    if (event.kind === 'tool-result') return blocksOf({ ...event, text: shortened(event.text) });
    const opensTurn = hasTurns && event.kind === 'user' && trace.events[index - 1]?.kind !== 'user';
    const rule: ShownBlock[] = opensTurn ? [{ marker: 'Run turn', text: TURN_RULE, number: ++turns }] : [];
    return [...rule, ...blocksOf(event)];
  });
}

/** Takes a trace's events in order, and numbers their steps and passages. */
function eventShower(): (event: TraceEvent) => ShownBlock[] {
  let [steps, passages] = [0, 0];
  const numbers = new Map<ToolCall | null, number>();
  return (event) => {
    if (event.kind === 'passage') {
      const [number, id] = [++passages, event.text.citedAs];
      const block = { ...shown('Context', event.text), number };
      return id === undefined || id === number ? [block] : [block, ...fact('Context id', String(id))];
    }
    if (event.kind === 'tool-result')
      return [
        {
          ...shown(event.failed ? 'Tool error' : 'Tool result', event.text),
          number: numbers.get(event.call),
        },
      ];
    if (!isCut(event)) return [shown(isProblem(event) ? 'Problem' : CONTEXT_MARKERS[event.kind], event.text)];
    return event.steps.map((step) => {
      const place = { step: steps, number: ++steps };
      if (!step.call) return { ...shown(event.kind === 'thinking' ? 'Thinking' : 'Step', step), ...place };
      numbers.set(step.call, steps);
      return {
        ...shown('Tool call', step.standsFor ? lockPassage(step, CALL_IS_FORMATTED) : step),
        ...place,
      };
    });
  };
}

function gapBetween(previous: ShownBlock | undefined, { marker, source, number }: ShownBlock): string {
  if (!previous) return '';
  if (marker === 'Run turn') return '\n\n\n';
  const belongsToCall = isOutput(marker) && previous.marker === 'Tool call' && previous.number === number;
  const opensList = marker !== previous.marker && (marker === 'Declared tools' || marker === 'Expected call');
  return (source && !belongsToCall) || opensList ? '\n\n' : '\n';
}

function shown(marker: Marker, passage: Passage): ShownBlock {
  const source = trimPassage(withLineFeeds(passage));
  return { marker, text: source.text, source };
}

function fact(marker: Marker, text: string | null | undefined): ShownBlock[] {
  const line = text?.replace(/\s+/g, ' ').trim();
  return line === undefined ? [] : [{ marker, text: line }];
}

/** Of the same length. A document's reader drops colour codes, and what is left of a line could be a marker. */
function showable(text: string): string {
  return text.replace(UNSHOWABLE, '\uFFFD').replaceAll('\u001b', '␛');
}
