import { impliedPassage, joinPassages, type Passage } from '../../core/text/passage';
import type { CallPart, ResultPart } from '../draft';
import { jsonPassage } from '../tree/json-text';
import type { Value } from '../tree/value';

export const CALL_ID = ['call_id', 'tool_call_id', 'tool_use_id', 'toolCallId', 'toolUseId', 'callId'];

/** A call in any vendor's words. A tool that the vendor runs itself is named by the call's type, and an MCP server's after the server. */
export function toolCall(call: Value): CallPart {
  const inner = call.firstOf('function', 'custom');
  const holder = inner.type === 'object' ? inner : call;
  const type = call.at('type').text ?? '';
  const byKind = type.replace(/_call$/, '') || (holder.has('code') ? 'code_execution' : 'tool');
  const own = holder.firstOf('name', 'toolName', 'tool_name').or(inner).text ?? byKind;
  const server = call.firstOf('server_label', 'server_name').text;
  const name = server === undefined ? own : `${server}.${own}`;
  const input = holder.firstOf('arguments', 'input', 'args', 'parameters', 'code', 'action', 'operation');
  const isFreeText = input.type === 'string' && (type.startsWith('custom') || input === holder.at('code'));
  return {
    kind: 'tool-call',
    text: impliedPassage(name, call.span),
    name,
    arguments: input.exists ? (input.passage ?? jsonPassage(input)) : null,
    id: call.firstOf(...CALL_ID, 'id').text || null,
    ...(isFreeText && { isFreeText }),
  };
}

/** A block or a whole message. Its own `id` names the call only where nothing else does. */
export function toolResult(result: Value): ResultPart {
  const content = result.firstOf(
    'content',
    'parts',
    'value',
    'output',
    'response',
    'result',
    'results',
    'outputs',
  );
  const error = result.at('error');
  const said = textOf(content);
  const text = said?.text.trim() || error.flag !== undefined ? said : textOf(error.at('message').or(error));
  return {
    kind: 'tool-result',
    text: text ?? said ?? impliedPassage('', result.span),
    callId: result.firstOf(...CALL_ID, 'id').text || undefined,
    name: result.firstOf('name', 'toolName', 'tool_name', 'function').text || undefined,
    failed: hasFailed(result, content),
  };
}

const FAILED_STATUS = /^(?:error|failed|OUTCOME_FAILED|OUTCOME_DEADLINE_EXCEEDED)$/;
const MEDIA_TYPE = /^(?:input_)?(?:image|audio|video|computer_screenshot)/;
/** The AI SDK wraps what a tool returns. */
const WRAPPER_TYPE = /^(?:error-)?(?:text|json)$|^content$/;

/** Undefined unless the log says. LangChain's status is `success` even where a tool returns its error as text. */
function hasFailed(result: Value, content: Value): boolean | undefined {
  const flag = result.firstOf('is_error', 'isError', 'error');
  if (flag.exists && flag.text !== '') return flag.flag ?? true;
  const isError =
    FAILED_STATUS.test(result.firstOf('status', 'outcome').text ?? '') ||
    /^error-|_error$/.test(content.at('type').text ?? '');
  return isError || undefined;
}

/** Blocks of text are joined. Any other data is shown as JSON, but for a picture's bytes. */
function textOf(content: Value): Passage | undefined {
  if (!content.exists || content.passage) return content.passage;
  if (WRAPPER_TYPE.test(content.at('type').text ?? '') && content.has('value'))
    return textOf(content.at('value'));
  const texts = content.oneOrMany.map(blockText);
  if (texts.length === 0 || texts.includes(undefined)) return jsonPassage(content);
  return joinPassages(
    texts.filter((text) => text !== undefined),
    '\n\n',
  );
}

function blockText(block: Value): Passage | undefined {
  const type = block.at('type').text;
  const isAlone = block.fields.length === 1;
  if (MEDIA_TYPE.test(type ?? '') || (isAlone && block.at('image').has('source')))
    return impliedPassage(`(${type ?? 'image'})`, block.span);
  // The page itself is encrypted.
  if (type === 'web_search_result')
    return joinPassages([...block.at('title').passages, ...block.at('url').passages], '\n');
  if (type?.endsWith('text') || (isAlone && block.has('text')))
    return block.firstOf('text', 'content').passage;
  return isAlone && block.has('json') ? jsonPassage(block.at('json')) : undefined;
}
