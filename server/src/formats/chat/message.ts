import { isBlank } from '../../core/text/lines';
import { impliedPassage, joinPassages, lockPassage, type Passage } from '../../core/text/passage';
import type { ToolCall } from '../../core/trace/trace';
import { isContext, note, NOTES, partsOf, type Part } from '../draft';
import { parseJsonLoosely } from '../tree/parse-json';
import type { Value } from '../tree/value';

export const THINKING_KEYS = ['reasoning_content', 'reasoning', 'thinking', 'reasoning_text'];

/**
 * One message of any vendor's chat. Logs, proxies and datasets mix their spellings freely, so all of them are
 * accepted everywhere.
 */
export function messageParts(message: Value, defaultRole: Role = 'reply'): Part[] {
  const named = roleName(message);
  // The Responses API sets reasoning and tool calls beside messages, not inside them.
  if (named === undefined && ITEM_TYPE.test(message.at('type').text ?? ''))
    return blockParts(message, 'reply');
  const role = named === undefined ? defaultRole : (roleOf(named) ?? 'tool-result');
  const blocks = message.firstOf('content', 'parts', 'value', 'refusal');
  // ShareGPT writes a call as JSON inside a string.
  if (named === 'function_call')
    return blocks.passages.filter(isFilled).map((text) => ({ ...toolCall(parseJsonLoosely(text)), text }));
  if (role !== 'reply') return contextParts(blocks, role, message.firstOf(...CALL_ID).text);
  const content = blocks.oneOrMany.flatMap((block) => blockParts(block, role));
  const calls = [...message.at('tool_calls').items, ...message.at('function_call').oneOrMany];
  const repeated = content.some(({ kind }) => kind === 'thinking');
  return [...(repeated ? [] : reasoningParts(message)), ...inReadingOrder(content), ...calls.map(toolCall)];
}

/** A system prompt: a string, a list of blocks or a message. */
export function systemParts(system: Value): Part[] {
  return contextParts(system.firstOf('parts', 'content').or(system), 'system');
}

export function hasRole(message: Value): boolean {
  return roleOf(roleName(message) ?? '') !== undefined;
}

/** Whether a finish reason, in any vendor's words, says that generation was stopped before its end. */
export function isCutOff(reason: Value | undefined): boolean {
  return OUT_OF_ROOM.test(reason?.text ?? '') || INTERRUPTED.test(reason?.text ?? '');
}

/** The kind of part that a message's text makes. */
type Role = keyof typeof ROLES;

const ROLES = {
  system: ['system', 'developer'],
  user: ['user', 'human', 'prompter'],
  reply: ['assistant', 'model', 'gpt', 'chatgpt', 'bot', 'ai', 'bard', 'bing', 'function_call'],
  'tool-result': ['tool', 'function', 'ipython', 'observation'],
};
const OUT_OF_ROOM = /^(?:length|max_tokens|max_output_tokens|model_length|model_context_window_exceeded)$/i;
const INTERRUPTED = /^(?:incomplete|content_filter|safety|recitation|insufficient_system_resource)$/i;
const ITEM_TYPE = /^reasoning$|_call(?:_output)?$/;
const TOOL_CALL_TYPE = /tool[_-](?:use|call)$|_call$/;
const TOOL_RESULT_TYPE = /tool[_-]result$|_call_output$/;
const MEDIA_TYPE = /image|audio|video|file|document/;
const CALL = ['functionCall', 'function_call', 'executableCode', 'executable_code'];
const RESULT = ['functionResponse', 'function_response', 'codeExecutionResult', 'code_execution_result'];
const MEDIA = ['inlineData', 'inline_data', 'fileData', 'file_data'];
const CALL_ID = ['call_id', 'tool_call_id', 'tool_use_id', 'toolCallId'];
const SENTENCE_END = /[.!?\n]/;
const SIGNED = 'This thinking is signed, and the API rejects it once it is changed.';
const NOT_TEXT = 'The conversation holds an image or another attachment, which was not read.';

function roleName(message: Value): string | undefined {
  return message.firstOf('role', 'from').text?.toLowerCase();
}

function roleOf(name: string): Role | undefined {
  return (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].includes(name));
}

/** OpenRouter repeats `reasoning` in `reasoning_details`, which also says what kind of text it is. */
function reasoningParts(message: Value): Part[] {
  const blocks = message.firstOf('reasoning_details', 'thinking_blocks').items;
  const details = blocks.flatMap((block) => blockParts(block, 'reply'));
  const plain = THINKING_KEYS.flatMap((key) => message.at(key).passage ?? []).find(isFilled);
  if (!plain) return details;
  const signed = details.some((part) => part.kind === 'thinking' && part.text.readOnly === SIGNED);
  return [...thinking([plain], signed), ...details.filter(({ kind }) => kind === 'note')];
}

function blockParts(block: Value, role: Role): Part[] {
  const type = block.at('type').text ?? '';
  if (type === 'redacted_thinking') return [note(NOTES.redacted)];
  if (type === 'reasoning.encrypted') return [note(NOTES.encrypted)];
  if (type === 'thinking' || type.startsWith('reasoning')) return thinkingParts(block);
  const [call, result] = [block.firstOf(...CALL), block.firstOf(...RESULT)];
  if (call.exists || TOOL_CALL_TYPE.test(type)) return [toolCall(call.or(block))];
  if (result.exists || TOOL_RESULT_TYPE.test(type)) return toolResult(result.or(block));
  if (MEDIA_TYPE.test(type) || block.firstOf(...MEDIA).exists) return [note(NOT_TEXT)];
  const text = block.firstOf('text', 'refusal').or(block).passage;
  if (!text || (role !== 'reply' && !isFilled(text))) return [];
  const isThought = role === 'reply' && block.at('thought').flag;
  return isThought ? [{ kind: 'thinking', text }, note(NOTES.summary)] : partsOf(role, text);
}

function thinkingParts(block: Value): Part[] {
  const redacted = block.at('redacted').flag;
  const signed = Boolean(block.at('signature').text);
  const full = thinking(textsIn(block.firstOf('thinking', 'reasoning', 'text', 'content')), signed);
  const summary = thinking(textsIn(block.at('summary')), signed);
  if (full.length > 0 && !redacted) return full;
  if (summary.length > 0) return [...summary, note(NOTES.summary)];
  if (redacted) return [note(NOTES.redacted)];
  return [note(signed || block.has('encrypted_content') ? NOTES.encrypted : NOTES.withheld)];
}

function thinking(texts: readonly Passage[], signed: boolean): Part[] {
  return texts
    .filter(isFilled)
    .map((text) => ({ kind: 'thinking', text: signed ? lockPassage(text, SIGNED) : text }));
}

function toolCall(call: Value): ToolCall {
  const inner = call.at('function');
  const holder = inner.type === 'object' ? inner : call;
  const name = holder.at('name').or(inner).or(call.at('type')).text ?? 'tool';
  const input = holder.firstOf('arguments', 'input', 'args', 'code', 'action');
  const given = input.exists ? (input.passage ?? jsonPassage(input)) : null;
  const text = impliedPassage(`${name}(${given?.text ?? ''})`, call.span);
  return { kind: 'tool-call', text, name, arguments: given, id: call.firstOf(...CALL_ID, 'id').text ?? null };
}

function toolResult(result: Value): Part[] {
  const content = result.firstOf('content', 'output', 'response');
  const texts = textsIn(content);
  const text = texts.length > 0 ? joinPassages(texts, '\n\n') : jsonPassage(content);
  return isFilled(text) ? [{ kind: 'tool-result', text, callId: result.firstOf(...CALL_ID, 'id').text }] : [];
}

function textsIn(blocks: Value): Passage[] {
  return blocks.oneOrMany.flatMap((block) => block.at('text').or(block).passage ?? []);
}

function jsonPassage(value: Value): Passage {
  const compact = ({ type, text, items, fields }: Value): string => {
    if (type === 'list') return `[${items.map(compact).join(', ')}]`;
    if (type !== 'object') return type === 'string' ? JSON.stringify(text) : (text ?? '');
    return `{${fields.map(({ path, value }) => `${JSON.stringify(path)}: ${compact(value) || 'null'}`).join(', ')}}`;
  };
  return impliedPassage(compact(value), value.span);
}

/** Gemini can put a thought after the answer and then repeat the answer, and citations cut a reply in mid-sentence. */
function inReadingOrder(parts: readonly Part[]): readonly Part[] {
  if (parts.some(isContext)) return parts;
  const replies: Passage[][] = [];
  for (const part of parts) {
    const open = replies.at(-1);
    const before = open?.at(-1)?.text;
    if (part.kind !== 'reply' || part.text.text === before) continue;
    if (open && !SENTENCE_END.test(before?.slice(-1) ?? '')) open.push(part.text);
    else replies.push([part.text]);
  }
  const joined = replies.flatMap((pieces) => partsOf('reply', joinPassages(pieces)));
  return [...parts.filter(({ kind }) => kind !== 'reply'), ...joined];
}

/** The text blocks of one message make one event. A result that names its own call stays apart. */
function contextParts(blocks: Value, kind: Exclude<Role, 'reply'>, callId?: string): Part[] {
  const others: Part[] = [];
  const texts: Passage[] = [];
  for (const part of blocks.oneOrMany.flatMap((block) => blockParts(block, kind))) {
    if (part.kind !== kind || (part.kind === 'tool-result' && part.callId)) others.push(part);
    else texts.push(part.text);
  }
  return texts.length > 0 ? [...others, { kind, text: joinPassages(texts, '\n\n'), callId }] : others;
}

function isFilled({ text }: Passage): boolean {
  return !isBlank(text);
}
