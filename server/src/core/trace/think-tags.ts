import { isBlank, linesOf } from '../text/lines';
import { slicePassage, type Passage } from '../text/passage';
import { countWhile } from '../text/sorted';
import type { Span } from '../text/span';
import type { Channel } from './trace';

export interface ChannelText {
  readonly channel: Channel;
  readonly text: Passage;
}

export interface TaggedText {
  readonly parts: readonly ChannelText[];
  /** Thinking opens and never closes, so generation stopped early. */
  readonly unclosed: boolean;
}

/** Parts a response at its think tags. A chat template may have supplied the opening tag; quoted tags are text. */
export function splitThinking(passage: Passage): TaggedText {
  const { text } = passage;
  const parts: ChannelText[] = [];
  let copied = 0;
  let thinking = false;
  let closed = false;
  const take = (tag: Span, channel: Channel): void => {
    const part = slicePassage(passage, { start: copied, end: tag.start });
    if (!isBlank(part.text)) parts.push({ channel, text: part });
    copied = tag.end;
  };
  const tags = unquotedTags(text);
  const lastLoneCloser = tags.findLast((tag) => tag.kind === 'close' && (tag.startsLine || tag.endsLine));
  for (const tag of tags) {
    const inSentence = !tag.startsLine && !tag.endsLine && tag.spaced;
    if (tag.kind === 'wrapper') {
      if (!thinking) take(tag, 'reply');
    } else if (tag.kind === 'open') {
      if (inSentence || (thinking && !tag.startsLine)) continue;
      take(tag, thinking ? 'thinking' : 'reply');
      thinking = true;
    } else {
      const betterFollows = lastLoneCloser !== undefined && lastLoneCloser.start > tag.start;
      if (inSentence && (betterFollows || (!thinking && (closed || tag.named)))) continue;
      take(tag, thinking || !closed ? 'thinking' : 'reply');
      thinking = false;
      closed = true;
    }
  }
  if (copied === 0 && !thinking) return { parts: [{ channel: 'reply', text: passage }], unclosed: false };
  take({ start: text.length, end: text.length }, thinking ? 'thinking' : 'reply');
  return { parts, unclosed: thinking };
}

export function hasThinkTag(text: string): boolean {
  return unquotedTags(text).some((tag) => tag.kind !== 'wrapper' && (tag.startsLine || tag.endsLine));
}

interface Tag extends Span {
  /** A wrapper holds the reply, or ends the model's turn, and is dropped. */
  readonly kind: 'open' | 'close' | 'wrapper';
  readonly startsLine: boolean;
  readonly endsLine: boolean;
  /** Set off from its neighbours as a word is. */
  readonly spaced: boolean;
  /** The words around it speak of it, as in "the </think> tag". */
  readonly named: boolean;
}

const OPEN = String.raw`<(?:think|thinking|thought|reasoning|scratchpad|seed:think)>|<\|begin_of_thought\|>|\[THINK\]|◁think▷`;
const CLOSE = String.raw`<\/(?:think|thinking|thought|reasoning|scratchpad|seed:think)>|<\|end_of_thought\|>|\[\/THINK\]|◁\/think▷`;
const WRAPPER = String.raw`<\|(?:begin_of_solution|end_of_solution|im_end|endoftext|eot_id)\|>|<｜end▁of▁sentence｜>`;
const TAG = new RegExp(`(${OPEN})|(${CLOSE})|${WRAPPER}`, 'gi');
const QUOTE_PAIRS = new Set(['``', '""', "''", '“”', '‘’']);
const NAMED_BEFORE = /\b(?:the|a|tag|token|with|write|emit) $/i;
const NAMED_AFTER = /^(?: (?:tag|token)s?\b|[.,])/i;
const WORD_END = /[ .,;:)]/;
/** How far around a tag its line is looked at. */
const NEARBY = 200;

function unquotedTags(text: string): Tag[] {
  const matches = [...text.matchAll(TAG)];
  const lines = matches.length > 0 ? linesOf(text) : [];
  const fenced: boolean[] = [];
  lines.forEach((line, index) => {
    fenced.push(line.enclosed ? (fenced[index - 1] ?? false) : CODE_FENCE.test(line.text));
  });
  const tags = matches.flatMap((match) => {
    const start = match.index;
    const end = start + match[0].length;
    const index = countWhile(lines, (line) => line.start <= start) - 1;
    const before = text.slice(Math.max(lines[index]?.start ?? 0, start - NEARBY), start);
    const after = text.slice(end, Math.min(lines[index]?.end ?? end, end + NEARBY));
    const inCode = before.split('`').length % 2 === 0 && after.includes('`');
    if (inCode || QUOTE_PAIRS.has(before.slice(-1) + after.slice(0, 1))) return [];
    const tag: Tag = {
      start,
      end,
      kind: match[1] ? 'open' : match[2] ? 'close' : 'wrapper',
      startsLine: isBlank(before),
      endsLine: isBlank(after),
      spaced: before.endsWith(' ') && WORD_END.test(after.slice(0, 1)),
      named: NAMED_BEFORE.test(before) || NAMED_AFTER.test(after),
    };
    return [{ tag, fenced: fenced[index] === true && lines[index]?.enclosed === true }];
  });
  const outside = tags.filter(({ fenced }) => !fenced).map(({ tag }) => tag);
  // Thinking can leave a fence open, which then seems to swallow the real closing tag.
  const leftOpen = outside.some((tag) => tag.kind === 'open') && !outside.some((tag) => tag.kind === 'close');
  return leftOpen ? tags.map(({ tag }) => tag) : outside;
}

const CODE_FENCE = /^\s*(?:```|~~~)/;
