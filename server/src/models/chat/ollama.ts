import type { Response } from 'undici';
import { z } from 'zod';
import {
  ChatError,
  promptText,
  type ChatCall,
  type ChatOptions,
  type ChatReply,
  type ChosenToken,
  type TokenCount,
} from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { chosenToken, parsePart, RIVAL_TOKENS } from './completion';
import { droppedError, send, textOf } from './http';
import type { Continuation } from './prefill';
import { embeddedError, errorOf } from './server-errors';
import { callPiece, declarations, joinCalls, ollamaMessages } from './tool-calls';

export interface OllamaModel {
  /** The address that `/api` hangs from. */
  readonly base: string;
  readonly model: string;
  /** The most that the context may grow to. */
  readonly contextTokens: number;
  /** The context that it is loaded with, or 0. */
  readonly loadedTokens: number;
}

const BYTES_PER_TOKEN = 3;
const SMALLEST_CONTEXT = 4096;
/** A context costs memory, so a longer reply gets its room only once one has needed it. */
const USUAL_REPLY = 8192;

const partSchema = z.object({
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.string().default(''),
      thinking: z.string().default(''),
      tool_calls: z.array(callPiece).nullish(),
    })
    .prefault({}),
  logprobs: z.array(chosenToken).catch([]),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

/** Ollama's own API. Its `/v1` cannot set the context's size, and silently drops the part of a prompt that is over it. */
export class OllamaChat {
  readonly #endpoint: Endpoint;
  readonly #model: OllamaModel;
  /** Each new size loads the model anew, so it only grows, and by doubling. */
  #size: number;

  constructor(endpoint: Endpoint, model: OllamaModel) {
    this.#endpoint = endpoint;
    this.#model = model;
    this.#size = Math.max(SMALLEST_CONTEXT, model.loadedTokens);
  }

  async chat(request: Continuation, { signal, onText }: ChatOptions): Promise<ChatReply> {
    const { messages, tools, maxTokens, temperature, seed, stop, schema, wantsProbabilities } = request;
    const { base, model, contextTokens } = this.#model;
    const prompt = Buffer.byteLength(promptText(request)) / BYTES_PER_TOKEN;
    while (this.#size < prompt + Math.min(maxTokens, USUAL_REPLY)) this.#size *= 2;
    const size = Math.min(this.#size, contextTokens);
    const body = {
      model,
      messages: ollamaMessages(messages),
      tools: declarations(tools),
      truncate: false,
      shift: false,
      options: { num_ctx: size, num_predict: maxTokens, temperature, seed, stop },
      ...(schema && { format: schema }),
      ...(wantsProbabilities && { logprobs: true, top_logprobs: RIVAL_TOKENS }),
    };
    try {
      const response = await send(this.#endpoint, { base, route: '/api/chat', body, signal });
      if (!response.ok) throw errorOf(response, await response.text().catch(() => ''), this.#endpoint);
      const reply = await readReply(response, this.#endpoint, onText);
      // An older Ollama ignores `truncate` and `shift`, and a full context is the only sign that it dropped text.
      const isFull = reply.usage.inputTokens + reply.usage.outputTokens >= size;
      if (!isFull || (reply.isCutOff && size === contextTokens)) return reply;
      throw new ChatError('overlong', "The trace is too long for the model's context, which it filled.");
    } catch (error) {
      if (!(error instanceof ChatError) || error.fault !== 'overlong' || size === contextTokens) throw error;
      this.#size = Math.max(this.#size, 2 * size);
      throw new ChatError('busy', `A context of ${size.toLocaleString('en')} tokens was too small.`);
    }
  }
}

/** One JSON object a line, of which the last has the counts. */
async function readReply(
  response: Response,
  endpoint: Endpoint,
  onText: (piece: string) => void,
): Promise<ChatReply & { usage: TokenCount }> {
  const tokens: ChosenToken[] = [];
  const calls: ChatCall[] = [];
  let [text, thinking] = ['', ''];
  for await (const line of linesOf(textOf(response, () => onText('')))) {
    const { error, message, logprobs, ...part } = parsePart(line, partSchema);
    if (error) throw embeddedError(error, endpoint);
    onText(message.thinking + message.content);
    thinking += message.thinking;
    text += message.content;
    calls.push(...joinCalls(message.tool_calls ?? []));
    for (const chosen of logprobs) tokens.push(chosen);
    if (!part.done) continue;
    const usage = { inputTokens: part.prompt_eval_count, outputTokens: part.eval_count };
    return {
      text,
      thinking,
      tokens,
      usage,
      isCutOff: part.done_reason === 'length',
      ...(calls.length > 0 && { calls }),
    };
  }
  throw droppedError();
}

async function* linesOf(body: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const text of body) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim() !== '');
  }
  if (rest.trim() !== '') yield rest;
}
