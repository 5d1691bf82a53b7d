import { isBlank } from '../../core/text/lines';
import { matchesOf } from '../../core/text/matches';
import { impliedPassage, slicePassage, sourceSpan, trimPassage, type Passage } from '../../core/text/passage';
import type { Span } from '../../core/text/span';
import type { Tool } from '../../core/trace/trace';
import type { CallPart, Part, ResultPart } from '../draft';
import { tryJson } from '../tree/parse-json';
import { toolCall } from './calls';

/** The model's text, parted where a server left a call or a result in it. A marker that is only quoted is text. */
export function splitToolText(passage: Passage): Part[] {
  const { text } = passage;
  const parts: Part[] = [];
  let copied = 0;
  const keepUntil = (end: number): void => {
    const kept = slicePassage(passage, { start: copied, end });
    if (!isBlank(kept.text)) parts.push({ kind: 'reply', text: kept });
  };
  const isFenced = fenceFinder(text);
  for (const match of matchesOf(OPENER, text)) {
    const [[opener, ...groups], start] = [match, match.index];
    const markup = MARKUPS[groups.findIndex((group: string | undefined) => group !== undefined)];
    if (
      !markup ||
      start < copied ||
      isFenced(copied, start) ||
      isQuoted(text.slice(Math.max(copied, start - OPENING_LENGTH), start))
    )
      continue;
    const from = start + opener.length;
    if (!markup.begins(text.slice(from, from + OPENING_LENGTH), startsLine(text, start))) continue;
    const inner = innerSpan(passage, from, markup.close);
    keepUntil(start);
    parts.push(...markup.read(trimPassage(slicePassage(passage, inner))));
    copied = inner.after;
  }
  if (copied === 0) return [{ kind: 'reply', text: passage }];
  keepUntil(text.length);
  return parts;
}

/** The results in a message that holds nothing else; null for any other. */
export function resultsWritten(passage: Passage): Part[] | null {
  if (!RESULT_OPENING.test(passage.text)) return null;
  const parts = splitToolText(passage);
  return parts.every(({ kind }) => kind === 'tool-result') ? parts : null;
}

/** Calls as any chat template writes them, without the markers around them. Text that is none is a broken call. */
export function callsWritten(passage: Passage): CallPart[] {
  const { text } = passage;
  if (isBlank(text)) return [];
  if (/^\s*[[{]/.test(text)) return jsonCalls(passage);
  const starts = [...text.matchAll(ELEMENT_CALL)];
  if (starts.length === 0) return [namedCall(passage)];
  return starts.map(({ 1: name = '', index }, position) => {
    const call = slicePassage(passage, { start: index, end: starts[position + 1]?.index ?? text.length });
    return callPart(call, name, elementArguments(call) ?? bracedArguments(call));
  });
}

/** Arguments that were written as elements are strings wherever the tool's schema wants one. */
export function withDeclaredTypes(part: Part, tools: readonly Tool[] | undefined): Part {
  if (part.kind !== 'tool-call' || part.isShown || !part.arguments?.standsFor) return part;
  const schema = tools?.find(({ name }) => name === part.name)?.schema;
  const isText = (key: string): boolean =>
    ['properties', key, 'type'].reduce<unknown>((at, next) => Reflect.get(Object(at), next), schema) ===
    'string';
  return { ...part, arguments: elementArguments(part.text, isText) ?? part.arguments };
}

interface Markup {
  readonly open: RegExp;
  /** Where generation stopped before it, the text runs to its end. */
  readonly close: RegExp;
  /** Whether what follows the marker is its content, and not a sentence about it. */
  readonly begins: (following: string, startsLine: boolean) => boolean;
  readonly read: (inner: Passage) => Part[];
}

const OPENING_LENGTH = 200;
const CALL_BEGINS = /^\s*(?:[[{<]|[\w.:-]+\s*(?:[{(<[]|\n))/;
const RESULT_OPENING = /^\s*(?:<(?:tool_response|tool_result|function_results?)>|\[TOOL_RESULTS\])/;
/** Qwen's and Llama's `<function=name>`, or an `<invoke name="name">`. */
const ELEMENT_CALL = /<(?:function=|invoke name=")([^">\n]{1,200})"?>/g;
const ELEMENT_ARGUMENT =
  /<(?:parameter=|parameter name=")([^">\n]{1,200})"?>|<arg_key>([^<]{1,200})<\/arg_key>\s{0,20}<arg_value>/g;
const ARGUMENT_END = /<\/(?:parameter|arg_value|function|invoke)>/;
/** As in `search[ARGS]{…}`, DeepSeek's `function<｜tool▁sep｜>search` and Kimi's `functions.search:0`. */
const CALL_NAME = /^(?:function<｜tool▁sep｜>|functions\.)?([\w.-]+)/;

const calls = (open: RegExp, close: RegExp): Markup => ({
  open,
  close,
  begins: (following) => CALL_BEGINS.test(following),
  read: callsWritten,
});

const results = (open: RegExp, close: RegExp): Markup => ({
  open,
  close,
  begins: (following, isFirst) => isFirst || !/^[ .,]/.test(following),
  read: (text): ResultPart[] => [{ kind: 'tool-result', text }],
});

const MARKUPS: readonly Markup[] = [
  calls(/<(?:\w{1,10}:)?tool_calls?>/, /<\/(?:\w{1,10}:)?tool_calls?>|(?=<tool_(?:call|response)>)/g),
  calls(/<function_?calls?>/, /<\/function_?calls?>|(?=<function_?call>)/g),
  calls(/\[TOOL_CALLS\]/, /<\/s>|(?=\[TOOL_(?:CALLS|RESULTS)\])/g),
  calls(/<\|python_tag\|>/, /<\|eo[mt]_id\|>/g),
  calls(
    /(?:<｜tool▁calls▁begin｜>)?<｜tool▁call▁begin｜>/,
    /<｜tool▁call▁end｜>(?:\s*<｜tool▁calls▁end｜>)?/g,
  ),
  calls(
    /(?:<\|tool_calls_section_begin\|>\s{0,9})?<\|tool_call_begin\|>/,
    /<\|tool_call_end\|>(?:\s*<\|tool_calls_section_end\|>)?/g,
  ),
  calls(/(?=<function=[\w.-]{1,200}>)/, /<\/function>(?:\s*<\/tool_call>)?/g),
  results(
    /<(?:tool_response|tool_result|function_results?)>/,
    /<\/(?:tool_response|tool_result|function_results?)>/g,
  ),
  results(/\[TOOL_RESULTS\]/, /\[\/TOOL_RESULTS\]/g),
  results(
    /(?:<｜tool▁outputs▁begin｜>)?<｜tool▁output▁begin｜>/,
    /<｜tool▁output▁end｜>(?:\s*<｜tool▁outputs▁end｜>)?/g,
  ),
];
const OPENER = new RegExp(MARKUPS.map(({ open }) => `(${open.source})`).join('|'), 'g');

function innerSpan({ text }: Passage, start: number, close: RegExp): Span & { readonly after: number } {
  close.lastIndex = start;
  const closer = close.exec(text);
  const end = closer?.index ?? text.length;
  return { start, end, after: end + (closer?.[0].length ?? 0) };
}

function startsLine(text: string, at: number): boolean {
  return at === 0 || /[\r\n>][ \t]*$/.test(text.slice(Math.max(0, at - OPENING_LENGTH), at));
}

function isQuoted(before: string): boolean {
  const line = before.replace(/^[^]*[\r\n]/, '');
  return /["'“‘]$/.test(line) || line.split('`').length % 2 === 0;
}

/** Tells, for places in ascending order, whether each lies in a block of code that opens after `from`. */
function fenceFinder(text: string): (from: number, at: number) => boolean {
  let [passed, isInside] = [0, false];
  return (from, at) => {
    if (from > passed) [passed, isInside] = [from, false];
    isInside = isInside !== ((text.slice(passed, at).match(/(?<=^|\n) *```/g)?.length ?? 0) % 2 === 1);
    passed = at;
    return isInside;
  };
}

function jsonCalls(passage: Passage): CallPart[] {
  const parsed = tryJson(passage).oneOrMany;
  if (parsed.length > 0 && parsed.every((call) => call.firstOf('name', 'function').exists))
    return parsed.map(toolCall);
  const name = /["']name["']\s*:\s*["']([^"'\n]{1,200})/.exec(passage.text)?.[1] ?? 'tool';
  const given = /["'](?:arguments|parameters)["']\s*:\s*/.exec(passage.text);
  if (!given) return [callPart(passage, name, passage)];
  const end = passage.text.length - Number(passage.text.endsWith('}'));
  const rest = slicePassage(passage, { start: Math.min(end, given.index + given[0].length), end });
  // Glaive's calls hold their arguments in single quotes.
  const isWrapped = /^'[^]*'$/.test(rest.text);
  return [
    callPart(passage, name, isWrapped ? slicePassage(rest, { start: 1, end: rest.text.length - 1 }) : rest),
  ];
}

function namedCall(passage: Passage): CallPart {
  const name = CALL_NAME.exec(passage.text)?.[1] ?? 'tool';
  // A call in the form of code has no JSON to check.
  if (/^[\w.-]+\((?!\{)[^]*\)$/.test(passage.text)) {
    const given = slicePassage(passage, { start: name.length + 1, end: passage.text.length - 1 });
    return { ...callPart(passage, name, given), isFreeText: true };
  }
  return callPart(passage, name, elementArguments(passage) ?? bracedArguments(passage));
}

function callPart(text: Passage, name: string, given: Passage | null): CallPart {
  return { kind: 'tool-call', text, name, arguments: given, id: null };
}

function bracedArguments(call: Passage): Passage | null {
  const [start, last] = [call.text.indexOf('{'), call.text.lastIndexOf('}')];
  return start < 0 ? null : slicePassage(call, { start, end: last > start ? last + 1 : call.text.length });
}

/** Elements do not say whether `7` is a number or a string. What reads as JSON is taken for it. */
function elementArguments(call: Passage, isText?: (key: string) => boolean): Passage | null {
  const fields = [...call.text.matchAll(ELEMENT_ARGUMENT)].map(
    ({ 0: opener, 1: name, 2: key, index }, at, all) => {
      const [value = ''] = call.text.slice(index + opener.length, all[at + 1]?.index).split(ARGUMENT_END, 1);
      return `${JSON.stringify(name ?? key)}: ${isJson(value) && !isText?.(name ?? key ?? '') ? value.trim() : JSON.stringify(value.trim())}`;
    },
  );
  return fields.length > 0 ? impliedPassage(`{${fields.join(', ')}}`, sourceSpan(call)) : null;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
