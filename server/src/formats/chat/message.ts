import { isBlank } from '../../core/text/lines';
import { impliedPassage, joinPassages, lockPassage, type Passage } from '../../core/text/passage';
import type { ContextItem } from '../../core/trace/trace';
import { NOTES, type Part } from '../draft';
import {
  at,
  fieldsOf,
  firstOf,
  flagOf,
  itemsOf,
  oneOrMany,
  passageOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';

/**
 * One message of any vendor's chat. Logs, proxies and datasets mix their spellings freely, so all of them are
 * accepted everywhere.
 */
export function messageParts(message: MaybeValue, defaultRole: Role = 'assistant'): Part[] {
  if (!message) return [];
  const named = textOf(firstOf(message, 'role', 'from'))?.toLowerCase();
  // The Responses API sets reasoning and tool calls beside messages, not inside them.
  if (named === undefined && ITEM_TYPE.test(textOf(at(message, 'type')) ?? ''))
    return blockParts(message, 'assistant');
  const role = named === undefined ? defaultRole : (ROLES.get(named) ?? 'tool');
  const blocks = oneOrMany(firstOf(message, 'content', 'parts', 'value', 'refusal'));
  if (named === 'function_call') return blocks.flatMap((block) => context('assistant', passageOf(block)));
  const content = blocks.flatMap((block) => blockParts(block, role));
  if (role !== 'assistant') return joinContext(content, role);
  const calls = [...itemsOf(at(message, 'tool_calls')), ...oneOrMany(at(message, 'function_call'))];
  const repeated = content.some(({ kind }) => kind === 'thinking');
  return [
    ...(repeated ? [] : reasoningParts(message)),
    ...inReadingOrder(content),
    ...calls.flatMap(toolCall),
  ];
}

/** A system prompt: a string, a list of blocks or a message. */
export function systemParts(system: MaybeValue): Part[] {
  const blocks = oneOrMany(firstOf(system, 'parts', 'content') ?? system);
  return joinContext(
    blocks.flatMap((block) => blockParts(block, 'system')),
    'system',
  );
}

export function hasRole(message: MaybeValue): boolean {
  return ROLES.has(textOf(firstOf(message, 'role', 'from'))?.toLowerCase() ?? '');
}

const SIGNED = 'This thinking is signed, and the API rejects it once it is changed.';

type Role = ContextItem['role'];

const ROLES = new Map<string, Role>([
  ...['system', 'developer'].map((name) => [name, 'system'] as const),
  ...['user', 'human', 'prompter'].map((name) => [name, 'user'] as const),
  ...['assistant', 'model', 'gpt', 'chatgpt', 'bot', 'ai', 'bard', 'bing', 'function_call'].map(
    (name) => [name, 'assistant'] as const,
  ),
  ...['tool', 'function', 'ipython', 'observation'].map((name) => [name, 'tool'] as const),
]);
const ITEM_TYPE = /^reasoning$|_call(?:_output)?$/;
const TOOL_CALL_TYPE = /tool[_-](?:use|call)$|_call$/;
const TOOL_RESULT_TYPE = /tool[_-]result$|_call_output$/;
const MEDIA_TYPE = /image|audio|video|file|document/;
const NOT_TEXT = 'The conversation holds an image or another attachment, which was not read.';

/** OpenRouter repeats `reasoning` in `reasoning_details`, which also says what kind of text it is. */
function reasoningParts(message: Value): Part[] {
  const details = itemsOf(at(message, 'reasoning_details') ?? at(message, 'thinking_blocks')).flatMap(
    (detail) => blockParts(detail, 'assistant'),
  );
  const plain = ['reasoning_content', 'reasoning', 'thinking', 'reasoning_text']
    .map((key) => passageOf(at(message, key)))
    .find((text) => text && !isBlank(text.text));
  if (!plain) return details;
  const signed = details.some((part) => part.kind === 'thinking' && part.text.readOnly === SIGNED);
  return [
    { kind: 'thinking', text: signed ? lockPassage(plain, SIGNED) : plain },
    ...details.filter(({ kind }) => kind === 'note'),
  ];
}

function blockParts(block: Value, role: Role): Part[] {
  const type = textOf(at(block, 'type')) ?? '';
  if (type === 'redacted_thinking') return [note(NOTES.redacted)];
  if (type === 'reasoning.encrypted') return [note(NOTES.encrypted)];
  if (type === 'thinking' || type.startsWith('reasoning')) return thinkingParts(block);
  const call = firstOf(block, 'functionCall', 'function_call', 'executableCode', 'executable_code');
  if (call ?? TOOL_CALL_TYPE.test(type)) return toolCall(call ?? block);
  const result = firstOf(
    block,
    'functionResponse',
    'function_response',
    'codeExecutionResult',
    'code_execution_result',
  );
  if (result ?? TOOL_RESULT_TYPE.test(type)) {
    return context('tool', contentText(firstOf(result ?? block, 'content', 'output', 'response')));
  }
  if (MEDIA_TYPE.test(type) || firstOf(block, 'inlineData', 'inline_data', 'fileData', 'file_data'))
    return [note(NOT_TEXT)];
  const text = passageOf(block.type === 'object' ? firstOf(block, 'text', 'refusal') : block);
  if (!text || role !== 'assistant') return context(role, text);
  return flagOf(at(block, 'thought'))
    ? [{ kind: 'thinking', text }, note(NOTES.summary)]
    : [{ kind: 'reply', text }];
}

function thinkingParts(block: Value): Part[] {
  const texts = (value: MaybeValue): Passage[] =>
    oneOrMany(value)
      .flatMap((each) => passageOf(at(each, 'text') ?? each) ?? [])
      .filter(({ text }) => !isBlank(text));
  const redacted = flagOf(at(block, 'redacted')) === true;
  const full = redacted ? [] : texts(firstOf(block, 'thinking', 'reasoning', 'text', 'content'));
  const summary = texts(at(block, 'summary'));
  const signed = Boolean(textOf(at(block, 'signature')));
  const thinking = (text: Passage): Part => ({
    kind: 'thinking',
    text: signed ? lockPassage(text, SIGNED) : text,
  });
  if (full.length > 0) return full.map(thinking);
  if (summary.length > 0) return [...summary.map(thinking), note(NOTES.summary)];
  if (redacted) return [note(NOTES.redacted)];
  return [note(signed || at(block, 'encrypted_content') ? NOTES.encrypted : NOTES.withheld)];
}

function toolCall(call: Value): Part[] {
  const inner = at(call, 'function');
  const holder = inner?.type === 'object' ? inner : call;
  const name = textOf(at(holder, 'name') ?? inner ?? at(call, 'type')) ?? 'tool';
  const input = firstOf(holder, 'arguments', 'input', 'args', 'code', 'action');
  return context('assistant', impliedPassage(`${name}(${textOf(input) ?? compactJson(input)})`, call.span));
}

function contentText(content: MaybeValue): Passage | undefined {
  if (!content) return undefined;
  const texts = oneOrMany(content).flatMap((each) => passageOf(at(each, 'text') ?? each) ?? []);
  return texts.length > 0 ? joinPassages(texts, '\n\n') : impliedPassage(compactJson(content), content.span);
}

function compactJson(value: MaybeValue): string {
  if (value?.type === 'list') return `[${value.items.map(compactJson).join(', ')}]`;
  if (value?.type !== 'object')
    return value?.type === 'string' ? JSON.stringify(value.text) : (textOf(value) ?? '');
  return `{${fieldsOf(value)
    .map(([key, field]) => `${JSON.stringify(key)}: ${compactJson(field) || 'null'}`)
    .join(', ')}}`;
}

/** Gemini can put a thought after the answer and then repeat the answer, and citations cut a reply in mid-sentence. */
function inReadingOrder(parts: readonly Part[]): Part[] {
  if (parts.some(({ kind }) => kind === 'context')) return [...parts];
  const replies: Passage[][] = [];
  for (const part of parts) {
    const open = replies.at(-1);
    const before = open?.at(-1)?.text;
    if (part.kind !== 'reply' || part.text.text === before) continue;
    if (open && !SENTENCE_END.test(before?.slice(-1) ?? '')) open.push(part.text);
    else replies.push([part.text]);
  }
  const joined = replies.map((pieces): Part => ({ kind: 'reply', text: joinPassages(pieces) }));
  return [...parts.filter(({ kind }) => kind !== 'reply'), ...joined];
}

const SENTENCE_END = /[.!?\n]/;

/** The text blocks of one message make one item of context. */
function joinContext(parts: readonly Part[], role: Role): Part[] {
  const own = parts.flatMap((part) => (part.kind === 'context' && part.role === role ? part.text : []));
  const others = parts.filter((part) => part.kind !== 'context' || part.role !== role);
  return [...others, ...context(role, own.length > 0 ? joinPassages(own, '\n\n') : undefined)];
}

function context(role: Role, text: Passage | undefined): Part[] {
  return text && !isBlank(text.text) ? [{ kind: 'context', role, text }] : [];
}

function note(text: string): Part {
  return { kind: 'note', note: text };
}
