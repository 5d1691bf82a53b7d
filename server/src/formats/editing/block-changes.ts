import { diffArrays, diffChars } from 'diff';
import type { TextEdit } from '../../core/text/span';
import type { ShownBlock } from './render-record';
import { joinTouching } from './source-edits';

/** In the order of the document. A kept block may have new text. */
export type BlockChange =
  | { readonly kind: 'kept'; readonly block: ShownBlock; readonly text: string }
  | { readonly kind: 'added' | 'removed'; readonly block: ShownBlock };

/** Matches blocks by marker and text. The numbers in markers are ignored, so steps need no renumbering. */
export function blockChanges(before: readonly ShownBlock[], after: readonly ShownBlock[]): BlockChange[] {
  const key = ({ marker, text }: ShownBlock): string => `${marker}]${text}`;
  const sameShape =
    before.length === after.length && before.every(({ marker }, index) => marker === after[index]?.marker);
  if (sameShape) return pairUp(before, after);
  const [shown, edited] = [[...before], [...after]];
  return diffArrays(before.map(key), after.map(key)).flatMap(({ added, removed, count }, index, all) => {
    // Blocks that are added where others were removed are paired up with those.
    if (added && all[index - 1]?.removed) return [];
    const replacing = all[index + 1]?.added ? (all[index + 1]?.count ?? 0) : 0;
    return pairUp(shown.splice(0, added ? 0 : count), edited.splice(0, removed ? replacing : count));
  });
}

/** The least that must change, so that the escapes in the rest of a string stay as they were written. */
export function textEdits(before: string, after: string): TextEdit[] {
  const changes = diffChars(before, after, { maxEditLength: LONGEST_DIFF });
  if (!changes) return [{ span: { start: 0, end: before.length }, newText: after }];
  let end = 0;
  const edits = changes.flatMap(({ added, removed, value }) => {
    const span = { start: end, end: added ? end : (end += value.length) };
    return added || removed ? { span, newText: added ? value : '' } : [];
  });
  return joinTouching(edits);
}

/** In characters. A diff takes time by the square of this, and so large a change is a rewrite anyway. */
const LONGEST_DIFF = 2000;

function pairUp(before: readonly ShownBlock[], after: readonly ShownBlock[]): BlockChange[] {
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
