import { ChatError, type ChatBackend, type ChatOptions, type ChatReply } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { readCompletion, RIVAL_TOKENS } from './completion';
import { send } from './http';
import { OllamaChat } from './ollama';
import { withPrefill, type Continuation } from './prefill';
import { describeModel, type ServedFacts } from './served-models';
import { errorFieldsIn, errorOf } from './server-errors';
import { declarations, openAiMessages } from './tool-calls';

export interface OpenAiOptions extends Endpoint {
  readonly model: string;
  readonly contextTokens?: number | null;
}

type Chat = (request: Continuation, options: ChatOptions) => Promise<ChatReply>;

const TOKEN_CAP = /max_(?:completion_)?tokens|in the completion/i;

/** The parameters that we can do without, and how a server's error names each. */
const OPTIONAL = {
  logprobs: /logprobs/i,
  response_format: /response_format|json[_ ]schema|grammar/i,
  stream_options: /stream_options|include_usage/i,
  stream: /^stream$|['"`]stream['"`]|streaming is not/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  continue_final_message: /continue_final_message|add_generation_prompt/i,
  max_tokens: TOKEN_CAP,
  max_completion_tokens: TOKEN_CAP,
} as const;

type Parameter = keyof typeof OPTIONAL;

/** What goes when a server rejects a request without saying why. */
const LEAST_SUPPORTED: readonly Parameter[] = ['logprobs', 'response_format', 'stream_options', 'seed'];

/** A model on any server that speaks OpenAI's chat completions. Throws if the address is not one. */
export function openAiBackend(options: OpenAiOptions): ChatBackend {
  const { model, url, contextTokens = null } = options;
  const completions = completionsChat(options);
  let known: { chat: Chat; continues: boolean } | undefined;
  const describe = async (signal: AbortSignal): Promise<ServedFacts> => {
    const facts = await describeModel(options, model, signal);
    const { ollama, continues = false } = facts;
    const limit = Math.min(contextTokens ?? Infinity, ollama?.contextTokens ?? Infinity);
    const native = ollama && new OllamaChat(options, { ...ollama, contextTokens: limit });
    known = native ? { chat: native.chat.bind(native), continues: true } : { chat: completions, continues };
    return facts;
  };
  return {
    id: `${baseUrlOf(url)} ${model}`,
    name: model,
    contextTokens,
    takesTools: true,
    describe,
    async chat(request, given) {
      if (!known) await describe(given.signal);
      const { chat = completions, continues } = known ?? {};
      if (!continues || !request.prefill) return chat(request, given);
      return withPrefill(request, (begun) => chat(begun, given)).catch((error: unknown) => {
        // llama.cpp takes no prefill where the model's template has a switch for thinking.
        if (!(error instanceof ChatError) || !/prefill/i.test(error.message)) throw error;
        known = { chat, continues: false };
        return chat(request, given);
      });
    },
  };
}

function completionsChat(options: OpenAiOptions): Chat {
  const base = baseUrlOf(options.url);
  const unsupported = new Set<Parameter>();
  return async (request, { signal, onText }) => {
    const leftOut = new Set(unsupported);
    const [messages, tools] = [openAiMessages(request.messages), declarations(request.tools)];
    for (;;) {
      const parameters = parametersOf(request, leftOut);
      const body = { model: options.model, messages, tools, stop: request.stop };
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

function parametersOf(request: Continuation, leftOut: ReadonlySet<Parameter>): [Parameter, object][] {
  const { messages, maxTokens, temperature, seed, wantsProbabilities, schema } = request;
  // Every server knows the old name but OpenAI's for its reasoning models, and some ignore the new one.
  const cap = leftOut.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
  const parameters: [Parameter, object][] = [
    ['stream', { stream: true }],
    ['stream_options', { stream_options: { include_usage: true } }],
    [cap, { [cap]: maxTokens }],
    ['temperature', { temperature }],
    ['seed', { seed }],
  ];
  // vLLM starts a new turn unless it is told to go on with this one.
  if (messages.at(-1)?.role === 'assistant' && !messages.at(-1)?.calls)
    parameters.push([
      'continue_final_message',
      { continue_final_message: true, add_generation_prompt: false },
    ]);
  if (wantsProbabilities) parameters.push(['logprobs', { logprobs: true, top_logprobs: RIVAL_TOKENS }]);
  if (schema) {
    const format = { type: 'json_schema', json_schema: { name: 'reply', schema } };
    parameters.push(['response_format', { response_format: format }]);
  }
  return parameters.filter(([name]) => !leftOut.has(name));
}
