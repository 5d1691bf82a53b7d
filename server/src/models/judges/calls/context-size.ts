import { ChatError, promptText, type ChatMessage, type ChatReply } from '../../../protocol/chat';

/** What one call can hold. */
export interface Budget {
  /** How many characters of a trace fit in a prompt, beside a reply on one step. */
  readonly room: number;
  /** The user's limit on a reply. */
  readonly maxTokens?: number;
}

/** What each step after the first adds to a reply. */
export const TOKENS_PER_FURTHER_STEP = 128;

/** On the safe side for English with maths. */
export const CHARACTERS_PER_TOKEN = 3;
const ASSUMED_CONTEXT = 128_000;
const SHORTEST_REPLY = 256;
/** For the instructions and a reply of useful length. */
const RESERVED_TOKENS = 1500;
/** No tokenizer packs real text this tightly, so the server has dropped some. */
const IMPOSSIBLE_CHARACTERS_PER_TOKEN = 8;
const SMALLEST_CONTEXT = 2000;

/** How many characters of a trace fit in a prompt. */
export function roomOf(contextTokens: number | null): number {
  return Math.max(0, (contextTokens ?? ASSUMED_CONTEXT) - RESERVED_TOKENS) * CHARACTERS_PER_TOKEN;
}

/** How many tokens are left for the reply. Throws if too few are. */
export function tokensLeft(messages: readonly ChatMessage[], contextTokens: number | null): number {
  const context = contextTokens ?? ASSUMED_CONTEXT;
  const needed = Math.ceil(lengthOf(messages) / CHARACTERS_PER_TOKEN);
  if (needed + SHORTEST_REPLY <= context) return context - needed;
  const tokens = context.toLocaleString('en');
  throw new ChatError('overlong', `The trace is too long for a context of ${tokens} tokens.`);
}

/** A gateway may hide a server that drops part of a prompt without a word, and the verdict would be on half a trace. */
export function requireWholePromptRead(messages: readonly ChatMessage[], { usage }: ChatReply): void {
  const read = usage?.inputTokens ?? 0;
  if (read < SMALLEST_CONTEXT || lengthOf(messages) < read * IMPOSSIBLE_CHARACTERS_PER_TOKEN) return;
  const message = "The trace is too long for the model's context: the server read only part of it.";
  throw new ChatError('overlong', message);
}

export function lengthOf(messages: readonly ChatMessage[]): number {
  return promptText({ messages }).length;
}
