import { joinPassages, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Delta, Output } from '../apis/api';
import { APIS } from '../apis/registry';
import type { Part } from '../draft';
import type { MaybeValue, Value } from '../tree/value';
import { isCutOff } from './finish-reason';
import { conversationOf } from './request';

export interface StreamedOutput extends Output {
  /** The request that stands before its chunks, if one does. */
  readonly request: MaybeValue;
  readonly span: Span;
}

/** Joins chunks into the samples that they spell out. A sample that never finishes is cut off. */
export function streamedOutputs(chunks: readonly Value[]): StreamedOutput[] {
  const samples: Sample[] = [];
  const latest = new Map<number, Sample>();
  const named = new Map<string, Sample>();
  let request: MaybeValue;
  for (const chunk of chunks) {
    const deltas = APIS.map((api) => api.deltas(chunk)).find((each) => each !== null);
    if (!deltas && conversationOf(chunk)) request = chunk;
    for (const delta of deltas ?? []) {
      const choice = delta.choice ?? 0;
      const name = `${choice} ${delta.id ?? ''}`;
      let sample = named.get(name) ?? latest.get(choice);
      if (!sample || !belongsTo(sample, delta)) {
        sample = {
          request,
          start: chunk.span.start,
          end: chunk.span.end,
          deltas: [],
          id: delta.id,
          finish: undefined,
        };
        samples.push(sample);
      }
      latest.set(choice, sample);
      if (delta.id) named.set(name, sample);
      sample.deltas.push(delta);
      sample.end = chunk.span.end;
      sample.finish ??= delta.finish;
    }
  }
  return samples.map(({ id, request: own, start, end, deltas, finish }) => ({
    id,
    model: deltas.find(({ model }) => model)?.model,
    parts: deltas.findLast(({ whole }) => whole)?.whole ?? joinedParts(deltas),
    cutOff: finish === undefined || isCutOff(finish),
    request: own,
    span: { start: own && samples.length === 1 ? own.span.start : start, end },
  }));
}

interface Sample {
  readonly id: string | undefined;
  readonly request: MaybeValue;
  readonly deltas: Delta[];
  readonly start: number;
  end: number;
  finish: MaybeValue;
}

function belongsTo(sample: Sample, delta: Delta): boolean {
  if (delta.opens || (delta.id && sample.id && delta.id !== sample.id)) return false;
  return (
    sample.finish === undefined || delta.parts.every((part) => part.kind === 'note' || part.text.text === '')
  );
}

function joinedParts(deltas: readonly Delta[]): Part[] {
  const runs: { first: Exclude<Part, { kind: 'note' }>; block: string | undefined; texts: Passage[] }[] = [];
  const notes = new Map<string, Part>();
  for (const { parts, block } of deltas) {
    for (const part of parts) {
      const run = runs.at(-1);
      if (part.kind === 'note') notes.set(part.note, part);
      else if (part.text.text === '') continue;
      else if (run?.first.kind === part.kind && run.block === block) run.texts.push(part.text);
      else runs.push({ first: part, block, texts: [part.text] });
    }
  }
  return [...runs.map(({ first, texts }) => ({ ...first, text: joinPassages(texts) })), ...notes.values()];
}
