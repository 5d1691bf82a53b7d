import { isBlank, linesOf, type Line } from '../text/lines';
import { slicePassage, trimPassage, type Passage } from '../text/passage';
import type { Span } from '../text/span';
import { isHeading, isRule } from './step-markers';

/** Cuts a step into its sentences, and leaves none of its text out. An item, a row, a heading or a block of code starts a new one. */
export function splitSentences(step: Passage): Passage[] {
  const starts = blocksOf(step.text).flatMap((block) => sentenceStarts(step.text, block));
  return starts.map((start, index) =>
    trimPassage(slicePassage(step, { start, end: starts[index + 1] ?? step.text.length })),
  );
}

interface Block extends Span {
  /** Code and a table's row have no sentences. */
  readonly isWhole: boolean;
}

const FENCE = /^\s*(?:```|~~~)/;
const ROW = /^\s*\|/;
const UNDER_HEADER = /^[\s|:-]+$/;
const ITEM = /^\s*(?:[-*•+>]|\(?(?:\d{1,3}|[a-z])[.)])\s|^\s*(?:\*\*|\[\^?\d)/;
const CONTINUES = /^\s*(?:\$\$|\\\[|\\begin\{|[=≈×÷])/;
const CLOSED = /[.!?:。！？：।\]][*_"”’)]{0,3}\s*$/;
const LETTER = /\p{L}/u;
/** In characters. A line this long that stops in mid-sentence was wrapped. */
const SHORTEST_WRAPPED = 55;
const CLOSERS = String.raw`[*_"”’')」]{0,3}(?: ?\[\^?[^\][\n]{0,12}\d\]){0,9}`;
const END = new RegExp(String.raw`[.!?]${CLOSERS}(?=\s+[^\s\p{Ll}])|[。！？।]${CLOSERS}`, 'gu');
const ABBREVIATION = new RegExp(
  String.raw`(?<![\p{L}\d°'’])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Ft|Gen|Gov|Sen|Rep|Rev|Lt|Col|Capt|Sgt|vs?|cf|al|approx|Inc|Corp|Co|Ltd|Bros|Ph\.D)\.$`,
  'u',
);
const BEFORE_A_NUMBER =
  /\b(?:nos?|figs?|vol|pp?|art|sec|ch|eq|ca?|est|rs|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$/i;
/** After an abbreviation, these show that its full stop ends the sentence too. */
const OPENS = /^\s+(?:The|This|That|These|They|There|It|Its|He|She|We|You|However|In|But|If)\b/;
const MARKER = /^[\s#*>(-]*(?:step )?(?:\d{1,3}|[a-z])\.\**$/i;
const SEVERAL_WORDS = /\S\s+\S|[。！？]/;
const INLINE = /`[^`\n]{1,300}`|\\\([^\n]{1,300}?\\\)|\$\$[^$]{1,1000}\$\$|\\\[[^]{1,1000}?\\\]/g;
const NEARBY = 20;

function blocksOf(text: string): Block[] {
  const blocks: { start: number; end: number; isWhole: boolean }[] = [];
  let previous: Line | undefined;
  for (const line of linesOf(text).filter((each) => !isBlank(each.text))) {
    const open = blocks.at(-1);
    if (open && previous && goesOn(line, previous, open)) open.end = line.end;
    else
      blocks.push({
        start: line.start,
        end: line.end,
        isWhole: FENCE.test(line.text) || ROW.test(line.text),
      });
    previous = line;
  }
  return blocks;
}

function goesOn(line: Line, previous: Line, open: Block): boolean {
  const { text } = line;
  if (line.enclosed || isRule(text) || UNDER_HEADER.test(text)) return true;
  if (open.isWhole || FENCE.test(text) || ROW.test(text)) return false;
  if (CONTINUES.test(text) || MARKER.test(previous.text)) return true;
  if (ITEM.test(text) || isHeading(text) || isHeading(previous.text)) return false;
  if (!LETTER.test(text)) return true;
  if (line.start > previous.end + 1 || CLOSED.test(previous.text.slice(-NEARBY))) return false;
  return /^\s*\p{Ll}/u.test(text) || (previous.text.length >= SHORTEST_WRAPPED && !ITEM.test(previous.text));
}

function sentenceStarts(whole: string, block: Block): number[] {
  const text = whole.slice(block.start, block.end);
  const starts = [0];
  const kept = block.isWhole ? '' : text.replace(INLINE, (inline) => `\`${'x'.repeat(inline.length - 1)}`);
  for (const { 0: stop, index } of kept.matchAll(END)) {
    const [start, end] = [starts.at(-1) ?? 0, index + stop.length];
    const [before, after] = [
      kept.slice(Math.max(start, index - NEARBY), index + 1),
      kept.slice(end, end + NEARBY),
    ];
    const isShortened =
      stop === '.' &&
      ((ABBREVIATION.test(before) && !OPENS.test(after)) ||
        (BEFORE_A_NUMBER.test(before) && /^\s+\d/.test(after)));
    // A lone "Yes." says nothing without the sentence after it.
    const isFragment =
      !SEVERAL_WORDS.test(kept.slice(start, end).trim()) || MARKER.test(kept.slice(start, end));
    if (!isShortened && !isFragment && /[\p{L}\d]/u.test(after)) starts.push(end);
  }
  return starts.map((start) => block.start + start);
}
