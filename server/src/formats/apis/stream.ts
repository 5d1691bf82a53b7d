import { joinPassages, plainPassage, slicePassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { conversationOf } from '../chat/prompt';
import type { Part } from '../draft';
import { parseJson, parseJsonLoosely, tryJson } from '../tree/parse-json';
import { ABSENT, type Value } from '../tree/value';
import type { Output } from './api';
import { APIS } from './registry';

/** Whether text starts as a streamed response does, perhaps after its request. */
export function isStream(head: string): boolean {
  const opening = head.trimStart();
  if (opening.startsWith('[')) return areChunks(parseJsonLoosely(opening).items);
  if (!STREAM_OPENING.test(opening)) return false;
  const first = eventTexts(plainPassage(opening)).slice(0, EVENTS_TRIED);
  return areChunks(first.map(parseJsonLoosely).filter(({ exists }) => exists));
}

/** A value that looks like a whole response is one, unless another follows it. */
export function areChunks(values: readonly Value[]): boolean {
  const isChunk = (value: Value, index: number): boolean =>
    value.type === 'object' &&
    APIS.some((api) => api.chunk(value) && (!api.continues || (api.continues(value) && values[index + 1])));
  return values.slice(0, EVENTS_TRIED).some(isChunk);
}

/** The chunks of server-sent events, of JSON lines or of a JSON list. A last chunk that breaks off is dropped. */
export function chunksOf(stream: Passage): readonly Value[] {
  if (stream.text.trimStart().startsWith('[')) return parseJsonLoosely(stream).oneOrMany;
  return eventTexts(stream).map((text, index, all) => (index < all.length - 1 ? parseJson : tryJson)(text));
}

/** Joins chunks into the samples that they spell out, each with the request before it. One that never finishes is cut off. */
export function streamedOutputs(chunks: readonly Value[]): (Output & { request: Value; span: Span })[] {
  const samples: Sample[] = [];
  const latest = new Map<number, Sample>();
  const named = new Map<string, Sample>();
  let request = ABSENT;
  for (const chunk of chunks) {
    const deltas = APIS.map((api) => api.chunk(chunk)).find((each) => each !== null);
    if (!deltas && conversationOf(chunk).exists) request = chunk;
    for (const delta of deltas ?? []) {
      const { id, choice = 0, finish = ABSENT } = delta;
      const name = `${choice} ${id ?? ''}`;
      let sample = named.get(name) ?? latest.get(choice);
      if (!sample || !belongsTo(sample, delta))
        samples.push((sample = { id, request, ...chunk.span, deltas: [], finish }));
      latest.set(choice, sample);
      if (id) named.set(name, sample);
      sample.deltas.push(delta);
      sample.end = chunk.span.end;
      sample.finish = sample.finish.or(finish);
    }
  }
  return samples.map(({ id, request, start, end, deltas, finish }) => ({
    id,
    model: deltas.find(({ model }) => model)?.model,
    parts: deltas.findLast(({ isWhole, parts }) => isWhole && parts.length > 0)?.parts ?? joinedParts(deltas),
    usage: deltas.findLast(({ usage }) => usage?.exists)?.usage,
    finish,
    cutOff: !finish.exists,
    request,
    span: { start: request.exists && samples.length === 1 ? request.span.start : start, end },
  }));
}

interface Sample {
  readonly id: string | undefined;
  readonly request: Value;
  readonly deltas: Output[];
  readonly start: number;
  end: number;
  finish: Value;
}

type Piece = Exclude<Part, { kind: 'note' }>;

interface Run {
  readonly first: Piece;
  readonly block: string | undefined;
  readonly pieces: Piece[];
}

/** A request, and on Azure an empty chunk, may come before the first real one. */
const EVENTS_TRIED = 3;
const STREAM_OPENING = /^(?:\{|:|(?:data|event|id|retry):)/;
const BOUNDARY = /(?<=^|[\r\n])(?:(?:data: ?)?(?=\{)(?<json>)|(?:data|event|id|retry)?:)/g;

function eventTexts(stream: Passage): Passage[] {
  return [...stream.text.matchAll(BOUNDARY)].flatMap(({ 0: lead, index, groups }, position, all) => {
    const span = { start: index + lead.length, end: all[position + 1]?.index ?? stream.text.length };
    return groups?.json === undefined ? [] : slicePassage(stream, span);
  });
}

function belongsTo({ id, finish }: Sample, delta: Output): boolean {
  if (delta.opens || (delta.id && id && delta.id !== id)) return false;
  return (
    !finish.exists || delta.isWhole || delta.parts.every((part) => part.kind === 'note' || !part.text.text)
  );
}

function joinedParts(deltas: readonly Output[]): Part[] {
  const runs: Run[] = [];
  const notes = new Map<string, Part>();
  /** Calls that are made together may stream in turns, each in a block of its own. */
  const calls = new Map<string | undefined, Run>();
  for (const { parts, block } of deltas) {
    for (const part of parts) {
      const run = part.kind === 'tool-call' ? calls.get(block) : runs.at(-1);
      if (part.kind === 'note') notes.set(part.note, part);
      else if (run && continues(run, part, block)) run.pieces.push(part);
      else if (part.text.text !== '' || part.kind === 'tool-result') {
        const opened = { first: part, block, pieces: [part] };
        runs.push(opened);
        if (part.kind === 'tool-call') calls.set(block, opened);
      }
    }
  }
  return [...runs.map(joinedPart), ...notes.values()];
}

/** A call goes on with a piece that has no name, or that has its id again. */
function continues({ first, block }: Run, part: Piece, partsBlock: string | undefined): boolean {
  if (first.kind !== part.kind || block !== partsBlock || part.kind === 'tool-result') return false;
  if (part.kind !== 'tool-call' || first.kind !== 'tool-call') return true;
  return part.name === '' || (part.id !== null && part.id === first.id);
}

function joinedPart({ first, pieces }: Run): Part {
  const text = joinPassages(pieces.map((piece) => piece.text));
  if (first.kind !== 'tool-call') return { ...first, text };
  const calls = pieces.filter((piece) => piece.kind === 'tool-call');
  const whole = calls.findLast((call) => call !== first && call.name !== '' && call.arguments);
  const given = calls.flatMap((call) => call.arguments ?? []);
  return whole ?? { ...first, text, arguments: given.length > 0 ? joinPassages(given) : null };
}
