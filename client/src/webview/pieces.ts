/** A stretch of a trace's text that is drawn in one way. Offsets count in the whole text. */
export interface Piece {
  readonly kind: 'text' | 'code' | 'inline-maths' | 'display-maths';
  readonly start: number;
  readonly end: number;
  /** Without its delimiters. */
  readonly content: string;
  readonly isBold: boolean;
}

// Every alternative is bounded, so that a delimiter that never closes costs little.
const CODE = /```[^\n`]{0,40}\n(?<fenced>[^]{0,4000}?)```|`(?<code>[^`\n]{1,200})`/;
const DISPLAY_MATHS = /\$\$(?<display>[^]{1,4000}?)\$\$|\\\[(?<bracketed>[^]{1,4000}?)\\\]/;
const ENVIRONMENT = /(?<environment>\\begin\{(?<name>[a-z]{1,12}\*?)\}[^]{1,4000}?\\end\{\k<name>\})/;
/** As in Pandoc, `$5 and $10` is money: maths hugs its dollar signs, and no digit follows the second. */
const INLINE_MATHS =
  /\\\((?<inline>[^]{1,1000}?)\\\)|(?<!\\)\$(?!\s)(?<dollars>(?:\\.|[^$\\\n]){1,1000})(?<!\s)\$(?!\d)/;
/** Not `2**3**4`, which is a power. */
const BOLD = /(?<![\w*)])\*\*(?!\s)(?<bold>[^\n]{1,300}?)(?<!\s)\*\*(?![\w*])/;
const MARKUP = new RegExp(
  [CODE, DISPLAY_MATHS, ENVIRONMENT, INLINE_MATHS, BOLD].map(({ source }) => source).join('|'),
  'g',
);
const BOLD_DELIMITER_LENGTH = 2;

/** Finds the maths, code and bold text. All else stays exactly as written. */
export function splitPieces(text: string, offset = 0, isBold = false): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const add = (kind: Piece['kind'], end: number, content = text.slice(done, end)): void => {
    if (end > done) pieces.push({ kind, start: offset + done, end: offset + end, content, isBold });
    done = end;
  };
  for (const match of text.matchAll(MARKUP)) {
    const groups: Partial<Record<string, string>> = match.groups ?? {};
    const end = match.index + match[0].length;
    add('text', match.index);
    const code = groups.fenced ?? groups.code;
    const display = groups.display ?? groups.bracketed ?? groups.environment;
    if (groups.bold !== undefined) {
      pieces.push(...splitPieces(groups.bold, offset + done + BOLD_DELIMITER_LENGTH, true));
      done = end;
    } else if (code !== undefined) add('code', end, code);
    else if (display !== undefined) add('display-maths', end, display);
    else add('inline-maths', end, groups.inline ?? groups.dollars);
  }
  add('text', text.length);
  return pieces;
}

/** An answer is often bare LaTeX, such as `\frac{1}{2}` or `x^2`. */
export function withDelimiters(answer: string): string {
  const isBare = /\\[a-zA-Z{%$]|[\^_][{\d]/.test(answer) && !/(?<!\\)\$|\\[([]|[a-z]{3}_\d/.test(answer);
  return isBare ? `\\(${answer}\\)` : answer;
}

/** The start of a text for one line of a table. Its maths is inline, and is never cut in two. */
export function firstLine(text: string, longest: number): string {
  let line = '';
  for (const { kind, content } of splitPieces(text.slice(0, 10 * longest))) {
    if (line.length >= longest) return `${line}…`;
    const words = content.replace(/\s+/g, ' ');
    if (kind === 'inline-maths' || kind === 'display-maths') line += `\\(${words}\\)`;
    else if (line.length + words.length > longest) return `${line}${words.slice(0, longest - line.length)}…`;
    else line += words;
  }
  return line;
}

/** Cuts plain text at the given offsets, so that an underline can start and end inside it. */
export function cutAt(piece: Piece, offsets: readonly number[]): Piece[] {
  if (piece.kind !== 'text') return [piece];
  const inside = offsets.filter((offset) => piece.start < offset && offset < piece.end);
  const starts = [piece.start, ...new Set(inside.toSorted((a, b) => a - b))];
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? piece.end;
    return { ...piece, start, end, content: piece.content.slice(start - piece.start, end - piece.start) };
  });
}
