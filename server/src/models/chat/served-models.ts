import { z } from 'zod';
import { ChatError, type ModelFacts } from '../../protocol/chat';
import { baseUrlOf, type Endpoint, type ServedModel } from '../../protocol/endpoints';
import { requestJson } from './http';
import type { OllamaModel } from './ollama';

export interface ServedFacts extends ModelFacts {
  /** The server goes on with a turn that we have begun. */
  readonly continues?: boolean;
  readonly ollama?: OllamaModel;
}

const LIST_TIMEOUT_MS = 10_000;
/** For a question that the server need not answer. */
const BRIEF_TIMEOUT_MS = 3000;
const AZURE_DEPLOYMENT = /\/deployments\/([^/?]+)\?/;
const CONTINUING_SERVERS = ['vllm', 'llamacpp'];

const size = z.number().positive().nullish().catch(null);
const name = z.string().nullish().catch(null);
const names = z.array(z.string()).catch([]);

const entrySchema = z.object({
  id: z.string(),
  owned_by: name,
  // vLLM, OpenRouter, Mistral, Anthropic and llama.cpp each name the context's size in their own way.
  max_model_len: size,
  context_length: size,
  max_context_length: size,
  max_input_tokens: size,
  meta: z.object({ n_ctx: size, n_params: size, size }).nullish().catch(null),
  digest: name,
  root: name,
});

export type Entry = z.infer<typeof entrySchema>;

const listSchema = z.object({ data: z.array(entrySchema).nullable() });
const ollamaList = z.object({
  models: z.array(z.object({ name: z.string(), digest: z.string(), context_length: size })),
});
const ollamaDetails = z.object({
  model_info: z.record(z.string(), z.unknown()).catch({}),
  capabilities: names,
});

type OllamaEntry = z.infer<typeof ollamaList>['models'][number];

/** Rejects with a sentence for the user. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<ServedModel[]> {
  return (await listEntries(endpoint, signal)).map(servedModelOf);
}

export async function listEntries(endpoint: Endpoint, signal?: AbortSignal): Promise<Entry[]> {
  const base = baseUrlOf(endpoint.url);
  const deployment = AZURE_DEPLOYMENT.exec(base)?.[1];
  if (deployment) return [{ id: deployment }];
  const list = listSchema.safeParse(
    await requestJson(endpoint, { base, route: '/models', signal }, LIST_TIMEOUT_MS),
  ).data;
  if (!list) throw new Error('This address does not list models as an OpenAI-compatible server does.');
  return list.data ?? [];
}

export function servedModelOf(entry: Entry): ServedModel {
  return { id: entry.id, contextTokens: contextOf(entry) };
}

/** Rejects if the server is down, or may be an Ollama that did not say so: to take that for any other would be unsafe. */
export async function describeModel(
  endpoint: Endpoint,
  model: string,
  signal: AbortSignal,
): Promise<ServedFacts> {
  const base = baseUrlOf(endpoint.url);
  if (AZURE_DEPLOYMENT.test(base)) return {};
  const list = await requestJson(endpoint, { base, route: '/models', signal }, BRIEF_TIMEOUT_MS).catch(
    (error: unknown) => {
      if (error instanceof ChatError && error.fault !== 'unreachable') return null;
      throw error;
    },
  );
  const served = listSchema.safeParse(list).data?.data ?? [];
  // llama.cpp answers to any name with its one model.
  const entry = served.length === 1 ? served[0] : served.find(({ id }) => isNamed(id, model));
  const listed = entry ? factsOf(entry) : {};
  // Each of Ollama's names has a tag.
  if (listed.continues || (entry && !entry.id.includes(':'))) return listed;
  return (await describeOllama(endpoint, model, entry !== undefined, signal)) ?? listed;
}

function factsOf(entry: Entry): ServedFacts {
  const { id, digest, root, meta, owned_by } = entry;
  // vLLM gives the weights' path as `root`, and llama.cpp their size. Their `created` is only the time now.
  const weights = meta?.size ? { n_params: meta.n_params, size: meta.size } : null;
  return {
    revision: digest || (root || weights ? JSON.stringify([id, root, weights]) : null),
    contextTokens: contextOf(entry),
    continues: CONTINUING_SERVERS.includes(owned_by ?? ''),
  };
}

/** Null if the server is no Ollama with this model. */
async function describeOllama(
  endpoint: Endpoint,
  model: string,
  isLikely: boolean,
  signal: AbortSignal,
): Promise<ServedFacts | null> {
  const base = baseUrlOf(endpoint.url).replace(/\/v1$/, '');
  const find = async (route: string): Promise<OllamaEntry | undefined> => {
    const reply = await requestJson(endpoint, { base, route, signal }, LIST_TIMEOUT_MS).catch(
      (error: unknown) => {
        const fault = error instanceof ChatError ? error.fault : null;
        if (fault === 'refused' || fault === 'rejected' || (fault === 'busy' && !isLikely)) return null;
        throw error;
      },
    );
    return ollamaList.safeParse(reply).data?.models.find((each) => isNamed(each.name, model));
  };
  const pulled = await find('/api/tags');
  if (!pulled?.digest) return null;
  const [shown, loaded] = await Promise.all([
    requestJson(endpoint, { base, route: '/api/show', body: { model }, signal }, LIST_TIMEOUT_MS),
    find('/api/ps'),
  ]);
  const { model_info: info = {}, capabilities = [] } = ollamaDetails.safeParse(shown).data ?? {};
  const loadedTokens = loaded?.context_length ?? 0;
  const contextTokens = size.parse(info[`${String(info['general.architecture'])}.context_length`]) ?? null;
  return {
    revision: pulled.digest,
    contextTokens,
    thinks: capabilities.includes('thinking'),
    ollama: { base, model, contextTokens: contextTokens ?? Infinity, loadedTokens },
  };
}

function contextOf(entry: Entry): number | null {
  const { max_model_len, context_length, max_context_length, max_input_tokens, meta } = entry;
  return max_model_len ?? context_length ?? max_context_length ?? max_input_tokens ?? meta?.n_ctx ?? null;
}

function isNamed(listed: string, model: string): boolean {
  return [model, `${model}:latest`].some((each) => each.toLowerCase() === listed.toLowerCase());
}
