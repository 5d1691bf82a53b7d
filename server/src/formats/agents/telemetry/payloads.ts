// What telemetry stores of a model's or a tool's input and output. Each framework stores them in its own shape.
import { joinPassages, type Passage } from '../../../core/text/passage';
import type { Tool } from '../../../core/trace/trace';
import { APIS } from '../../apis/registry';
import { jsonPassage } from '../../tree/json-text';
import { messageParts, systemParts } from '../../chat/message';
import { conversationOf, systemOf } from '../../chat/prompt';
import { toolsOf } from '../../chat/tools';
import { partsOf, type Part } from '../../draft';
import { passagesIn } from '../../fields/passages';
import { ABSENT, Value } from '../../tree/value';
import { decoded } from '../decoded';

/** A request, a list of messages, one message or a plain prompt. */
export function inputOf(stored: Value): { input: Part[]; tools: Tool[] | undefined } {
  const request = decoded(stored);
  const messages = conversationOf(request)
    .or(request)
    .oneOrMany.flatMap((each) => each.oneOrMany);
  // LangChain's callback lists the tools among the messages.
  const declares = (message: Value): boolean =>
    message.has('content', 'function', 'name') || message.has('content', 'input_schema');
  const parts = messages.flatMap((message) => {
    if (message.text !== undefined) return partsOf('user', message.passage);
    return declares(message) ? [] : messageParts(asChat(message), 'user');
  });
  const listed = messages.filter(declares).map((message) => message.at('content'));
  const declared =
    listed.length > 0 ? new Value('list', request.span, { items: listed }) : request.at('tools');
  const input = [...systemParts(systemOf(request)), ...parts];
  return {
    input: input.length > 0 ? input : partsOf('user', textOf(stored)),
    tools: toolsOf(declared.or(request.at('config', 'tools'))),
  };
}

/** A response, a message, a list of messages or of blocks, or plain text. */
export function outputOf(stored: Value): readonly Part[] {
  const response = asChat(decoded(stored));
  const whole = APIS.flatMap((api) => api.response(response) ?? [])[0];
  if (whole) return whole.parts;
  const generation = response.at('generations', 0, 0);
  if (generation.exists) return outputOf(generation.firstOf('message', 'text'));
  // Google's ADK and LlamaIndex wrap the message.
  const message =
    [response.at('content'), response.at('message')].find((each) => each.has('parts') || each.has('role')) ??
    response;
  const isBlock = (item: Value): boolean => !item.firstOf('role', 'content', 'parts', 'kwargs').exists;
  const areBlocks = message.type === 'list' && message.items.every(isBlock);
  // The AI SDK's calls have no type.
  const key = message.has(0, 'toolName') && !message.has(0, 'type') ? 'tool_calls' : 'content';
  const messages = areBlocks ? [objectOf({ [key]: message }, message)] : message.oneOrMany;
  const parts = messages.flatMap((each) => messageParts(asChat(each)));
  const isEmpty = response.type === 'list' ? !response.has(0) : message.has('role') || response.text === '';
  return parts.length > 0 || isEmpty
    ? parts
    : partsOf('reply', textOf(response.type === 'string' ? response : stored));
}

/** A tool's output, which may be wrapped as a message of LangChain or a result of MCP. */
export function resultOf(stored: Value): { text: Passage; callId?: string; failed?: true } | undefined {
  const isPlain = stored.type === 'string' && !WRAPPED.test(stored.text ?? '');
  const result = isPlain ? stored : decoded(stored);
  const wrapper = result.firstOf('kwargs', 'data').or(result);
  const callId = wrapper.at('tool_call_id').text;
  const isWrapped = callId !== undefined || (wrapper.has('isError') && wrapper.has('content'));
  const content = isWrapped ? wrapper.at('content') : result.type === 'string' ? result : stored;
  const blocks = isWrapped ? content.items.flatMap((block) => block.at('text').passage ?? []) : [];
  const text = blocks.length > 0 ? joinPassages(blocks, '\n\n') : textOf(content);
  const hasFailed = isWrapped && (wrapper.at('isError').flag ?? wrapper.at('status').text === 'error');
  return text && { text, callId, failed: hasFailed || undefined };
}

/** A retriever's output. */
export function documentsOf(stored: Value): Passage[] {
  return passagesIn(decoded(stored), false);
}

export function textOf(value: Value): Passage | undefined {
  return value.exists ? (value.passage ?? jsonPassage(value)) : undefined;
}

/** Stands where `place` does. */
export function objectOf(fields: Readonly<Record<string, Value>>, place: Pick<Value, 'span'>): Value {
  return new Value('object', place.span, { fields: new Map(Object.entries(fields)) });
}

/** An instrument may turn any field into text, an absent one too. LlamaIndex calls the content `blocks`. */
function asChat(message: Value): Value {
  const [content, calls] = [message.firstOf('content', 'blocks'), decoded(message.at('tool_calls'))];
  if (!calls.exists && !message.has('blocks')) return message;
  const fields = Object.fromEntries(message.fields.map(({ path, value }) => [path, value]));
  return objectOf(
    { ...fields, content: NOTHING.test(content.text ?? '') ? ABSENT : content, tool_calls: calls },
    message,
  );
}

const NOTHING = /^(?:null|None)$/;
const WRAPPED = /^"|"(?:tool_call_id|isError)"/;
