import { z } from 'zod';
import { baseUrlOf, type Endpoint, type ServedModel } from '../../protocol/endpoints';
import { eitherSignal } from '../../core/signals';
import { requestJson } from './http';

const LIST_TIMEOUT_MS = 10_000;
const REVISION_TIMEOUT_MS = 3000;

const size = z.number().positive().nullish().catch(null);

/** vLLM, OpenRouter and llama.cpp each name the context's size in their own way. */
const withContext = z.object({
  id: z.string(),
  max_model_len: size,
  context_length: size,
  meta: z.object({ n_ctx: size }).nullish().catch(null),
});

/** vLLM gives the weights' path as `root`, and llama.cpp their size in `meta`. Their `created` is only the time now. */
const withWeights = z.object({
  id: z.string(),
  digest: z.string().nullish(),
  root: z.string().nullish(),
  meta: z.object({ n_params: z.number(), size: z.number() }).nullish().catch(null),
});

const ollamaList = z.object({ models: z.array(z.object({ name: z.string(), digest: z.string() })) });

/** Rejects with a sentence for the user. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<ServedModel[]> {
  const request = { base: baseUrlOf(endpoint.url), route: '/models', signal };
  const reply = await requestJson(endpoint, request, LIST_TIMEOUT_MS);
  const list = z.object({ data: z.array(withContext).nullable() }).safeParse(reply).data;
  if (!list) throw new Error('This address does not list models as an OpenAI-compatible server does.');
  return (list.data ?? []).map(({ id, max_model_len, context_length, meta }) => ({
    id,
    contextTokens: max_model_len ?? context_length ?? meta?.n_ctx ?? null,
  }));
}

/** What the server says about the weights behind a name; null if it says nothing. */
export async function modelRevision(
  endpoint: Endpoint,
  model: string,
  given: AbortSignal,
): Promise<string | null> {
  const signal = eitherSignal(AbortSignal.timeout(REVISION_TIMEOUT_MS), given);
  const get = (base: string, route: string): Promise<unknown> =>
    requestJson(endpoint, { base, route, signal }, REVISION_TIMEOUT_MS).catch(() => null);
  const isNamed = (name: string): boolean => name === model || name === `${model}:latest`;

  const base = baseUrlOf(endpoint.url);
  const served = z.object({ data: z.array(withWeights) }).safeParse(await get(base, '/models')).data?.data;
  // llama.cpp answers to any name with its one model.
  const entry = served?.length === 1 ? served[0] : served?.find(({ id }) => isNamed(id));
  if (entry?.digest) return entry.digest;
  if (entry?.root ?? entry?.meta) return JSON.stringify([entry.id, entry.root, entry.meta]);
  const pulled = ollamaList.safeParse(await get(base.replace(/\/v1$/, ''), '/api/tags')).data;
  return pulled?.models.find(({ name }) => isNamed(name))?.digest || null;
}
