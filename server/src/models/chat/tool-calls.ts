import { z } from 'zod';
import type { ChatCall, ChatMessage, ChatTool } from '../../protocol/chat';

/** Mistral takes no id of another length. */
const ID_LENGTH = 9;

/** A whole call or a streamed piece of one. Ollama and some gateways give the arguments as an object. */
export const callPiece = z.object({
  index: z.number().nullish(),
  id: z.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

type Piece = z.infer<typeof callPiece>;

/** Gemini numbers no piece, and some gateways number them all 0, so a new id or name starts a call too. */
export function joinCalls(pieces: readonly Piece[]): ChatCall[] {
  const calls: { index: Piece['index']; id: Piece['id']; name: string; arguments: string }[] = [];
  for (const { index, id, function: piece } of pieces) {
    const [name, given] = [piece?.name ?? '', piece?.arguments ?? ''];
    let call = calls.findLast((each) => each.index === (index ?? each.index));
    if (!call || (name !== '' && (id ? id !== call.id : index == null || name !== call.name)))
      calls.push((call = { index, id, name, arguments: '' }));
    call.arguments += typeof given === 'string' ? given : JSON.stringify(given);
  }
  return calls.flatMap(({ name, arguments: given }) => (name === '' ? [] : { name, arguments: given }));
}

export function declarations(tools: readonly ChatTool[] | undefined): object[] | undefined {
  return tools?.map((tool) => ({ type: 'function', function: tool }));
}

/** As chat completions spell them, with each result in a message of its own. */
export function openAiMessages(messages: readonly ChatMessage[]): object[] {
  let count = 0;
  return messages.flatMap(({ calls = [], ...message }): object | object[] => {
    if (calls.length === 0) return message;
    const made = calls.map(({ result, ...call }) => {
      return { id: `call${String(++count).padStart(ID_LENGTH - 'call'.length, '0')}`, call, result };
    });
    return [
      { ...message, tool_calls: made.map(({ id, call }) => ({ id, type: 'function', function: call })) },
      ...made.flatMap(({ id, result }) =>
        result === undefined ? [] : { role: 'tool', tool_call_id: id, content: result },
      ),
    ];
  });
}

/** Ollama's own API takes arguments as an object, and ties a result to its call by the tool's name. */
export function ollamaMessages(messages: readonly ChatMessage[]): object[] {
  return messages.flatMap(({ calls = [], ...message }): object | object[] => {
    if (calls.length === 0) return message;
    const made = calls.map(({ name, arguments: given }) => ({
      function: { name, arguments: JSON.parse(given) as unknown },
    }));
    return [
      { ...message, tool_calls: made },
      ...calls.map(({ name, result }) => ({ role: 'tool', tool_name: name, content: result })),
    ];
  });
}
