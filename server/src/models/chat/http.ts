import { ChatError } from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { reasonOf } from '../../core/errors';
import { eitherSignal } from '../../core/signals';
import { errorOf } from './server-errors';

/** A GET, or with a body a POST. */
export interface ApiRequest {
  readonly base: string;
  readonly route: string;
  readonly body?: object;
  readonly signal?: AbortSignal;
}

const HEADER_SAFE = /^[\x20-\x7e]*$/;

/** Only the endpoint's own key is sent, and to no other address. */
export async function send({ key }: Endpoint, { base, route, body, signal }: ApiRequest): Promise<Response> {
  const secret = key?.trim() ?? '';
  if (!HEADER_SAFE.test(secret)) throw new ChatError('refused', 'The key holds a character that no key has.');
  const headers = {
    ...(body && { 'content-type': 'application/json' }),
    ...(secret !== '' && { authorization: `Bearer ${secret}` }),
  };
  const content = body && { method: 'POST', body: JSON.stringify(body) };
  try {
    return await fetch(base + route, { ...content, headers, signal, redirect: 'manual' });
  } catch (error) {
    signal?.throwIfAborted();
    const cause = causeOf(error);
    if (cause === 'UND_ERR_SOCKET' || cause === 'ECONNRESET') throw droppedError();
    throw new ChatError('unreachable', `${base} cannot be reached (${cause}).`);
  }
}

/** Resolves to null if the reply is not JSON. */
export async function requestJson(
  endpoint: Endpoint,
  request: ApiRequest,
  timeoutMs: number,
): Promise<unknown> {
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await send(endpoint, { ...request, signal: eitherSignal(deadline, request.signal) });
    if (!response.ok) throw errorOf(response, await response.text().catch(() => ''), endpoint);
    return await response.json().catch((error: unknown) => {
      if (error instanceof SyntaxError) return null;
      throw droppedError();
    });
  } catch (error) {
    request.signal?.throwIfAborted();
    if (!deadline.aborted) throw error;
    throw new ChatError('timeout', `The server did not answer within ${timeoutMs / 1000} s.`);
  }
}

/** `fetch` says only that it failed, and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  if (error instanceof Error && error.cause) return causeOf(error.cause);
  const { code } = error as { code?: unknown };
  return typeof code === 'string' ? code : reasonOf(error);
}

export function droppedError(): ChatError {
  return new ChatError('busy', 'The connection dropped before the reply was complete.');
}
