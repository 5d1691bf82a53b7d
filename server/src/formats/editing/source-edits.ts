import { sourceEdit, type Passage } from '../../core/text/passage';
import { applyEdits, textAt, type Span, type TextEdit } from '../../core/text/span';

/** Why a change cannot be saved, as a sentence for the user. */
export class Refusal extends Error {}

/** Collects edits to passages of one record, and gives them as edits to its text. */
export class SourceEdits {
  readonly #edits: TextEdit[] = [];
  /** A number or an unquoted cell may need quotes once it has changed, so it is written again whole. */
  readonly #bare = new Map<number, { passage: Passage; span: Span; edits: TextEdit[] }>();

  constructor(private readonly recordText: string) {}

  edit(passage: Passage, edit: TextEdit): void {
    const { bareValue } = passage;
    const written = sourceEdit(bareValue ? { ...passage, escaping: 'none' } : passage, edit);
    if (!written) throw new Refusal(passage.readOnly);
    if (!bareValue) return void this.#edits.push(written);
    const value = this.#bare.get(bareValue.start) ?? { passage, span: bareValue, edits: [] };
    const { start, end } = written.span;
    value.edits.push({ ...written, span: { start: start - bareValue.start, end: end - bareValue.start } });
    this.#bare.set(bareValue.start, value);
  }

  /** An edit to the structure around the passages, already escaped. */
  editSource(edit: TextEdit): void {
    this.#edits.push(edit);
  }

  /** In order, and joined where they touch, since an editor gives no order to edits at one place. */
  finish(): TextEdit[] {
    const rewritten = Array.from(this.#bare.values(), ({ passage, span, edits }) => ({
      span,
      newText: wholeValue(passage, applyEdits(textAt(this.recordText, span), edits.toSorted(byPlace))),
    }));
    const edits = [...this.#edits, ...rewritten].sort(byPlace);
    if (edits.some(({ span }, index) => span.start < (edits[index - 1]?.span.end ?? 0)))
      throw new Refusal('Two changed parts are the same text in the file.');
    return joinTouching(edits);
  }
}

export function joinTouching(edits: readonly TextEdit[]): TextEdit[] {
  const joined: TextEdit[] = [];
  for (const { span, newText } of edits) {
    const open = joined.at(-1)?.span.end === span.start ? joined.pop() : undefined;
    const start = open?.span.start ?? span.start;
    joined.push({ span: { start, end: span.end }, newText: (open?.newText ?? '') + newText });
  }
  return joined;
}

function byPlace(a: TextEdit, b: TextEdit): number {
  return a.span.start - b.span.start || a.span.end - b.span.end;
}

function wholeValue(passage: Passage, newText: string): string {
  const bare = sourceEdit(passage, { span: { start: 0, end: passage.text.length }, newText });
  if (bare) return bare.newText;
  return passage.escaping === 'bare-json' ? JSON.stringify(newText) : `"${newText.replaceAll('"', '""')}"`;
}
