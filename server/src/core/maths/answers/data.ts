// Answers that are data: JSON, and values as Python prints them.
import {
  allOf,
  anyOf,
  atMost,
  compareInOrder,
  compareUnordered,
  sameIf,
  type Compare,
  type Comparison,
} from './comparison';

type Data =
  | { readonly kind: 'number' | 'string' | 'constant'; readonly text: string }
  | { readonly kind: 'list' | 'tuple' | 'set'; readonly items: readonly Data[] }
  | { readonly kind: 'object'; readonly fields: ReadonlyMap<string, Data> };

const TOKEN =
  /\s*("(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|true|false|null|none|[^])/giy;
const HOLDS_DATA = /^[[{(][\s[{(]*(?:["']|(?:true|false|null|none)\b)|^\{\s*\d+\s*:|^\[\s*\]$/i;
const MAY_BE_OUTPUT = /^["'[({]|^(?:True|False|None)$|\n/;
const HOLDS_CODE = /```(?!\s*$)|\bdef \w+\(|\bassert \w|\bprint(?:ln|f)?\(|console\.log\(|\bfunction \w+\(/;
const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '(': ')', '{': '}' };
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };
const ANSWER_FIELD = /^(?:final_?)?(?:answer|result)$/i;
const DEEPEST = 50;
/** Past this many, the items of a set would take long to pair. */
const LARGEST_SET = 200;
/** Longer lists of numbers are not read as maths. */
const LONG = 100;

/** Null if the two are not data. `compare` is for the numbers in them, and for an answer that an object wraps. */
export function compareData(a: string, b: string, problem: string, compare: Compare): Comparison | null {
  const isData = HOLDS_DATA.test(a) || HOLDS_DATA.test(b);
  if (!isData && !MAY_BE_OUTPUT.test(a) && !MAY_BE_OUTPUT.test(b)) return null;
  const isProgram = HOLDS_CODE.test(problem);
  if (!isData && !isProgram && b.length < LONG) return null;
  const [answer, reference] = [parsed(a), parsed(b)];
  if (answer && reference && (isProgram || isScalar(answer) === isScalar(reference))) {
    const field = answer.kind === 'object' && reference.kind !== 'object' ? answerIn(answer) : null;
    return compareValues(field ?? answer, reference, isProgram, compare);
  }
  if (answer?.kind === 'object' || reference?.kind === 'object') {
    const [given, expected] = [answer, reference].map((data, side) =>
      data?.kind === 'object' ? textOf(answerIn(data)) : side === 0 ? a : b,
    );
    return typeof given === 'string' && typeof expected === 'string' ? compare(given, expected) : 'unknown';
  }
  if (isProgram && reference?.kind === 'string' && !/\s/.test(a)) return sameIf(a === reference.text);
  if (isProgram && !reference && a.includes('\n')) return sameIf(linesOf(a) === linesOf(b));
  if (reference && 'items' in reference && reference.items.every(({ kind }) => kind === 'string')) {
    // A list of texts holds the accepted answers, or else the items of one answer.
    const texts = reference.items.map((item) => textOf(item) ?? '');
    const comparison = anyOf([...texts, texts.join(', ')].map((text) => compare(a, text)));
    return isProgram ? atMost('unknown', comparison) : comparison;
  }
  if (answer && 'items' in answer && answer.items.every(isScalar))
    return compare(answer.items.map(textOf).join(', '), b);
  return isData ? 'unknown' : null;
}

function compareValues(a: Data, b: Data, isProgram: boolean, compare: Compare): Comparison {
  const inner = (x: Data, y: Data): Comparison => compareValues(x, y, isProgram, compare);
  if ('text' in a && 'text' in b) {
    if (a.kind !== b.kind) return a.text === b.text && !isProgram ? 'unknown' : 'different';
    if (a.text === b.text) return 'same';
    // A program's output is right to the letter. Elsewhere a field may say the same in other words.
    return a.kind === 'number' || (a.kind === 'string' && !isProgram) ? compare(a.text, b.text) : 'different';
  }
  if ('items' in a && 'items' in b) {
    if (a.kind !== b.kind && isProgram) return 'different';
    if (b.kind !== 'set') return compareInOrder(a.items, b.items, inner);
    return b.items.length > LARGEST_SET ? 'unknown' : compareUnordered(a.items, b.items, inner);
  }
  if (a.kind !== 'object' || b.kind !== 'object')
    return a.kind === 'object' || b.kind === 'object' ? 'unknown' : 'different';
  const fields = [...b.fields].map(([key, expected]) => {
    const given = a.fields.get(key);
    return given ? inner(given, expected) : 'different';
  });
  // A reply may add a field, such as its reasoning, that the reference has no use for.
  return allOf([...fields, a.fields.size === b.fields.size ? 'same' : isProgram ? 'different' : 'unknown']);
}

function answerIn({ fields }: Extract<Data, { kind: 'object' }>): Data | null {
  return [...fields].find(([key]) => fields.size === 1 || ANSWER_FIELD.test(key))?.[1] ?? null;
}

function isScalar(data: Data): boolean {
  return 'text' in data;
}

function textOf(data: Data | null): string | null {
  return data && 'text' in data ? data.text : null;
}

function linesOf(text: string): string {
  return text.replace(/[^\S\n]+$/gm, '');
}

/** Null for text that is not one value, or is nested too deeply. */
function parsed(text: string): Data | null {
  const tokens = Array.from(text.matchAll(TOKEN), ([, token = '']) => token).reverse();
  const data = readValue(tokens, 0);
  return tokens.length === 0 ? data : null;
}

/** Takes its tokens from the end of the list. */
function readValue(tokens: string[], depth: number): Data | null {
  const token = tokens.pop() ?? '';
  if (/^["']./s.test(token)) return { kind: 'string', text: unescaped(token.slice(1, -1)) };
  if (/\d/.test(token)) return { kind: 'number', text: token };
  if (/^[a-z]{4}/i.test(token))
    return { kind: 'constant', text: token.toLowerCase().replace('none', 'null') };
  const closer = CLOSERS[token];
  if (closer === undefined || depth > DEEPEST) return null;
  const items: Data[] = [];
  const fields = new Map<string, Data>();
  while (tokens.at(-1) !== closer) {
    const item = readValue(tokens, depth + 1);
    const isKey = token === '{' && tokens.at(-1) === ':' && tokens.pop() !== undefined;
    const value = isKey ? readValue(tokens, depth + 1) : item;
    if (!item || !value || (tokens.at(-1) !== closer && tokens.pop() !== ',')) return null;
    if (isKey) fields.set(textOf(item) ?? JSON.stringify(item), value);
    else items.push(item);
  }
  tokens.pop();
  if (token !== '{') return { kind: token === '[' ? 'list' : 'tuple', items };
  return items.length > 0 ? { kind: 'set', items } : { kind: 'object', fields };
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|([nrt]|[\\"'/]))/gi, (_, code?: string, character = '') =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[String(character)] ?? String(character)),
  );
}
