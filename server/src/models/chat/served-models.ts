import { z } from 'zod';
import type { Endpoint, ServedModel } from '../../protocol/endpoints';
import { eitherSignal } from '../../core/signals';
import { errorOf, send } from './http';

const TIMEOUT_MS = 10_000;

const size = z.number().positive().nullish().catch(null);

/** vLLM, OpenRouter and llama.cpp each name the context's size in their own way. */
const listSchema = z.object({
  data: z
    .array(
      z.object({
        id: z.string(),
        max_model_len: size,
        context_length: size,
        meta: z.object({ n_ctx: size }).nullish().catch(null),
      }),
    )
    .nullable(),
});

/** Rejects with a sentence for the user. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<ServedModel[]> {
  const deadline = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const response = await send(endpoint, '/models', null, eitherSignal(deadline, signal));
    if (!response.ok) throw errorOf(response, await response.text(), endpoint);
    const list = listSchema.safeParse(await response.json().catch(() => null));
    if (!list.success)
      throw new Error('This address does not list models as an OpenAI-compatible server does.');
    return (list.data.data ?? []).map(({ id, max_model_len, context_length, meta }) => ({
      id,
      contextTokens: max_model_len ?? context_length ?? meta?.n_ctx ?? null,
    }));
  } catch (error) {
    throw deadline.aborted ? new Error('The server did not answer in time.') : error;
  }
}
