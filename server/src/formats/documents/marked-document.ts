import { decodePassage, slicePassage, sourceSpan, trimPassage, withLineFeeds } from '../../core/text/passage';
import type { Passage } from '../../core/text/passage';
import type { Metadata } from '../../core/trace/trace';
import type { Draft, Part } from '../draft';
import type { TextFormat } from './format';

/** A trace whose every part opens with a marker such as `[Step 2]`, so that nothing in it is split again. */
export const markedDocument: TextFormat = {
  recognises: (text) => OPENING.test(text),
  sections: (text) => {
    const starts = Array.from(text.matchAll(TRACE_START), ({ index }) => index);
    return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
  },
  read: (section) => [draftOf(blocksOf(section))],
};

const FACTS = ['Trace', 'Model', 'Grade', 'Confidence', 'Cut off', 'Note', 'Reference'] as const;
const EVENTS = ['System', 'User', 'Assistant', 'Tool', 'Problem', 'Thinking', 'Step', 'Answer'] as const;

export type Marker = (typeof FACTS | typeof EVENTS)[number];

export interface Block {
  readonly marker: Marker;
  /** Without the white space around it. */
  readonly text: Passage;
}

export function blocksOf(source: Passage): Block[] {
  const document = withLineFeeds(source);
  return [...document.text.matchAll(MARKER_LINE)].map(({ 0: label, 1: marker, index }, position, all) => {
    const span = { start: index + label.length, end: all[position + 1]?.index ?? document.text.length };
    const text = decodePassage(slicePassage(document, span), ESCAPED_MARKER, () => '\n');
    return { marker: marker as Marker, text: trimPassage(text) };
  });
}

/** A line of the text that would read as a marker gains a backslash. */
export function blockText(marker: Marker, text: string, number?: number): string {
  return `[${marker}${number === undefined ? '' : ` ${number}`}] ${text.replace(MARKER_IN_TEXT, '\n\\')}`;
}

/** With its answer, so that the grade ends when that is edited. */
export function gradeText({ grade, gradedAnswer }: Metadata): string | null {
  return grade && gradedAnswer !== undefined ? `${grade}, for the answer ${gradedAnswer}` : grade;
}

const MARKER = String.raw`\[(${[...FACTS, ...EVENTS].join('|')})(?: \d{1,9})?\]`;
const MARKER_LINE = new RegExp(String.raw`(?<=^|\n)${MARKER}`, 'g');
const MARKER_IN_TEXT = new RegExp(String.raw`\n(?=\\*${MARKER})`, 'g');
const ESCAPED_MARKER = new RegExp(String.raw`\n\\(?=\\*${MARKER.replace('(', '(?:')})`, 'g');
const GRADE = /^(correct|incorrect)(?:, for the answer ?(.*))?$/;
const OPENING = /^\s*\[Trace\]/;
const TRACE_START = /(?<=^|[\r\n])\[Trace\]/g;
/** The name in a tool call, as a record's document shows it: `search({"q": "figs"})`. */
const CALLED = /^[\w.-]+(?=\((?:\{[^]*\})?\)$)/;

function draftOf(blocks: readonly Block[]): Draft {
  const all = (marker: Marker): Passage[] =>
    blocks.filter((block) => block.marker === marker).map(({ text }) => text);
  const [grade] = all('Grade');
  const [, verdict, answer] = GRADE.exec(grade?.text ?? '') ?? [];
  const isCorrect = verdict ? verdict === 'correct' : undefined;
  return {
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

function partOf({ marker, text }: Block): Part | [] {
  if (marker === 'Step') return { kind: 'step', text };
  if (marker === 'Thinking') return { kind: 'step', channel: 'thinking', text };
  if (marker === 'Problem') return { kind: 'problem', text };
  if (marker === 'System' || marker === 'User') return { kind: marker === 'User' ? 'user' : 'system', text };
  if (marker !== 'Assistant') return marker === 'Tool' ? { kind: 'tool-result', text } : [];
  const name = CALLED.exec(text.text)?.[0];
  if (!name) return { kind: 'aside', text };
  const given = slicePassage(text, { start: name.length + 1, end: text.text.length - 1 });
  return { kind: 'tool-call', text, name, arguments: given.text ? given : null, id: null };
}
