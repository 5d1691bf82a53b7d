import { isBlank } from '../../core/text/lines';
import { joinPassages, type Passage } from '../../core/text/passage';
import { asContext, isContext, note, partsOf, type Part } from '../draft';
import type { Value } from '../tree/value';
import { blockParts, isItem, isToolResult, SIGNED, thinking, type Speaker } from './blocks';
import { CALL_ID, toolCall, toolResult } from './calls';
import { isExample, roleName, roleOf, unwrapped, type Role } from './roles';
import { callsWritten, resultsWritten } from './tool-text';

export const THINKING_KEYS = ['reasoning_content', 'reasoning', 'thinking', 'reasoning_text'];

/**
 * One message of any vendor's chat. Logs, proxies and datasets mix their spellings freely, so all of them are
 * accepted everywhere.
 */
export function messageParts(saved: Value, defaultRole: Role = 'reply'): Part[] {
  const [message, named] = [unwrapped(saved), roleName(saved)];
  if (named === undefined && isItem(message)) return blockParts(message, 'reply');
  const role = named === undefined ? defaultRole : (roleOf(named) ?? roleByShape(message));
  const parts = partsBy(role ?? 'given', message);
  if (!role)
    parts.push(
      note(`The role "${named?.slice(0, LONGEST_ROLE) ?? ''}" is unknown, so its messages are only context.`),
    );
  return isExample(message) && role !== 'system' ? asContext(parts) : parts;
}

/** A system prompt: a string, a list of blocks or a message. */
export function systemParts(system: Value): Part[] {
  return contextParts(system.firstOf('parts', 'content').or(system), 'system');
}

const LONGEST_ROLE = 40;
const SENTENCE_END = /[.!?\n]$/;

function roleByShape(message: Value): Role | undefined {
  return message.firstOf(...CALL_ID).exists
    ? 'tool-result'
    : message.has('tool_calls', 0)
      ? 'reply'
      : undefined;
}

function partsBy(role: Role | 'given', message: Value): Part[] {
  const own = message.firstOf('content', 'parts', 'value', 'refusal', 'prompt');
  // A message without a role may be one block, as in a request's list of inputs.
  const content = own.exists || !message.has('type') || message.has('role') ? own : message;
  if (role === 'tool-call') return content.passages.flatMap(callsWritten);
  if (role === 'tool-result') return resultParts(message, content);
  if (role !== 'reply') return contextParts(content, role);
  const extra = message.at('additional_kwargs');
  const blocks = blockParts(content, role);
  const repeated = blocks.some(({ kind }) => kind === 'thinking');
  const thoughts = repeated ? [] : [...reasoningParts(message), ...reasoningParts(extra)];
  return [...thoughts, ...inReadingOrder(blocks), ...unrepeatedCalls(blocks, message, extra)];
}

/** LangChain repeats a message's calls in its content and in `additional_kwargs`. */
function unrepeatedCalls(blocks: readonly Part[], ...holders: Value[]): Part[] {
  const inBlocks = new Set(blocks.flatMap((part) => (part.kind === 'tool-call' ? part.id : [])));
  const lists = holders.map((holder) =>
    ['tool_calls', 'toolCalls', 'invalid_tool_calls', 'function_call'].flatMap(
      (key) => holder.at(key).oneOrMany,
    ),
  );
  const calls = lists.find((list) => list.length > 0) ?? [];
  return calls
    .flatMap((call) => (call.type === 'object' ? toolCall(call) : call.passages.flatMap(callsWritten)))
    .filter(({ id }) => !inBlocks.has(id));
}

function resultParts(message: Value, content: Value): Part[] {
  if (content.items.some(isToolResult)) return blockParts(content, 'given');
  return (content.passage && resultsWritten(content.passage)) ?? [toolResult(message)];
}

/** OpenRouter repeats `reasoning` in `reasoning_details`, which also says what kind of text it is. */
function reasoningParts(message: Value): Part[] {
  const item = message.at('reasoning');
  const blocks = message.firstOf('reasoning_details', 'thinking_blocks');
  const details = blockParts(isItem(item) ? item : blocks, 'reply');
  const plain = THINKING_KEYS.flatMap((key) => message.at(key).passage ?? []).find(
    ({ text }) => !isBlank(text),
  );
  if (!plain) return details;
  const signed = details.some((part) => part.kind === 'thinking' && part.text.readOnly === SIGNED);
  return [...thinking([plain], signed), ...details.filter(({ kind }) => kind === 'note')];
}

/** Gemini can put a thought after the answer and then repeat the answer, and citations cut a reply in mid-sentence. */
function inReadingOrder(parts: readonly Part[]): readonly Part[] {
  if (parts.some(isContext)) return parts;
  const replies: Passage[][] = [];
  for (const [index, part] of parts.entries()) {
    const open = replies.at(-1);
    const before = open?.at(-1)?.text ?? '';
    if (part.kind !== 'reply' || (part.text.text === before && parts[index - 1]?.kind !== 'reply')) continue;
    const isInNumber = /\d\.$/.test(before.slice(-2)) && /^\d/.test(part.text.text);
    if (open && (isInNumber || !SENTENCE_END.test(before.slice(-1)))) open.push(part.text);
    else if (part.text.text !== before) replies.push([part.text]);
  }
  const joined = replies.flatMap((pieces) => partsOf('reply', joinPassages(pieces)));
  return [...parts.filter(({ kind }) => kind !== 'reply'), ...joined];
}

/** The text blocks of one message make one event. Some templates give a tool's result to the model as the user's text. */
function contextParts(blocks: Value, kind: Exclude<Speaker, 'reply'>): Part[] {
  const others: Part[] = [];
  const texts: Passage[] = [];
  for (const part of blockParts(blocks, kind)) {
    const results = part.kind === 'user' ? resultsWritten(part.text) : null;
    if (part.kind !== kind || results) others.push(...(results ?? [part]));
    else texts.push(part.text);
  }
  return texts.length > 0 ? [...others, { kind, text: joinPassages(texts, '\n\n') }] : others;
}
