import type { ChatMessage, ChatReply, ChatRequest } from '../../../protocol/chat';

/** A prompt, and how to read its reply. */
export interface Question<T> extends Pick<ChatRequest, 'messages' | 'schema' | 'prefill' | 'tools'> {
  /** The steps that it is about. */
  readonly steps: readonly number[];
  /** How long a reply may need to be. */
  readonly length: 'short' | 'long';
  /** For a model that was tuned to one. Otherwise the first sample is greedy, unless the model thinks. */
  readonly temperature?: number;
  readonly wantsProbabilities?: boolean;
  /** Null if the reply is unclear. */
  read(reply: ChatReply): T | null;
  /** What is wrong with an answer, as a turn that asks for a better one; null if nothing is. */
  objection?(answer: T): string | null;
  /** The turn that follows an unclear reply. Null for a trained format, which is sampled again instead. */
  readonly reminder: string | null;
}

export interface Answer<T> {
  readonly value: T;
  readonly reply: ChatReply;
}

/** Gets one sample's answer. Rejects with a sentence on why there is none. */
export type Ask = <T>(question: Question<T>, sample?: number) => Promise<Answer<T>>;

/** The conversation after a reply and a further turn. */
export function continued(messages: readonly ChatMessage[], reply: string, turn: string): ChatMessage[] {
  return [
    ...messages,
    { role: 'assistant', content: reply.trim() || '(no reply)' },
    { role: 'user', content: turn },
  ];
}
