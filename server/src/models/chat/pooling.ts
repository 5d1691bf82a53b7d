import { z } from 'zod';
import { ChatError } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { eitherSignal } from '../../core/signals';
import { droppedError, errorOf, send } from './http';

export interface PoolingOptions extends Endpoint {
  readonly model: string;
  readonly timeoutMs: number;
}

/** One row for each pooled token. */
export type Pooled = number[][];

const replySchema = z.object({
  data: z.array(
    z.object({
      index: z.int(),
      data: z.union([z.array(z.array(z.number())), z.array(z.number()).transform((row) => [row])]),
    }),
  ),
});

/** One call to vLLM's pooling API, which lies beside `/v1` and not under it. The results are in the order of the texts. */
export async function pool(
  texts: readonly string[],
  options: PoolingOptions,
  signal?: AbortSignal,
): Promise<Pooled[]> {
  const { url, model, timeoutMs } = options;
  const deadline = AbortSignal.timeout(timeoutMs);
  const body = { model, input: texts, encoding_format: 'float' };
  try {
    const root = baseUrlOf(url).replace(/\/(?:v1|pooling)$/, '');
    const response = await send(options, '/pooling', body, eitherSignal(deadline, signal), root);
    const text = await response.text().catch(() => Promise.reject(droppedError()));
    if (!response.ok) throw errorOf(response, text, options);
    return inOrder(text, texts.length);
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new ChatError('timeout', `The server did not answer within ${timeoutMs / 1000} s.`);
  }
}

function inOrder(text: string, count: number): Pooled[] {
  try {
    const { data } = replySchema.parse(JSON.parse(text));
    const sorted = data.toSorted((a, b) => a.index - b.index);
    if (sorted.length === count && sorted.every(({ index }, at) => index === at))
      return sorted.map((each) => each.data);
  } catch {
    // Told below, as one more way of not being the expected reply.
  }
  throw new ChatError('refused', "The server does not answer as vLLM's pooling API does.");
}
