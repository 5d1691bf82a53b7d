import type { Line } from '../text/lines';

export interface MarkedStarts {
  readonly starts: ReadonlySet<Line>;
  /** A section holds the paragraphs up to the next marker; a list item holds only what is nested in it. */
  readonly kind: 'section' | 'list' | null;
}

/** The lines that the text itself marks as the starts of steps, by the strongest kind of marker that it uses. */
export function markedStarts(lines: readonly Line[]): MarkedStarts {
  const open = lines.filter((line) => !line.enclosed);
  const named = open.filter((line) => NAMED_STEP.test(line.text));
  if (named.length >= 2) return { starts: new Set(named), kind: 'section' };
  const headings = open.filter((line) => HASH_HEADING.test(line.text));
  const numbered = numberedItems(open);
  const numberedHeadings = headings.filter((line) => NUMBERED.test(line.text));
  if (numberedHeadings.length >= 2) return { starts: new Set(headings), kind: 'section' };
  if (numbered.length >= 2)
    return { starts: new Set([...headings, ...numbered]), kind: isOneList(numbered) ? 'section' : 'list' };
  return headings.length >= 2
    ? { starts: new Set(headings), kind: 'section' }
    : { starts: new Set(), kind: null };
}

/** A title with no claim in it: a Markdown heading, a line in bold, or a bare `Step n`. */
export function isHeading(line: string): boolean {
  const text = line.trim();
  const isTitle = HASH_HEADING.test(text) || BOLD_LINE.test(text) || BARE_STEP.test(text);
  return isTitle && text.length <= LONGEST_HEADING && !STATES_RESULT.test(text);
}

export function isRule(line: string): boolean {
  return RULE.test(line.trim());
}

const LONGEST_HEADING = 120;
const NAMED_STEP =
  /^ {0,3}(?:[-*] )?(?:#{1,6} )?[*_]{0,2}(?:(?:step|étape|schritt|paso|шаг) ?#?\d{1,4}(?:[*_]{0,2} ?(?:[:：)–—]|[.-](?!\d))|[*_]{0,2}\s*$)|第[一二三四五六七八九十\d]{1,4}步|步骤 ?\d{1,4})/i;
/** `1.` needs a space or a word after it, so that `1.5` and `2.x` are numbers. */
const NUMBERED = /^( {0,8})(?:#{1,6} )?(?:\*\*)?\(?(\d{1,4})(?:[.)](?:\*\*)?\s+\S|\.\p{Lu}\p{Ll}|、)/u;
/** `#### 84` closes a GSM8K solution and is no heading. */
const HASH_HEADING = /^ {0,3}#{1,6} +(?![-$]?[\d.,/]+\s*$)\S/;
const BOLD_LINE = /^\*\*[^*]+\*\*:?$/;
const BARE_STEP = /^step \d{1,4}[:.]?$/i;
const STATES_RESULT = /=|\\boxed|answer(?: is|[*:]+ *[^*:\s])/i;
const RULE = /^(?:-{3,}|\*{3,}|_{3,}|={3,})$/;

/** Items at the list's own indentation that count up from 0 or 1, so a year that starts a line is not one. */
function numberedItems(lines: readonly Line[]): Line[] {
  const items: Line[] = [];
  let indentation = Infinity;
  let highest = 0;
  for (const line of lines) {
    const match = NUMBERED.exec(line.text);
    if (!match) continue;
    const [spaces, number] = [match[1] ?? '', Number(match[2])];
    if (spaces.length > indentation + 1 || number > highest + LARGEST_SKIP) continue;
    indentation = Math.min(indentation, spaces.length);
    highest = Math.max(highest, number);
    items.push(line);
  }
  return items;
}

/** A deleted step leaves a hole in the numbering. */
const LARGEST_SKIP = 3;

/** One list whose items open with a bold title is a sequence of sections. */
function isOneList(items: readonly Line[]): boolean {
  const numbers = items.map((line) => Number(NUMBERED.exec(line.text)?.[2]));
  return items.every(
    ({ text }, index) => text.includes('**') && (numbers[index] ?? 0) > (numbers[index - 1] ?? -1),
  );
}
