import type { Span } from '../../../core/text/span';
import { contextOf } from '../../../core/trace/events';
import type { Reasoning } from '../../../core/trace/trace';

/** How many words a judge is asked to quote. */
export const QUOTE_WORDS = 8;

/** What a model drops or adds when it copies: spacing, maths delimiters, emphasis and quotation marks. */
const INCIDENTAL = /\\[()[\],;! ]|\\(?:left|right|times|cdot)|[\s$*×·_`'"‘’“”]/y;
const LOOKALIKES: Readonly<Record<string, string>> = { '‹': '<', '−': '-', '–': '-' };
const ATTRIBUTED_QUOTE =
  /\b(?:the|this) (?:step|paragraph) (?:says|states|claims|writes|reads):? ["“]([^"“”\n]{3,300})["”]/i;
const ELLIPSIS = /\.{3}|…/;

/** Where a quote lies in a step, allowing for how models copy. An ellipsis may stand for words left out. */
export function locateQuote(quote: string, text: string): Span | null {
  const exact = text.indexOf(quote);
  if (exact >= 0) return { start: exact, end: exact + quote.length };
  const { folded, offsets } = fold(text);
  let [start, end] = [-1, 0];
  for (const part of quote.split(ELLIPSIS)) {
    const wanted = fold(part).folded.replace(/[.,;]$/, '');
    if (wanted === '') continue;
    const at = folded.indexOf(wanted, end);
    if (at < 0) return null;
    [start, end] = [start < 0 ? at : start, at + wanted.length];
  }
  const [first, last] = [offsets[start], offsets[end - 1]];
  return first === undefined || last === undefined ? null : { start: first, end: last + 1 };
}

/** The words that prose puts in the step's mouth, if any. */
export function attributedQuote(prose: string): string | null {
  return ATTRIBUTED_QUOTE.exec(prose)?.[1] ?? null;
}

/** Tells whether words also stand in the trace, whose author could have planted them for a judge to repeat. */
export function echoTest(reasoning: Reasoning): (written: string) => boolean {
  const { problem, steps, answer } = reasoning;
  let planted: string | undefined;
  return (written) => {
    planted ??= lettersOf(
      [...contextOf(reasoning), problem, ...steps, answer].map((part) => part?.text ?? '').join(' '),
    );
    return planted.includes(lettersOf(written));
  };
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d]/g, '');
}

function fold(text: string): { folded: string; offsets: number[] } {
  let folded = '';
  const offsets: number[] = [];
  for (let at = 0; at < text.length;) {
    INCIDENTAL.lastIndex = at;
    if (INCIDENTAL.test(text)) {
      at = INCIDENTAL.lastIndex;
      continue;
    }
    const character = text.charAt(at);
    folded += LOOKALIKES[character] ?? character.toLowerCase().charAt(0);
    offsets.push(at++);
  }
  return { folded, offsets };
}
