import { isBlank, linesOf } from '../text/lines';
import { matchesOf } from '../text/matches';
import { slicePassage, type Passage } from '../text/passage';
import { countWhile } from '../text/sorted';
import type { Span } from '../text/span';
import { CLOSES_THINKING, OPENS_THINKING, SAYS_NOTHING } from './model-tokens';
import type { Channel } from './trace';

export interface TaggedText {
  readonly parts: readonly { readonly kind: Channel; readonly text: Passage }[];
  /** Thinking opens and never closes, so generation stopped early. */
  readonly unclosed: boolean;
}

/** Parts a response at its think tags. A chat template may have supplied the opening tag; quoted tags are text. */
export function splitThinking(passage: Passage, within: Channel = 'reply'): TaggedText {
  const { text } = passage;
  const parts: TaggedText['parts'][number][] = [];
  let copied = 0;
  let thinking = false;
  let closed = false;
  let pieces: Span[] = [];
  const skip = (tag: Span): void => {
    pieces.push({ start: copied, end: tag.start });
    copied = tag.end;
  };
  const take = (tag: Span, channel: Channel): void => {
    skip(tag);
    for (const part of pieces.map((piece) => slicePassage(passage, piece)))
      if (!isBlank(part.text)) parts.push({ kind: within === 'thinking' ? within : channel, text: part });
    pieces = [];
  };
  const tags = unquotedTags(text);
  const lastLoneCloser = tags.findLast((tag) => tag.kind === 'close' && (tag.startsLine || tag.endsLine));
  for (const tag of tags) {
    const inSentence = !tag.startsLine && !tag.endsLine && tag.spaced;
    if (tag.kind === 'wrapper') {
      if (!(tag.spaced && tag.named && !tag.endsLine)) skip(tag);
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
  if (copied === 0 && !thinking) return { parts: [{ kind: within, text: passage }], unclosed: false };
  take({ start: text.length, end: text.length }, thinking ? 'thinking' : 'reply');
  return { parts, unclosed: thinking };
}

export function hasThinkTag(text: string): boolean {
  return unquotedTags(text).some((tag) => tag.kind !== 'wrapper' && (tag.startsLine || tag.endsLine));
}

interface Tag extends Span {
  /** A wrapper is dropped, and leaves the channel as it is. */
  readonly kind: 'open' | 'close' | 'wrapper';
  readonly startsLine: boolean;
  readonly endsLine: boolean;
  /** Set off from its neighbours as a word is. */
  readonly spaced: boolean;
  /** The words around it speak of it, as in "the </think> tag". */
  readonly named: boolean;
}

const TAG = new RegExp(`(${OPENS_THINKING})|(${CLOSES_THINKING})|${SAYS_NOTHING}`, 'gi');
const QUOTE_PAIRS = new Set(['``', '""', "''", '“”', '‘’']);
const NAMED_BEFORE = /\b(?:the|a|tag|token|with|write|emit) $/i;
const NAMED_AFTER = /^(?: (?:tag|token)s?\b|[.,])/i;
const WORD_END = /[ .,;:)]/;
/** How far around a tag its line is looked at. */
const NEARBY = 200;
const LINE_END = /[\r\n]/;
const CODE_FENCE = /^\s*(?:```|~~~)/;

function unquotedTags(text: string): Tag[] {
  const tags = matchesOf(TAG, text).flatMap(({ 0: name, 1: opens, 2: closes, index: start }): Tag | [] => {
    const end = start + name.length;
    const before =
      text
        .slice(Math.max(0, start - NEARBY), start)
        .split(LINE_END)
        .at(-1) ?? '';
    const [after = ''] = text.slice(end, end + NEARBY).split(LINE_END, 1);
    const inCode = before.split('`').length % 2 === 0 && after.includes('`');
    if (inCode || QUOTE_PAIRS.has(before.slice(-1) + after.slice(0, 1))) return [];
    return {
      start,
      end,
      kind: opens ? 'open' : closes ? 'close' : 'wrapper',
      startsLine: isBlank(before),
      endsLine: isBlank(after),
      spaced: before.endsWith(' ') && WORD_END.test(after.slice(0, 1)),
      named: NAMED_BEFORE.test(before) || NAMED_AFTER.test(after),
    };
  });
  if (tags.length === 0 || !(text.includes('```') || text.includes('~~~'))) return tags;
  const lines = linesOf(text);
  let inFence = false;
  const fenced = lines.map(
    (line) => (inFence = line.enclosed ? inFence : CODE_FENCE.test(line.text)) && line.enclosed,
  );
  const outside = tags.filter(({ start }) => !fenced[countWhile(lines, (line) => line.start <= start) - 1]);
  // Thinking can leave a fence open, which then seems to swallow the real closing tag.
  const leftOpen = outside.some((tag) => tag.kind === 'open') && !outside.some((tag) => tag.kind === 'close');
  return leftOpen ? tags : outside;
}
