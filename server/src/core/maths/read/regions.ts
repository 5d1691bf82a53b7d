import type { Span } from '../../text/span';

/** A stretch of text that is not prose. The span includes its delimiters; `inner` does not. */
export interface Region extends Span {
  readonly kind: 'inline' | 'display' | 'code';
  readonly inner: Span;
}

const opener = /\\\\|\\\$|```|\$\$|\$|\\\(|\\\[|\\begin\{([a-zA-Z]{1,20}\*?)\}/g;
const closers: Readonly<Record<string, string>> = {
  '```': '```',
  $$: '$$',
  $: '$',
  '\\(': '\\)',
  '\\[': '\\]',
};
const LONGEST_DOLLAR_REGION = 600;

export function findRegions(text: string): Region[] {
  const regions: Region[] = [];
  const neverClosed = new Set<string>();
  opener.lastIndex = 0;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const [mark, environment] = match;
    const closer = environment ? `\\end{${environment}}` : closers[mark];
    if (!closer || neverClosed.has(closer)) continue;
    const innerStart = match.index + mark.length;
    const innerEnd = mark === '$' ? closingDollar(text, innerStart) : text.indexOf(closer, innerStart);
    if (innerEnd < 0) {
      if (mark !== '$') neverClosed.add(closer);
      continue;
    }
    const span = { start: match.index, end: innerEnd + closer.length };
    const kind =
      mark === '```'
        ? 'code'
        : mark === '$' || mark === '\\(' || environment?.endsWith('matrix')
          ? 'inline'
          : 'display';
    regions.push({ ...span, kind, inner: environment ? span : { start: innerStart, end: innerEnd } });
    opener.lastIndex = span.end;
  }
  return regions;
}

/** Where the maths that a dollar sign opens ends, or -1 if the sign is money. */
function closingDollar(text: string, from: number): number {
  const rest = text.slice(from, from + LONGEST_DOLLAR_REGION);
  const length = rest.search(/(?<!\\)\$/);
  if (length <= 0 || /\d/.test(text.charAt(from - 2))) return -1;
  const inside = rest.slice(0, length);
  if (/\d/.test(rest.charAt(length + 1)) || inside.includes('\n\n')) return -1;
  const looksLikePrice = /^ ?[\d.]/.test(inside) && !/[\\^_{]/.test(inside);
  return looksLikePrice && /[a-z]{3}|[.,(] ?$|^\S.* $/s.test(inside) ? -1 : from + length;
}
