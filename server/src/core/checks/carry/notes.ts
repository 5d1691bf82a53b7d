import { contains, textAt, type TextEdit } from '../../text/span';
import type { TraceEdit } from '../../trace/finding';
import type { Line } from './script';

const calculatorNote = /<<[^<>\n]{1,200}>>/g;

/** GSM8K repeats a calculation in a note, `6 * 14 = <<6*14=86>>86`, which must change with it. */
export function editsToNotes({ text, span, place }: Line, edits: readonly TextEdit[]): TraceEdit[] {
  const digits = (written: string): string => written.replaceAll(',', '');
  const renamed = new Map(
    edits
      .filter((edit) => contains(span, edit.span))
      .map((edit) => [digits(textAt(text, edit.span)), digits(edit.newText)]),
  );
  return [...textAt(text, span).matchAll(calculatorNote)].flatMap(({ 0: note, index }) => {
    const newText = note.replace(/[\d.]+/g, (number) => renamed.get(number) ?? number);
    const start = span.start + index;
    return newText === note ? [] : [{ place, span: { start, end: start + note.length }, newText }];
  });
}
