import { printParseErrorCode, visit } from 'jsonc-parser';
import {
  decodePassage,
  deferredPassage,
  plainPassage,
  slicePassage,
  sourceSpan,
  type Passage,
} from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { LIMITS, TOO_DEEP } from '../limits';
import { Unreadable } from '../record';
import { abridged, LONG_STRING } from './long-strings';
import { ABSENT, Value } from './value';

/** Parses JSON as Python writes it, with bare `NaN` and `Infinity`. The source may itself be a decoded string. */
export function parseJson(source: Passage): Value {
  const { root, fault } = parse(source);
  if (fault) throw fault;
  return root;
}

/** Absent unless the text is JSON. */
export function tryJson(source: Passage): Value {
  const { root, fault } = parse(source);
  return fault ? ABSENT : root;
}

/** The same for JSON that a model wrote, in which a backslash that escapes nothing is LaTeX's. */
export function tryWrittenJson(source: Passage): Value {
  const { root, fault } = parse(source, ['InvalidEscapeCharacter', 'InvalidUnicode']);
  return fault ? ABSENT : root;
}

/** As much as can be made of text that may be cut short, or may not be JSON at all. */
export function parseJsonLoosely(source: Passage | string): Value {
  return parse(typeof source === 'string' ? plainPassage(source) : source).root;
}

/** The character that a backslash escape stands for, in JSON or in Python. */
export function unescape(escape: string): string {
  if (escape.length > 2) return String.fromCodePoint(parseInt(escape.slice(2), 16));
  return ESCAPED[escape.charAt(1)] ?? escape.charAt(1);
}

type Children = { items: Value[] } | { fields: Map<string, Value> };

const NOT_A_NUMBER = /^(?:NaN|-?Infinity)$/;
const OPENING = /^\s*[{[]/;
/** LaTeX whose backslash was not doubled reads as a control character before the rest of its name. */
const COMMAND = String.raw`(?:f(?:rac|orall|box)|b(?:oxed|egin|inom|eta|ar|mod|igg?[lr]?|oldsymbol|ullet)|r(?:ightarrow|floor|ceil)|t(?:imes|heta|frac|riangle|ilde|herefore)|n(?:abla|otin))(?![a-zA-Z_])|text(?:bf|it|rm)?\{|right[)\]|.\\]|tan[(\\^]|(?<= \\)neq\b`;
/** These could also be a line break or a tab before a short word. */
const SHORT_COMMAND = String.raw`(?:n(?:eq?|u|ot|mid|[lg]eq)|r(?:ho|ight|angle)|t(?:o|op|au|an|ext))(?![a-zA-Z])`;
const escapeBut = (commands: string): RegExp =>
  new RegExp(String.raw`\\(?!${commands})(?:u[\da-fA-F]{4}|["\\/bfnrt])`, 'g');
const ESCAPE = escapeBut(COMMAND);
const ESCAPE_IN_LATEX = escapeBut(`${COMMAND}|${SHORT_COMMAND}`);
const UNDOUBLED = new RegExp(String.raw`\\(?<!\\\\)(?:${COMMAND}|[^"\\/bfnrtu]|u(?![\da-fA-F]{4}))`);
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
/** After this many faults the text is not JSON, and going on would only take time. */
const MOST_FAULTS = 100;

function parse(
  source: Passage,
  excused: readonly string[] = [],
): { root: Value; fault: Unreadable | undefined } {
  const { text } = source;
  const lock = source.escaping === 'none' ? {} : { readOnly: 'This text is JSON inside another string.' };
  const quoted: Passage = { ...source, ...lock, escaping: 'json' };
  const open: { children: Children; span: { end: number } }[] = [];
  let root = ABSENT;
  let fault: Unreadable | undefined;
  let faults = 0;
  let key = '';
  let excusedUntil = -1;
  const latexEscape = !UNDOUBLED.test(text) ? null : excused.length > 0 ? ESCAPE_IN_LATEX : ESCAPE;

  const spanOf = (start: number, end: number): Span => sourceSpan(source, { start, end });
  const add = (value: Value): void => {
    const parent = open.at(-1)?.children;
    if (!parent) root = root.or(value);
    else if ('items' in parent) parent.items.push(value);
    else parent.fields.set(key, value);
  };
  const begin = (type: 'object' | 'list', offset: number, children: Children): void => {
    if (open.length >= LIMITS.nesting) throw new Unreadable(TOO_DEEP);
    const span = { ...spanOf(offset, offset + 1) };
    add(new Value(type, span, children));
    open.push({ children, span });
  };
  const end = (offset: number): void => {
    const closed = open.pop();
    if (closed) closed.span.end = spanOf(offset, Math.min(text.length, offset + 1)).end;
  };
  const onError = (code: string, raw: Span): void => {
    if (excused.includes(code)) return;
    const end = text.startsWith('-Infinity', raw.start) ? raw.start + '-Infinity'.length : raw.end;
    if (code === 'InvalidSymbol' && NOT_A_NUMBER.test(text.slice(raw.start, end))) {
      if (raw.start >= excusedUntil) add(new Value('empty', spanOf(raw.start, end)));
      excusedUntil = end;
    } else if (code === 'ValueExpected' && excusedUntil >= 0 && !text.slice(excusedUntil, raw.start).trim()) {
      // The parser skips the word, then complains that no value follows.
      excusedUntil = -1;
    } else {
      const offset = spanOf(raw.start, raw.start).start;
      fault ??= new Unreadable(`This record is not valid JSON: ${causeOf(code, text, raw)}.`, { offset });
      if (++faults > MOST_FAULTS) throw fault;
    }
  };

  const { text: short, strings, wholeOffset } = abridged(text);
  const rawSpan = (start: number, length: number): Span => ({
    start: wholeOffset(start),
    end: wholeOffset(start + length),
  });
  try {
    visit(
      short,
      {
        onObjectBegin: (offset) => begin('object', wholeOffset(offset), { fields: new Map() }),
        onArrayBegin: (offset) => begin('list', wholeOffset(offset), { items: [] }),
        onObjectEnd: (offset) => end(wholeOffset(offset)),
        onArrayEnd: (offset) => end(wholeOffset(offset)),
        onObjectProperty: (name, start) => (key = strings.get(start) ?? name),
        onLiteralValue: (literal, start, length) =>
          add(scalar(quoted, strings.get(start) ?? literal, rawSpan(start, length), latexEscape)),
        onError: (code, start, length) => onError(printParseErrorCode(code), rawSpan(start, length)),
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error instanceof Unreadable) return { root: ABSENT, fault: error };
    throw error;
  }
  return { root, fault };
}

function causeOf(code: string, text: string, { start, end }: Span): string {
  if (!OPENING.test(text)) return 'it is a comment or other plain text';
  if (code === 'UnexpectedEndOfString' || (start === end && !text.slice(end).trim()))
    return 'it is cut short';
  if (text[start] === "'") return 'it has single quotes, as Python prints them';
  if (code === 'InvalidEscapeCharacter') return 'a backslash in a string is not doubled';
  if (code === 'InvalidCharacter') return 'a string holds a raw tab or other control character';
  return `unexpected ${JSON.stringify(text.slice(start, Math.min(end, start + 20)))}`;
}

/** `latexEscape` is given where the parser's own reading of a string may lack a backslash. */
function scalar(source: Passage, literal: unknown, raw: Span, latexEscape: RegExp | null): Value {
  const span = sourceSpan(source, raw);
  if (literal === null) return new Value('empty', span);
  if (typeof literal === 'string') {
    const content = { start: raw.start + 1, end: Math.max(raw.start + 1, raw.end - 1) };
    const decode = (): Passage =>
      decodePassage(slicePassage(source, content), latexEscape ?? ESCAPE, unescape);
    const text = latexEscape ? decode().text : literal;
    const passage = text.length < LONG_STRING ? decode : (): Passage => deferredPassage(source, text, decode);
    return new Value('string', span, { text, passage });
  }
  return new Value(typeof literal === 'number' ? 'number' : 'boolean', span, {
    text: source.text.slice(raw.start, raw.end),
    passage: () => ({ ...slicePassage(source, raw), escaping: 'bare-json', bareValue: span }),
  });
}
