import type { ChatBackend, ChatRequest } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { readCompletion } from './completion';
import { errorOf, send } from './http';
import { modelRevision } from './model-revision';

export interface OpenAiOptions extends Endpoint {
  readonly model: string;
  readonly contextTokens?: number | null;
}

const RIVAL_TOKENS = 5;

/** The parameters that we can do without, and how a server's complaint names each. */
const EXTRAS = {
  logprobs: /logprobs/i,
  response_format: /response_format|json_schema|grammar/i,
  stream_options: /stream_options|include_usage/i,
  stream: /['"`]stream['"`]|streaming is not/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  continue_final_message: /continue_final_message|add_generation_prompt/i,
  max_tokens: /max_(?:completion_)?tokens|in the completion/i,
} as const;

type Extra = keyof typeof EXTRAS;

/** What goes when a server rejects a request without saying why. */
const LEAST_SUPPORTED: readonly Extra[] = ['logprobs', 'response_format', 'stream_options', 'seed'];

/** A model on any server that speaks OpenAI's chat completions. Throws if the address is not one. */
export function openAiBackend(options: OpenAiOptions): ChatBackend {
  const { model, url, contextTokens = null } = options;
  const unsupported = new Set<Extra>();
  return {
    id: `${baseUrlOf(url)} ${model}`,
    name: model,
    contextTokens,
    revision: (signal) => modelRevision(options, model, signal),
    async chat(request, { signal, onText }) {
      const leftOut = new Set(unsupported);
      for (;;) {
        const extras = extrasOf(request).filter(([name]) => !leftOut.has(name));
        const body = extras.reduce((all, [, more]) => ({ ...all, ...more }), {
          model,
          messages: request.messages,
        });
        const response = await send(options, '/chat/completions', body, signal);
        if (response.ok) {
          for (const name of leftOut) unsupported.add(name);
          return readCompletion(response, options, onText);
        }
        const complaint = await response.text().catch(() => '');
        const error = errorOf(response, complaint, options);
        const sent = extras.map(([name]) => name);
        const named = response.status === 429 ? [] : sent.filter((name) => EXTRAS[name].test(complaint));
        const guessed =
          error.fault === 'rejected' ? sent.filter((name) => LEAST_SUPPORTED.includes(name)) : [];
        const blamed = named.length > 0 ? named : guessed;
        if (blamed.length === 0) throw error;
        for (const name of blamed) leftOut.add(name);
        if (leftOut.has('stream')) leftOut.add('stream_options');
      }
    },
  };
}

function extrasOf({
  messages,
  maxTokens,
  temperature,
  seed,
  wantsProbabilities,
  schema,
}: ChatRequest): [Extra, object][] {
  const extras: [Extra, object][] = [
    ['stream', { stream: true }],
    ['stream_options', { stream_options: { include_usage: true } }],
    ['max_tokens', { max_tokens: maxTokens }],
    ['temperature', { temperature }],
    ['seed', { seed }],
  ];
  // vLLM starts a new turn unless it is told to go on with this one.
  if (messages.at(-1)?.role === 'assistant') {
    extras.push(['continue_final_message', { continue_final_message: true, add_generation_prompt: false }]);
  }
  if (wantsProbabilities) extras.push(['logprobs', { logprobs: true, top_logprobs: RIVAL_TOKENS }]);
  if (schema) {
    const format = { type: 'json_schema', json_schema: { name: 'reply', schema } };
    extras.push(['response_format', { response_format: format }]);
  }
  return extras;
}
