import { slicePassage, type Passage } from '../core/text/passage';
import { argumentsOf } from '../core/trace/calls';
import type { ToolCall } from '../core/trace/trace';

/**
 * A call as people read it, wherever it is shown: `name({"key": 1})`, over several lines if it is long, or `name: text`
 * for a tool that takes plain text.
 */
export function callText(call: Omit<ToolCall, 'result' | 'id'>): string {
  const name = call.name.replace(/[\s(]+/g, ' ').trim();
  const given = call.arguments?.text.replace(/\r\n?/g, '\n').trim() ?? '';
  if (given === '') return `${name}()`;
  if (call.isFreeText) return `${name}:${given.includes('\n') ? '\n' : ' '}${given}`;
  const isFormatted = given.length <= LONGEST_FORMATTED && argumentsOf(call) !== undefined;
  return `${name}(${isFormatted ? formatted(given) : given})`;
}

/** Undoes `callText`. */
export function readCallText(shown: Passage): Omit<ToolCall, 'result' | 'id'> {
  const { text } = shown;
  const { 0: mark = '', index = text.length } = AFTER_NAME.exec(text) ?? {};
  const end = text.length - Number(mark === '(' && text.endsWith(')'));
  const given = slicePassage(shown, { start: index + mark.length, end });
  const isFreeText = mark.startsWith(':');
  return {
    name: text.slice(0, index),
    arguments: given.text ? given : null,
    ...(isFreeText && { isFreeText }),
  };
}

const AFTER_NAME = /\(|:\s/;
const LONGEST_LINE = 80;
/** In characters. A string of millions would overflow the stack of `TOKEN`. */
const LONGEST_FORMATTED = 200_000;
/** Past this, indenting would make the text grow with the square of its length. */
const DEEPEST_INDENT = 20;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Numbers are copied as they are written, since parsing would round a long id. */
function formatted(json: string): string {
  const tokens = (json.match(TOKEN) ?? []).map((token) =>
    token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : token.replace(/\s/g, ''),
  );
  const line = tokens.map((token) => (token === ',' || token === ':' ? `${token} ` : token)).join('');
  if (line.length <= LONGEST_LINE) return line;
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, DEEPEST_INDENT))}`;
  const pieces = tokens.map((token) => {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (token === '{' || token === '[' || token === ',') return token + newLine();
    return token === '}' || token === ']' ? newLine() + token : token === ':' ? ': ' : token;
  });
  return pieces.join('');
}
