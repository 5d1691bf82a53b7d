import type { Span } from '../../text/span';

const MAX_SENTENCE = 1500;
const BREAK =
  /\n|[。।]|[.!?](?<!\b(?:Mr|Mrs|Ms|Dr|St|vs|[ap]\.m|i\.e|e\.g|sq).)(?!(?<=\b(?:Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.) \d)(?=[*"”]{0,2}\s+[^\sa-z])/;
const FULL_STOP = /(?<![.\\]|[ap]\.m)[.。।]$/;
const WRAPPERS = [
  ['**', '**'],
  ['$$', '$$'],
  ['$', '$'],
  ['\\(', '\\)'],
  ['\\[', '\\]'],
  ['`', '`'],
  ['"', '"'],
  ['“', '”'],
  ["'", "'"],
] as const;
const MAX_WRAPPERS = 4;
const FENCED = /^(```(?:\w*\n|json)?|`)([^`]*)`+$/;
/** A prompt's own mark for the end of the answer, such as `<eoa>`. */
const CLOSING_TAG = /\s*<\/?[a-z_]{3,20}>$/;

export function sentenceEnd(text: string, start: number): number {
  const ahead = text.slice(start, start + MAX_SENTENCE);
  const found = BREAK.exec(ahead);
  return start + (found ? found.index + found[0].length : ahead.length);
}

export function sentencesOf(text: string): Span[] {
  const spans: Span[] = [];
  for (let start = 0; start < text.length;) {
    const end = sentenceEnd(text, start);
    const span = withoutSpace(text, { start, end });
    if (span.start < span.end) spans.push(span);
    start = end;
  }
  return spans;
}

/** The span without space, a full stop, or the marks that wrap all of it. */
export function trimmed(text: string, span: Span): Span {
  let { start, end } = unfenced(text, span);
  if (text[end - 1] === '>' && text[start] !== '<')
    end -= CLOSING_TAG.exec(text.slice(Math.max(start, end - 30), end))?.[0].length ?? 0;
  for (let round = 0; round < MAX_WRAPPERS; round++) {
    if (FULL_STOP.test(text.slice(Math.max(start, end - 'a.m.'.length), end))) end--;
    const inside = text.slice(start, end);
    const wrapper = WRAPPERS.find(
      ([open, close]) =>
        inside.startsWith(open) && inside.indexOf(close, open.length) === inside.length - close.length,
    );
    if (!wrapper) break;
    ({ start, end } = withoutSpace(text, { start: start + wrapper[0].length, end: end - wrapper[1].length }));
  }
  return withoutSpace(text, { start, end });
}

/** The span without space, or the backticks around code. */
export function unfenced(text: string, span: Span): Span {
  const { start, end } = withoutSpace(text, span);
  const [, fence, code = ''] = (text[start] === '`' && FENCED.exec(text.slice(start, end))) || [];
  if (fence === undefined) return { start, end };
  return withoutSpace(text, { start: start + fence.length, end: start + fence.length + code.length });
}

function withoutSpace(text: string, span: Span): Span {
  const inside = text.slice(span.start, span.end);
  const start = span.end - inside.trimStart().length;
  return { start, end: start + inside.trim().length };
}
