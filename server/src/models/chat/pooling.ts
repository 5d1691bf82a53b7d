import { z } from 'zod';
import { ChatError } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { requestJson } from './http';

export interface PoolingOptions extends Endpoint {
  readonly model: string;
  readonly timeoutMs: number;
}

/** One row for each pooled token. */
export type Pooled = number[][];

const row = z.array(z.number());
const rows = z.union([z.array(row), row.transform((only) => [only])]);
const replySchema = z.object({ data: z.array(z.object({ index: z.int(), data: rows })) });

/** One call to vLLM's pooling API, which lies beside `/v1` and not under it. The results are in the order of the texts. */
export async function pool(
  texts: readonly string[],
  options: PoolingOptions,
  signal?: AbortSignal,
): Promise<Pooled[]> {
  const base = baseUrlOf(options.url).replace(/\/(?:v1|pooling)$/, '');
  const body = { model: options.model, input: texts, encoding_format: 'float' };
  const reply = await requestJson(options, { base, route: '/pooling', body, signal }, options.timeoutMs);
  const sorted = replySchema.safeParse(reply).data?.data.toSorted((a, b) => a.index - b.index);
  if (sorted?.length === texts.length && sorted.every(({ index }, at) => index === at))
    return sorted.map(({ data }) => data);
  throw new ChatError('refused', "The server does not answer as vLLM's pooling API does.");
}
