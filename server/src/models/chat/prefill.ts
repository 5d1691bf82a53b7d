import type { ChatReply, ChatRequest } from '../../protocol/chat';

/** A backend goes on with the last turn if that is the assistant's, and ends before any `stop`. */
export interface Continuation extends ChatRequest {
  readonly stop?: readonly string[];
}

const CLOSING_TOKENS = 20;

/** For a backend that can go on with a turn. The reply holds the prefilled words too. */
export async function withPrefill(
  { prefill, ...request }: ChatRequest,
  chat: (request: Continuation) => Promise<ChatReply>,
): Promise<ChatReply> {
  if (!prefill) return chat(request);
  const after = async (begun: string, maxTokens: number, stop?: string): Promise<ChatReply> => {
    const messages = [...request.messages, { role: 'assistant', content: begun } as const];
    const reply = await chat({ ...request, messages, maxTokens, ...(stop && { stop: [stop] }) });
    if (reply.thinking && begun.startsWith('<think>')) return reply;
    // Some servers take all that follows for thinking, and some repeat the words.
    const text = (reply.thinking ?? '') + reply.text;
    return { ...reply, thinking: '', text: text.trimStart().startsWith(begun.trim()) ? text : begun + text };
  };
  const { opening, closing } = prefill;
  const first = await after(opening, request.maxTokens, closing?.at);
  if (!closing || first.isCutOff || first.text.includes(closing.end)) return first;
  const last = await after(first.text + closing.at + closing.text, CLOSING_TOKENS, closing.end);
  const usage = first.usage &&
    last.usage && {
      inputTokens: first.usage.inputTokens + last.usage.inputTokens,
      outputTokens: first.usage.outputTokens + last.usage.outputTokens,
    };
  return { ...last, text: last.text + closing.end, usage };
}
