import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import { sentencesOf } from '../maths/answers/sentences';
import { textAt, type Span } from '../text/span';
import { wordsIn, type Word } from './words';

/** A sentence of a passage, or a field of one that is JSON. */
export interface Excerpt {
  readonly span: Span;
  readonly words: readonly Word[];
  readonly field?: Field;
}

export interface Field {
  readonly key: string;
  /** The key's words, less those that all its like have: "Reservations" of "RestaurantsReservations". */
  readonly name: readonly string[];
  /** The words of the key above it. */
  readonly parent: readonly Word[];
  /** It stands among nothing but other flags, as the options of one thing do. */
  readonly isOneOfSeveral: boolean;
  /** Undefined unless it says yes, no or nothing. */
  readonly flag: boolean | null | undefined;
}

const FLAGS = new Map<unknown, boolean | null>([
  ...[true, 'true', 'yes'].map((value) => [value, true] as const),
  ...[false, 'false', 'no'].map((value) => [value, false] as const),
  [null, null],
]);
/** A longer string is prose, and is cut into sentences. */
const LONGEST_VALUE = 100;
const KEY_PREFIX = /^(?:is|has|can|allows?)$/i;
/** Stems of keys that only gather others, such as "attributes" and "features". */
const GENERAL = /^(?:attrib|featur|ameni|option|proper|settin|flag|detail|spec|servic|facili|data|info)/;
const DEEPEST = 40;

export function excerptsOf(text: string): Excerpt[] {
  const tree = /^\s*[{[]/.test(text) ? jsonIn(text) : null;
  return tree ? fieldsOf(tree, text, [], 0) : prose(text, 0);
}

function jsonIn(text: string): Node | null {
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors);
    return tree && errors.length === 0 ? tree : null;
  } catch {
    // Too deep for the parser.
    return null;
  }
}

function prose(text: string, offset: number): Excerpt[] {
  return sentencesOf(text).map(({ start, end }) => ({
    span: { start: offset + start, end: offset + end },
    words: wordsIn(text.slice(start, end), offset + start),
  }));
}

function fieldsOf(node: Node, text: string, parent: readonly Word[], depth: number): Excerpt[] {
  const children = depth < DEEPEST ? node.children : undefined;
  if (!children) return prose(unescaped(textAt(text, spanOf(node))), node.offset);
  if (node.type === 'array') return children.flatMap((child) => fieldsOf(child, text, parent, depth + 1));
  const keys = children.map((property) => partsOfKey(String(property.children?.[0]?.value)));
  const openings = new Map<string | undefined, number>();
  for (const [first] of keys) openings.set(first, (openings.get(first) ?? 0) + 1);
  const isOneOfSeveral =
    parent.length > 0 &&
    !GENERAL.test(parent.at(-1)?.stem ?? '') &&
    children.every(({ children: pair }) => /boolean|null/.test(pair?.[1]?.type ?? ''));
  return children.flatMap((property, index): Excerpt | Excerpt[] => {
    const [[key, value], parts = []] = [property.children ?? [], keys[index]];
    if (!key || !value) return [];
    const wordsOf = (some: string[]): Word[] =>
      wordsIn(some.join(' ').toLowerCase()).map((word) => ({ ...word, ...spanOf(key) }));
    // "TakeOut" is also written as one word.
    const whole = wordsOf(parts.length > 1 ? [...parts, parts.slice(-2).join('')] : parts);
    if (value.children || value.length > LONGEST_VALUE) {
      const heading = { span: spanOf(key), words: whole };
      return [heading, ...fieldsOf(value, text, wordsOf(parts), depth + 1)];
    }
    const hasPrefix =
      parts.length > 1 && ((openings.get(parts[0]) ?? 0) > 1 || KEY_PREFIX.test(parts[0] ?? ''));
    const given: unknown = value.value;
    const flag = FLAGS.get(typeof given === 'string' ? given.toLowerCase() : given);
    const said = wordsIn(unescaped(textAt(text, spanOf(value))), value.offset);
    const field = {
      key: String(key.value),
      name: parts.slice(Number(hasPrefix)),
      parent,
      isOneOfSeveral,
      flag,
    };
    return { span: spanOf(property), words: [...parent, ...whole, ...said], field };
  });
}

function partsOfKey(key: string): string[] {
  return key.split(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}\d]+/u).filter(Boolean);
}

/** Of the same length, so that spans still hold. */
function unescaped(json: string): string {
  return json.replace(/\\[nrt"]/g, (escape) => (escape === '\\n' ? ' \n' : '  '));
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}
