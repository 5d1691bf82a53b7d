import type { Json } from './vocabulary';

/** A language model that a judge talks to. Retries, time-outs and caching are done above it. */
export interface ChatBackend {
  /** Tells this model from every other, in the reply cache. It holds no secret. */
  readonly id: string;
  /** What people call the model. */
  readonly name: string;
  /** How many tokens a prompt and its reply may take together; null if unknown. */
  readonly contextTokens: number | null;
  /** It sends a request's tools and its messages' calls, and gives the calls of a reply. */
  readonly takesTools?: boolean;
  /** Changes when other weights come to stand behind the `id`, which ends its cached replies; null if unknown. */
  revision?(signal: AbortSignal): Promise<string | null>;
  /** Asked once for a job that may make calls. */
  describe?(signal: AbortSignal): Promise<ModelFacts>;
  /** Makes one attempt. Rejects with a `ChatError`, and stops when the signal aborts. */
  chat(request: ChatRequest, options: ChatOptions): Promise<ChatReply>;
}

/** What a server says of a model, where it says anything. */
export interface ModelFacts {
  readonly revision?: string | null;
  /** The backend's own `contextTokens` comes first. */
  readonly contextTokens?: number | null;
  /** It reasons at length before it answers. */
  readonly thinks?: boolean;
}

/** Plain data. A backend may ignore all but the messages. */
export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  readonly maxTokens: number;
  readonly temperature: number;
  /** Tells apart the samples of one prompt. */
  readonly seed: number;
  readonly wantsProbabilities: boolean;
  /** A JSON Schema for the reply. The prompt asks for the same shape. */
  readonly schema: Readonly<Record<string, unknown>> | null;
  readonly prefill?: Prefill;
  readonly tools?: readonly ChatTool[];
}

/** A tool that the model may call. Nothing runs it. */
export interface ChatTool {
  readonly name: string;
  readonly description?: string;
  /** The JSON Schema of its arguments. */
  readonly parameters: Json;
}

export interface ChatCall {
  readonly name: string;
  /** In a request, a JSON object. In a reply, whatever the model wrote. */
  readonly arguments: string;
  /** In a request, what the tool gave. */
  readonly result?: string;
}

/** The words that a model was trained to find already written in its reply. */
export interface Prefill {
  readonly opening: string;
  /** The model is stopped `at` these words and given `text`, after which it writes a few more, up to `end`. */
  readonly closing?: { readonly at: string; readonly text: string; readonly end: string };
}

export interface ChatMessage {
  readonly role: 'system' | 'user' | 'assistant';
  readonly content: string;
  /** Those that end the assistant's turn. */
  readonly calls?: readonly ChatCall[];
}

export interface ChatOptions {
  readonly signal: AbortSignal;
  /** Gets each piece of the thinking and the reply as it arrives. An empty piece is a sign of life. */
  readonly onText: (piece: string) => void;
}

export interface ChatReply {
  readonly text: string;
  /** Reasoning that the backend gives apart from the text. */
  readonly thinking?: string;
  readonly calls?: readonly ChatCall[];
  /** The reply ran into its token limit. */
  readonly isCutOff?: boolean;
  readonly usage?: TokenCount;
  /** The tokens that spell the text, or its thinking and then the text. */
  readonly tokens?: readonly ChosenToken[];
}

export interface TokenCount {
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export interface TokenChance {
  readonly token: string;
  readonly logprob: number;
}

export interface ChosenToken extends TokenChance {
  /** The likeliest tokens at this place. */
  readonly rivals: readonly TokenChance[];
}

/**
 * `busy`: a rate limit, a server's error or a dropped stream. `refused`: no call can work, as with a wrong key, an
 * unknown model or a lack of consent. `rejected`: only this request cannot.
 */
export type ChatFault = 'busy' | 'timeout' | 'unreachable' | 'overlong' | 'refused' | 'rejected';

/** Its message is a sentence for the user. */
export class ChatError extends Error {
  readonly fault: ChatFault;
  readonly retryAfterMs: number | null;

  constructor(fault: ChatFault, message: string, retryAfterMs: number | null = null) {
    super(message);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}

const LONGEST_REFUSAL = 200;

/** The model itself declines this request, in these words. */
export function refusalError(words: string): ChatError {
  const said = words.trim().replace(/\s+/g, ' ').slice(0, LONGEST_REFUSAL);
  return new ChatError('rejected', said === '' ? 'The model refused.' : `The model refused: "${said}"`);
}

/** All that a request gives the model to read, for reckoning its size. */
export function promptText({ messages, tools }: Pick<ChatRequest, 'messages' | 'tools'>): string {
  const spelt = (list?: readonly object[]): string => (list ? JSON.stringify(list) : '');
  return spelt(tools) + messages.map(({ content, calls }) => content + spelt(calls)).join('');
}
