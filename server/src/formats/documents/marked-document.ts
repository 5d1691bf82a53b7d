import {
  decodePassage,
  slicePassage,
  sourceSpan,
  trimPassage,
  withLineFeeds,
  type Passage,
} from '../../core/text/passage';
import type { Metadata } from '../../core/trace/trace';
import type { Draft, Part } from '../draft';
import type { TextFormat } from '../format';

/** A trace whose every part opens with a marker such as `[Step 2]`, so that nothing in it is split again. */
export const markedDocument: TextFormat = {
  recognises: (text) => OPENING.test(text),
  sections: (text) => {
    const starts = Array.from(text.matchAll(TRACE_START), ({ index }) => index);
    return starts.map((start, index) => ({ start, end: starts[index + 1] ?? text.length }));
  },
  read: (section) => [draftOf(blocksOf(section))],
};

const MARKERS = [
  'Trace',
  'Model',
  'Grade',
  'Confidence',
  'Cut off',
  'Note',
  'System',
  'User',
  'Assistant',
  'Tool',
  'Problem',
  'Thinking',
  'Step',
  'Answer',
  'Reference',
] as const;

export type Marker = (typeof MARKERS)[number];

export interface Block {
  readonly marker: Marker;
  /** Without the white space around it. */
  readonly text: Passage;
}

export function blocksOf(source: Passage): Block[] {
  const document = withLineFeeds(source);
  const matches = [...document.text.matchAll(MARKER_LINE)];
  return matches.map((match, index) => {
    const start = match.index + match[0].length;
    const end = matches[index + 1]?.index ?? document.text.length;
    const text = decodePassage(slicePassage(document, { start, end }), ESCAPED_MARKER, (escape) =>
      escape.slice(0, -1),
    );
    return { marker: match[1] as Marker, text: trimPassage(text) };
  });
}

/** A line of the text that would read as a marker gains a backslash. */
export function blockText(marker: Marker, text: string, number?: number): string {
  const escaped = text.replace(MARKER_IN_TEXT, '\n\\');
  return `[${marker}${number === undefined ? '' : ` ${number}`}] ${escaped}`;
}

/** With its answer, so that the grade ends when that is edited. */
export function gradeText({ grade, gradedAnswer }: Metadata): string | null {
  return grade && gradedAnswer !== undefined ? `${grade}, for the answer ${gradedAnswer}` : grade;
}

export const CONTEXT_MARKERS = {
  system: 'System',
  user: 'User',
  assistant: 'Assistant',
  tool: 'Tool',
} as const;

const MARKER = String.raw`\[(${MARKERS.join('|')})(?: \d{1,9})?\]`;
const MARKER_LINE = new RegExp(String.raw`(?<=^|\n)${MARKER}`, 'g');
const MARKER_IN_TEXT = new RegExp(String.raw`\n(?=\\*${MARKER})`, 'g');
const ESCAPED_MARKER = new RegExp(String.raw`\n\\(?=\\*${MARKER.replace('(', '(?:')})`, 'g');
const GRADE = /^(correct|incorrect)(?:, for the answer ?(.*))?$/;
const OPENING = /^\s*\[Trace\]/;
const TRACE_START = /(?<=^|[\r\n])\[Trace\]/g;

function draftOf(blocks: readonly Block[]): Draft {
  const all = (marker: Marker): Passage[] =>
    blocks.filter((block) => block.marker === marker).map(({ text }) => text);
  return {
    id: all('Trace')[0]?.text || undefined,
    problem: all('Problem')[0],
    parts: blocks.flatMap(partOf),
    answer: all('Answer')[0],
    references: all('Reference'),
    model: all('Model')[0]?.text,
    confidence: all('Confidence')[0]?.text,
    cutOff: all('Cut off').length > 0,
    grade: gradeIn(all('Grade')[0]),
    notes: all('Note').map(({ text }) => text),
  };
}

function gradeIn(line: Passage | undefined): Draft['grade'] {
  const [, verdict, answer] = GRADE.exec(line?.text ?? '') ?? [];
  return line && verdict
    ? { isCorrect: verdict === 'correct', spans: [sourceSpan(line)], answer }
    : undefined;
}

function partOf({ marker, text }: Block): Part[] {
  if (marker === 'Step' || marker === 'Thinking') {
    return [{ kind: 'step', channel: marker === 'Step' ? 'reply' : 'thinking', text }];
  }
  const role = (['system', 'user', 'assistant', 'tool'] as const).find(
    (each) => CONTEXT_MARKERS[each] === marker,
  );
  return role ? [{ kind: 'context', role, text }] : [];
}
