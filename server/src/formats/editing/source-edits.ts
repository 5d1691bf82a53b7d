import { sourceEdit, type Passage } from '../../core/text/passage';
import { applyEdits, textAt, type Span, type TextEdit } from '../../core/text/span';

/** Why a change cannot be saved, as a sentence for the user. */
export class Refusal extends Error {}

/** Collects edits to passages of one record, and gives them as edits to its text. */
export class SourceEdits {
  readonly #text: string;
  readonly #edits: TextEdit[] = [];
  /** A number or an unquoted cell may need quotes once it has changed, so it is written again whole. */
  readonly #bare = new Map<number, { passage: Passage; span: Span; edits: TextEdit[] }>();

  constructor(recordText: string) {
    this.#text = recordText;
  }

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
      newText: wholeValue(passage, applyEdits(textAt(this.#text, span), edits.toSorted(byPlace))),
    }));
    const joined: TextEdit[] = [];
    for (const edit of [...this.#edits, ...rewritten].sort(byPlace)) {
      const last = joined.at(-1);
      if (last && last.span.end > edit.span.start)
        throw new Refusal('Two changed parts are the same text in the file.');
      if (last?.span.end !== edit.span.start) joined.push(edit);
      else
        joined[joined.length - 1] = {
          span: { start: last.span.start, end: edit.span.end },
          newText: last.newText + edit.newText,
        };
    }
    return joined;
  }
}

function byPlace(a: TextEdit, b: TextEdit): number {
  return a.span.start - b.span.start || a.span.end - b.span.end;
}

function wholeValue(passage: Passage, newText: string): string {
  const bare = sourceEdit(passage, { span: { start: 0, end: passage.text.length }, newText });
  if (bare) return bare.newText;
  return passage.escaping === 'bare-json' ? JSON.stringify(newText) : `"${newText.replaceAll('"', '""')}"`;
}
