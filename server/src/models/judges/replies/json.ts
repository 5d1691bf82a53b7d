import { getNodeValue, parseTree, type ParseError } from 'jsonc-parser';
import type { Span } from '../../../core/text/span';
import { isFields, type Fields } from '../../../protocol/vocabulary';

export interface FoundJson {
  readonly value: unknown;
  readonly span: Span;
}

const OPENING = /\{\s*"|\[\s*\{/g;
const STRING = /"(?:[^"\\]|\\[^])*"?/g;
/** A valid escape, unless it is more likely the start of a LaTeX command such as `\times` or `\frac`. */
const ESCAPE =
  /\\(?:["\\/]|u[\da-fA-F]{4}|(?!(?:times|text[a-z]*|tfrac|theta|tanh?|to|triangle|neq?|neg|not|nu|nmid|right[a-z]*|rho|rfloor|rceil|rangle)\b)[nrt])|(\\)|(\n)/g;
/** Private-use stand-ins of the same length, so that offsets hold. */
const [BACKSLASH, LINE_END] = ['\ue000', '\ue001'];
const MOST_ATTEMPTS = 40;

/** The objects and lists in a reply, wherever they stand. Models forget to escape LaTeX and line ends. */
export function findJson(text: string): FoundJson[] {
  const found: FoundJson[] = [];
  let failures = 0;
  for (const { index } of text.matchAll(OPENING)) {
    if (index < (found.at(-1)?.span.end ?? 0)) continue;
    const json = jsonAt(text, index);
    if (json) found.push(json);
    else failures++;
    if (found.length + failures >= MOST_ATTEMPTS) break;
  }
  return found;
}

/** The last object in a reply. */
export function fieldsIn(text: string): Fields {
  const values = findJson(text).map(({ value }) => value);
  return values.findLast(isFields) ?? {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Null unless it is a string with something in it. */
export function textOf(value: unknown): string | null {
  if (typeof value !== 'string') return null;
  return value.replaceAll(BACKSLASH, '\\').replaceAll(LINE_END, '\n').trim() || null;
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => textOf(item) ?? []);
}

function jsonAt(text: string, start: number): FoundJson | null {
  const mended = text
    .slice(start)
    .replace(STRING, (literal) =>
      literal.replace(ESCAPE, (escape, stray, lineEnd) => (stray ? BACKSLASH : lineEnd ? LINE_END : escape)),
    );
  const errors: ParseError[] = [];
  try {
    const node = parseTree(mended, errors, { allowTrailingComma: true });
    const isClosed = node && /[}\]]/.test(mended.charAt(node.length - 1));
    if (!isClosed || errors.some(({ offset }) => offset < node.length)) return null;
    return { value: getNodeValue(node), span: { start, end: start + node.length } };
  } catch {
    // Nesting deep enough to overflow the stack.
    return null;
  }
}
