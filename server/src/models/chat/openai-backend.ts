import type { ChatBackend, ChatRequest } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { readCompletion } from './completion';
import { send } from './http';
import { modelRevision } from './served-models';
import { errorFieldsIn, errorOf } from './server-errors';

export interface OpenAiOptions extends Endpoint {
  readonly model: string;
  readonly contextTokens?: number | null;
}

const RIVAL_TOKENS = 5;

/** The parameters that we can do without, and how a server's error names each. */
const OPTIONAL = {
  logprobs: /logprobs/i,
  response_format: /response_format|json_schema|grammar/i,
  stream_options: /stream_options|include_usage/i,
  stream: /^stream$|['"`]stream['"`]|streaming is not/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  continue_final_message: /continue_final_message|add_generation_prompt/i,
  max_tokens: /max_(?:completion_)?tokens|in the completion/i,
} as const;

type Parameter = keyof typeof OPTIONAL;

/** What goes when a server rejects a request without saying why. */
const LEAST_SUPPORTED: readonly Parameter[] = ['logprobs', 'response_format', 'stream_options', 'seed'];

/** A model on any server that speaks OpenAI's chat completions. Throws if the address is not one. */
export function openAiBackend(options: OpenAiOptions): ChatBackend {
  const { model, url, contextTokens = null } = options;
  const base = baseUrlOf(url);
  const unsupported = new Set<Parameter>();
  return {
    id: `${base} ${model}`,
    name: model,
    contextTokens,
    revision: (signal) => modelRevision(options, model, signal),
    async chat(request, { signal, onText }) {
      const leftOut = new Set(unsupported);
      for (;;) {
        const parameters = parametersOf(request).filter(([name]) => !leftOut.has(name));
        const body = { model, messages: request.messages };
        for (const [, fields] of parameters) Object.assign(body, fields);
        const response = await send(options, { base, route: '/chat/completions', body, signal });
        if (response.ok) {
          for (const name of leftOut) unsupported.add(name);
          return readCompletion(response, options, onText);
        }
        const errorBody = await response.text().catch(() => '');
        const error = errorOf(response, errorBody, options);
        const sent = parameters.map(([name]) => name);
        const blamed = response.status === 429 ? [] : blamedIn(errorBody, sent, error.fault === 'rejected');
        if (blamed.length === 0) throw error;
        for (const name of blamed) leftOut.add(name);
        if (leftOut.has('stream')) leftOut.add('stream_options');
      }
    },
  };
}

/** OpenAI names the parameter in `param`. Other servers do so only in words, or not at all. */
function blamedIn(errorBody: string, sent: readonly Parameter[], mayGuess: boolean): Parameter[] {
  for (const words of [errorFieldsIn(errorBody).param ?? '', errorBody]) {
    const named = sent.filter((name) => OPTIONAL[name].test(words));
    if (named.length > 0) return named;
  }
  return mayGuess ? sent.filter((name) => LEAST_SUPPORTED.includes(name)) : [];
}

function parametersOf(request: ChatRequest): [Parameter, object][] {
  const { messages, maxTokens, temperature, seed, wantsProbabilities, schema } = request;
  const parameters: [Parameter, object][] = [
    ['stream', { stream: true }],
    ['stream_options', { stream_options: { include_usage: true } }],
    ['max_tokens', { max_tokens: maxTokens }],
    ['temperature', { temperature }],
    ['seed', { seed }],
  ];
  // vLLM starts a new turn unless it is told to go on with this one.
  if (messages.at(-1)?.role === 'assistant')
    parameters.push([
      'continue_final_message',
      { continue_final_message: true, add_generation_prompt: false },
    ]);
  if (wantsProbabilities) parameters.push(['logprobs', { logprobs: true, top_logprobs: RIVAL_TOKENS }]);
  if (schema) {
    const format = { type: 'json_schema', json_schema: { name: 'reply', schema } };
    parameters.push(['response_format', { response_format: format }]);
  }
  return parameters;
}
