import { printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser';
import { decodePassage, lockPassage, slicePassage, sourceSpan, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import { LIMITS, TOO_DEEP } from '../limits';
import { Unreadable } from '../unreadable';
import type { Value } from './value';

/** Parses JSON as Python writes it, with bare `NaN` and `Infinity`. The source may itself be a decoded string. */
export function parseJson(source: Passage): Value {
  const { root, fault } = parse(source);
  if (root && !fault) return root;
  throw new Unreadable(`This record is not valid JSON: ${fault?.cause ?? 'it is empty'}.`, {
    offset: sourceSpan(source, { start: fault?.offset ?? 0, end: fault?.offset ?? 0 }).start,
  });
}

/** As much as can be made of text that may be cut short, or may not be JSON at all. */
export function parseJsonLoosely(source: Passage): { root: Value | undefined; valid: boolean } {
  try {
    const { root, fault } = parse(source);
    return { root, valid: !fault };
  } catch (error) {
    if (error instanceof Unreadable) return { root: undefined, valid: false };
    throw error;
  }
}

interface Parsed {
  readonly root: Value | undefined;
  readonly fault: { readonly offset: number; readonly cause: string } | undefined;
}

type Open = { span: { start: number; end: number } } & (
  { type: 'object'; fields: Map<string, Value> } | { type: 'list'; items: Value[] }
);

const NOT_A_NUMBER = /^(?:NaN|-?Infinity)$/;
const OPENING = /^\s*[{[]/;
const ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/g;
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
/** After this many faults the text is not JSON, and going on would only take time. */
const MOST_FAULTS = 100;

function parse(source: Passage): Parsed {
  const { text } = source;
  const open: Open[] = [];
  let root: Value | undefined;
  let fault: Parsed['fault'];
  let faults = 0;
  let key = '';
  let excusedUntil = -1;

  const add = (value: Value): void => {
    const parent = open.at(-1);
    if (!parent) root ??= value;
    else if (parent.type === 'list') parent.items.push(value);
    else parent.fields.set(key, value);
  };
  const begin = (value: Open): void => {
    if (open.length >= LIMITS.nesting) throw new Unreadable(TOO_DEEP);
    add(value);
    open.push(value);
  };
  const end = (offset: number): void => {
    const value = open.pop();
    if (value)
      value.span.end = sourceSpan(source, { start: offset, end: Math.min(text.length, offset + 1) }).end;
  };
  const spanAt = (start: number, length: number): Span => sourceSpan(source, { start, end: start + length });

  visit(
    text,
    {
      onObjectBegin: (offset) => begin({ type: 'object', fields: new Map(), span: { ...spanAt(offset, 1) } }),
      onArrayBegin: (offset) => begin({ type: 'list', items: [], span: { ...spanAt(offset, 1) } }),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (name) => (key = name),
      onLiteralValue: (literal: unknown, start, length) =>
        add(scalar(source, literal, { start, end: start + length })),
      onError: (code, offset, length) => {
        const name = printParseErrorCode(code);
        const word = name === 'InvalidSymbol' ? notANumberAt(text, offset, length) : null;
        if (word) {
          // The parser skips the word, then complains that no value follows.
          if (offset >= excusedUntil) add({ type: 'empty', span: spanAt(word.start, word.end - word.start) });
          excusedUntil = word.end;
        } else if (
          name !== 'ValueExpected' ||
          excusedUntil < 0 ||
          text.slice(excusedUntil, offset).trim() !== ''
        ) {
          fault ??= { offset, cause: causeOf(code, text, offset, length) };
          if (++faults > MOST_FAULTS)
            throw new Unreadable(`This record is not valid JSON: ${fault.cause}.`, fault);
        } else excusedUntil = -1;
      },
    },
    { allowTrailingComma: true },
  );
  return { root, fault };
}

function notANumberAt(text: string, offset: number, length: number): Span | null {
  const end = text.startsWith('-Infinity', offset) ? offset + '-Infinity'.length : offset + length;
  return NOT_A_NUMBER.test(text.slice(offset, end)) ? { start: offset, end } : null;
}

function causeOf(code: ParseErrorCode, text: string, offset: number, length: number): string {
  const name = printParseErrorCode(code);
  if (!OPENING.test(text)) return 'it is a comment or other plain text';
  const atEnd = text.slice(offset + length).trim() === '';
  if (name === 'UnexpectedEndOfString' || (atEnd && length === 0)) return 'it is cut short';
  if (text[offset] === "'") return 'it has single quotes, as Python prints them';
  if (name === 'InvalidEscapeCharacter') return 'a backslash in a string is not doubled';
  if (name === 'InvalidCharacter') return 'a string holds a raw tab or other control character';
  return `unexpected ${JSON.stringify(text.slice(offset, offset + Math.min(length, 20)))}`;
}

function scalar(source: Passage, literal: unknown, raw: Span): Value {
  const span = sourceSpan(source, raw);
  const within = (passage: Passage): Passage =>
    source.escaping === 'none' ? passage : lockPassage(passage, 'This text is JSON inside another string.');
  if (typeof literal === 'string') {
    const passage = (): Passage => {
      const content = slicePassage(source, {
        start: raw.start + 1,
        end: Math.max(raw.start + 1, raw.end - 1),
      });
      return within({ ...decodePassage(content, ESCAPE, unescape), escaping: 'json' });
    };
    return { type: 'string', text: literal, span, passage };
  }
  if (literal === null) return { type: 'empty', span };
  return {
    type: typeof literal === 'number' ? 'number' : 'boolean',
    text: source.text.slice(raw.start, raw.end),
    span,
    passage: () => within({ ...slicePassage(source, raw), escaping: 'bare-json', bareValue: span }),
  };
}

/** The character that a backslash escape stands for, in JSON or in Python. */
export function unescape(escape: string): string {
  if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return ESCAPED[escape.charAt(1)] ?? escape.charAt(1);
}
