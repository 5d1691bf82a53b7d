import type { Span, TextEdit } from './span';

/** Decoded text that remembers where in the source it came from. */
export interface Passage {
  readonly text: string;
  /** Ascending. From each anchor on, text and source advance together. */
  readonly anchors: readonly Anchor[];
  readonly escaping: 'none' | 'json';
}

export interface Anchor {
  readonly offset: number;
  readonly sourceOffset: number;
}

export function plainPassage(text: string, sourceOffset = 0): Passage {
  return { text, anchors: [{ offset: 0, sourceOffset }], escaping: 'none' };
}

export function sourceSpan(passage: Passage, span: Span = { start: 0, end: passage.text.length }): Span {
  return { start: sourceOffset(passage, span.start), end: sourceOffset(passage, span.end) };
}

/** The same edit as it must be made in the source, or null where the source cannot be edited. */
export function sourceEdit(passage: Passage, edit: TextEdit): TextEdit | null {
  const newText = passage.escaping === 'json' ? JSON.stringify(edit.newText).slice(1, -1) : edit.newText;
  return { span: sourceSpan(passage, edit.span), newText };
}

function sourceOffset(passage: Passage, offset: number): number {
  const anchor = passage.anchors.findLast((candidate) => candidate.offset <= offset);
  return anchor ? anchor.sourceOffset + offset - anchor.offset : offset;
}
