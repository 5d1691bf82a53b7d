import { sourceSpan, type Passage } from '../core/text/passage';
import { finishedPart } from './agents/unfinished';
import { conversationParts, usesTools } from './chat/conversation';
import { piecesOf } from './cutting/sequence';
import { readMessages } from './datasets/messages';
import type { Draft } from './draft';
import { Unreadable, type SourceRecord } from './record';
import { RUN_FORMATS, SEQUENCE_FORMATS } from './registry';
import { parseJson } from './tree/parse-json';

export const BREAKS_OFF =
  'The file breaks off, or is still being written: the run was read as far as it is whole.';
export const DAMAGED = 'A line of the file could not be read, so the run may lack what it held.';

/** The runs in many lines or spans. A broken one is passed to `onFault`, and the others are still read. */
export function readSequence(source: Passage, onFault: (fault: Unreadable) => void): Draft[] {
  const pieces = piecesOf(source);
  const lacks = new Set<string>();
  const values = pieces.flatMap((piece, index) => {
    try {
      return parseJson(piece);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const isLast = index === pieces.length - 1;
      const part = finishedPart(piece, error);
      lacks.add(part && isLast ? BREAKS_OFF : DAMAGED);
      if (!part || !isLast)
        onFault(new Unreadable(error.message, { offset: sourceSpan(piece).start, ...error.details }));
      return part?.exists ? part : [];
    }
  });
  const format = SEQUENCE_FORMATS.find(({ isPiece }) => values.some(isPiece));
  if (!format && lacks.has(BREAKS_OFF))
    throw new Unreadable('The file breaks off before its first whole line or span.');
  return (format?.read(values) ?? []).map((draft) => ({
    ...draft,
    notes: [...lacks, ...(draft.notes ?? [])],
  }));
}

/** What a record with this fault still holds of a run. Throws the fault if it holds none. */
export function readUnfinished(source: Passage, fault: Unreadable, record: SourceRecord): Draft[] {
  const part = finishedPart(source, fault);
  if (!part?.exists) throw fault;
  const isChatRun = usesTools(conversationParts(part.at('messages').or(part)));
  let drafts: Draft[] | null = null;
  for (const { read } of RUN_FORMATS) drafts ??= read(part, record);
  drafts ??= isChatRun ? readMessages(part) : null;
  if (!drafts) throw fault;
  // A call that seems to be missing may stand in the part that is lost.
  return drafts.map((draft) => ({
    ...draft,
    expectedCalls: undefined,
    alternativeCalls: undefined,
    notes: [BREAKS_OFF, ...(draft.notes ?? [])],
  }));
}
