import { z } from 'zod';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { eitherSignal } from '../../core/signals';
import { send } from './http';

const TIMEOUT_MS = 3000;

const ollamaList = z.object({ models: z.array(z.object({ name: z.string(), digest: z.string() })) });

/** vLLM gives the weights' path as `root`, and llama.cpp their size in `meta`. Their `created` is only the time now. */
const servedList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      digest: z.string().nullish(),
      root: z.string().nullish(),
      meta: z.object({ n_params: z.number(), size: z.number() }).nullish().catch(null),
    }),
  ),
});

/** What the server says about the weights behind a name; null if it says nothing. */
export async function modelRevision(
  endpoint: Endpoint,
  model: string,
  cancellation: AbortSignal,
): Promise<string | null> {
  const signal = eitherSignal(AbortSignal.timeout(TIMEOUT_MS), cancellation);
  const base = baseUrlOf(endpoint.url);
  const get = (route: string, from: string): Promise<unknown> =>
    send(endpoint, route, null, signal, from)
      .then((response) => response.json())
      .catch(() => null);
  const isNamed = (name: string): boolean => name === model || name === `${model}:latest`;

  const served = servedList.safeParse(await get('/models', base)).data?.data ?? [];
  // llama.cpp answers to any name with its one model.
  const entry = served.find(({ id }) => isNamed(id)) ?? (served.length === 1 ? served[0] : undefined);
  if (entry?.digest) return entry.digest;
  if (entry?.root ?? entry?.meta) return JSON.stringify([entry.id, entry.root, entry.meta]);
  const pulled = ollamaList.safeParse(await get('/api/tags', base.replace(/\/v1$/, ''))).data;
  return pulled?.models.find(({ name }) => isNamed(name))?.digest || null;
}
