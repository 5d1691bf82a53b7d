import { diffArrays, diffChars } from 'diff';
import type { TextEdit } from '../../core/text/span';
import type { Marker } from '../documents/marked-document';
import type { ShownBlock } from './render-record';

export interface EditedBlock {
  readonly marker: Marker;
  readonly text: string;
}

/** In the order of the document. A kept block may have new text. */
export type BlockChange =
  | { readonly kind: 'kept'; readonly block: ShownBlock; readonly text: string }
  | { readonly kind: 'removed'; readonly block: ShownBlock }
  | { readonly kind: 'added'; readonly block: EditedBlock };

/** Matches blocks by marker and text. The numbers in markers are ignored, so steps need no renumbering. */
export function blockChanges(before: readonly ShownBlock[], after: readonly EditedBlock[]): BlockChange[] {
  const key = ({ marker, text }: EditedBlock): string => `${marker}]${text}`;
  const sameShape =
    before.length === after.length && before.every(({ marker }, index) => marker === after[index]?.marker);
  if (sameShape) return pairUp(before, after);
  const changes: BlockChange[] = [];
  const from = { before: 0, after: 0 };
  const to = { ...from };
  const flush = (): void => {
    for (const change of pairUp(before.slice(from.before, to.before), after.slice(from.after, to.after)))
      changes.push(change);
    Object.assign(from, to);
  };
  for (const { added, removed, count } of diffArrays(before.map(key), after.map(key))) {
    const unchanged = !added && !removed;
    if (unchanged) flush();
    if (!added) to.before += count;
    if (!removed) to.after += count;
    if (unchanged) flush();
  }
  flush();
  return changes;
}

/** The least that must change, so that the escapes in the rest of a string stay as they were written. */
export function textEdits(before: string, after: string): TextEdit[] {
  const changes = diffChars(before, after, { maxEditLength: LONGEST_DIFF });
  if (!changes) return [{ span: { start: 0, end: before.length }, newText: after }];
  const edits: TextEdit[] = [];
  let offset = 0;
  for (const { added, removed, value } of changes) {
    const end = added ? offset : offset + value.length;
    if (added || removed) {
      const open = edits.at(-1)?.span.end === offset ? edits.pop() : undefined;
      edits.push({
        span: { start: open?.span.start ?? offset, end },
        newText: (open?.newText ?? '') + (added ? value : ''),
      });
    }
    offset = end;
  }
  return edits;
}

/** In characters. A diff takes time by the square of this, and so large a change is a rewrite anyway. */
const LONGEST_DIFF = 2000;

function pairUp(before: readonly ShownBlock[], after: readonly EditedBlock[]): BlockChange[] {
  const changes: BlockChange[] = [];
  let next = 0;
  for (const block of before) {
    let match = next;
    while (match < after.length && after[match]?.marker !== block.marker) match++;
    const edited = after[match];
    if (!edited) changes.push({ kind: 'removed', block });
    else {
      for (const added of after.slice(next, match)) changes.push({ kind: 'added', block: added });
      changes.push({ kind: 'kept', block, text: edited.text });
      next = match + 1;
    }
  }
  return [...changes, ...after.slice(next).map((block) => ({ kind: 'added', block }) as const)];
}
