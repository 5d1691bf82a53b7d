import type { Response } from 'undici';
import { z } from 'zod';
import {
  ChatError,
  promptText,
  type ChatCall,
  type ChatMessage,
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
const ABOUT_SCHEMA = /schema|grammar|\bformat\b/i;

const renderedSchema = z.object({ _debug_info: z.object({ rendered_template: z.string() }) });

const partSchema = z.object({
  error: z.unknown().optional(),
  /** The text of a raw prompt's reply. */
  response: z.string().default(''),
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
  #takesSchema = true;

  constructor(endpoint: Endpoint, model: OllamaModel) {
    this.#endpoint = endpoint;
    this.#model = model;
    this.#size = Math.max(SMALLEST_CONTEXT, model.loadedTokens);
  }

  async chat(request: Continuation, { signal, onText }: ChatOptions): Promise<ChatReply> {
    const { contextTokens } = this.#model;
    const prompt = Buffer.byteLength(promptText(request)) / BYTES_PER_TOKEN;
    while (this.#size < prompt + Math.min(request.maxTokens, USUAL_REPLY)) this.#size *= 2;
    const size = Math.min(this.#size, contextTokens);
    try {
      const reply = await readReply(await this.#begin(request, size, signal), this.#endpoint, onText);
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

  async #begin(request: Continuation, size: number, signal: AbortSignal): Promise<Response> {
    const { messages, tools, maxTokens, temperature, seed, stop, schema, wantsProbabilities } = request;
    const format = this.#takesSchema ? schema : null;
    const options = {
      ...{ num_ctx: size, num_predict: maxTokens, temperature, seed, stop },
      // Ollama's usual penalty keeps a judge from copying a quote, or from giving a verdict twice.
      ...((schema ?? wantsProbabilities) && { repeat_penalty: 1 }),
    };
    const settings = {
      ...{ model: this.#model.model, truncate: false, shift: false, options },
      ...(format && { format }),
      ...(wantsProbabilities && { logprobs: true, top_logprobs: RIVAL_TOKENS }),
    };
    const chat = { ...settings, messages: ollamaMessages(messages), tools: declarations(tools) };
    try {
      const prompt = await this.#reopened(chat, messages.at(-1), signal);
      return await (prompt === null
        ? this.#post('/api/chat', chat, signal)
        : this.#post('/api/generate', { ...settings, prompt, raw: true }, signal));
    } catch (error) {
      if (!format || !(error instanceof ChatError) || !ABOUT_SCHEMA.test(error.message)) throw error;
      this.#takesSchema = false;
      return this.#begin(request, size, signal);
    }
  }

  /**
   * Many templates, such as those that Ollama picks for an imported model, close a turn that we have begun and open
   * another. This is then the prompt up to the end of our words, and otherwise null.
   */
  async #reopened(
    chat: { readonly options: object },
    last: ChatMessage | undefined,
    signal: AbortSignal,
  ): Promise<string | null> {
    if (last?.role !== 'assistant' || last.calls) return null;
    // An older Ollama does not know the flag, and writes a token instead.
    const asked = {
      ...chat,
      _debug_render_only: true,
      stream: false,
      options: { ...chat.options, num_predict: 1 },
    };
    const response = await this.#post('/api/chat', asked, signal);
    const rendered =
      renderedSchema.safeParse(await response.json().catch(() => null)).data?._debug_info.rendered_template ??
      '';
    const words = last.content.trimEnd();
    const start = rendered.lastIndexOf(words);
    return start < 0 || rendered.trimEnd().endsWith(words) ? null : rendered.slice(0, start) + last.content;
  }

  async #post(route: string, body: object, signal: AbortSignal): Promise<Response> {
    const response = await send(this.#endpoint, { base: this.#model.base, route, body, signal });
    if (!response.ok) throw errorOf(response, await response.text().catch(() => ''), this.#endpoint);
    return response;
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
    onText(message.thinking + message.content + part.response);
    thinking += message.thinking;
    text += message.content + part.response;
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
