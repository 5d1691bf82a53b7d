import {
  decodePassage,
  deferredPassage,
  slicePassage,
  sourceSpan,
  trimPassage,
  withLineFeeds,
} from '../../core/text/passage';
import type { Passage } from '../../core/text/passage';
import type { Metadata } from '../../core/trace/trace';
import { readCallText } from '../call-text';
import type { Draft, Part } from '../draft';
import { withNumber } from '../fields/document';
import type { TextFormat } from './format';
import { readRunBlocks, RUN_MARKERS } from './run-blocks';

/** A trace whose every part opens with a marker such as `[Step 2]`, so that nothing in it is split again. */
export const markedDocument: TextFormat = {
  recognises: (text) => OPENING.test(text),
  sections: (text) => {
    const starts = Array.from(text.matchAll(TRACE_START), ({ index }) => index);
    return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
  },
  read: (section) => [draftOf(blocksOf(section))],
};

const FACTS = [
  'Trace',
  'Model',
  'Grade',
  'Confidence',
  'Cut off',
  'Note',
  'Reference',
  'Context id',
] as const;
const EVENTS = [
  'System',
  'User',
  'Assistant',
  'Tool',
  'Context',
  'Problem',
  'Thinking',
  'Step',
  'Answer',
] as const;

const TOOL_EVENTS = ['Tool call', 'Tool result', 'Tool error', 'Given text', 'Run turn'] as const;

export type Marker = (typeof FACTS | typeof EVENTS | typeof TOOL_EVENTS | typeof RUN_MARKERS)[number];

export interface Block {
  readonly marker: Marker;
  /** A result has the number of its call. */
  readonly number: string | undefined;
  /** Without the white space around it. */
  readonly text: Passage;
}

export function blocksOf(source: Passage): Block[] {
  const document = withLineFeeds(source);
  return [...document.text.matchAll(MARKER_LINE)].map(
    ({ 0: label, 1: name, 2: number, index }, position, all) => {
      const marker = name as Marker;
      const span = { start: index + label.length, end: all[position + 1]?.index ?? document.text.length };
      const written = slicePassage(document, span);
      const decode = (): Passage =>
        trimPassage(decodePassage(written, isOutput(marker) ? INDENT : ESCAPED_MARKER, () => '\n'));
      const isLong = isOutput(marker) && written.text.length > LONGEST_INLINE_OUTPUT;
      const text = isLong
        ? deferredPassage(written, written.text.replace(INDENT, '\n').trim(), decode)
        : decode();
      return { marker, number, text };
    },
  );
}

/** Where each block's marker stands in a document's own text. It reads no block, so it is quick on a long run. */
export function markersIn(text: string): { readonly marker: Marker; readonly offset: number }[] {
  if (!OPENING.test(text)) return [];
  return Array.from(text.matchAll(MARKER_LINE), ({ 1: name, index }) => ({
    marker: name as Marker,
    offset: index,
  }));
}

/** A line of the text that would read as a marker gains a backslash. A tool's output is indented, so none of it can. */
export function blockText(marker: Marker, text: string, number?: number): string {
  const label = `[${marker}${number === undefined ? '' : ` ${number}`}]`;
  if (!isOutput(marker)) return `${label} ${text.replace(MARKER_IN_TEXT, '\n\\')}`;
  const isShort = text.length <= LONGEST_INLINE_OUTPUT && !text.includes('\n');
  return isShort ? `${label} ${text}` : label + `\n${text}`.replace(/\n(?!\n)/g, '\n    ');
}

export function isOutput(marker: Marker): boolean {
  return marker === 'Tool result' || marker === 'Tool error';
}

/** With its answer, so that the grade ends when that is edited. */
export function gradeText({ grade, gradedAnswer }: Metadata): string | null {
  return grade && gradedAnswer !== undefined ? `${grade}, for the answer ${gradedAnswer}` : grade;
}

const NAMES = [...FACTS, ...EVENTS, ...TOOL_EVENTS, ...RUN_MARKERS].join('|');
const MARKER = String.raw`\[(?:${NAMES})(?: \d{1,9})?\]`;
const MARKER_LINE = new RegExp(String.raw`(?<=^|\n)\[(${NAMES})(?: (\d{1,9}))?\]`, 'g');
const MARKER_IN_TEXT = new RegExp(String.raw`\n(?=\\*${MARKER})`, 'g');
const ESCAPED_MARKER = new RegExp(String.raw`\n\\(?=\\*${MARKER})`, 'g');
const INDENT = /\n {4}/g;
/** In characters. Longer output starts on a line of its own, so that it can be folded. */
const LONGEST_INLINE_OUTPUT = 200;
const GRADE = /^(correct|incorrect)(?:, for the answer ?(.*))?$/;
const OPENING = /^\s*\[Trace\]/;
const TRACE_START = /(?<=^|[\r\n])\[Trace\]/g;

function draftOf(blocks: readonly Block[]): Draft {
  const all = (marker: Marker): Passage[] =>
    blocks.filter((block) => block.marker === marker).map(({ text }) => text);
  const [grade] = all('Grade');
  const [, verdict, answer] = GRADE.exec(grade?.text ?? '') ?? [];
  const isCorrect = verdict ? verdict === 'correct' : undefined;
  return {
    ...readRunBlocks(blocks),
    id: all('Trace')[0]?.text || undefined,
    parts: blocks.flatMap(partOf),
    answer: all('Answer')[0],
    references: all('Reference'),
    model: all('Model')[0]?.text,
    confidence: all('Confidence')[0]?.text,
    cutOff: all('Cut off').length > 0,
    grade: grade && { isCorrect, spans: [sourceSpan(grade)], answer },
    notes: all('Note').map(({ text }) => text),
  };
}

function partOf({ marker, number, text }: Block, index: number, all: readonly Block[]): Part | [] {
  const next = all[index + 1];
  if (marker === 'Context')
    return { kind: 'passage', text: withNumber(text, next?.marker === 'Context id' ? next.text.text : '') };
  if (marker === 'Step') return { kind: 'step', text };
  if (marker === 'Thinking') return { kind: 'step', channel: 'thinking', text };
  if (marker === 'Tool call')
    return { kind: 'tool-call', text, isShown: true, id: number ?? null, ...readCallText(text) };
  // Without a number it answers no call.
  if (isOutput(marker))
    return { kind: 'tool-result', text, callId: number ?? '', failed: marker === 'Tool error' };
  const kind = CONTEXT_KINDS.get(marker);
  return kind ? { kind, text } : [];
}

const CONTEXT_KINDS = new Map<Marker, 'problem' | 'system' | 'user' | 'given' | 'aside' | 'tool-result'>([
  ['Problem', 'problem'],
  ['System', 'system'],
  ['User', 'user'],
  ['Given text', 'given'],
  ['Assistant', 'aside'],
  ['Tool', 'tool-result'],
]);
