import type { Dispatcher, Response } from 'undici';
import { ChatError } from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { reasonOf } from '../../core/errors';
import { eitherSignal } from '../../core/signals';
import { BAD_PROXY, proxiesFor, proxyAgent } from '../proxy';
import { errorOf } from './server-errors';

/** A GET, or with a body a POST. */
export interface ApiRequest {
  readonly base: string;
  readonly route: string;
  readonly body?: object;
  readonly signal?: AbortSignal;
}

const HEADER_SAFE = /^[\x20-\x7e]*$/;
/** The callers time a call themselves, and a model may think for longer than the five minutes that `fetch` allows. */
const NO_TIMEOUT = 0;

/** By the proxies that they use, so that calls share connections. */
const agents = new Map<string, Dispatcher>();

/** Only the endpoint's own key is sent, and to no other address. */
export async function send({ key }: Endpoint, { base, route, body, signal }: ApiRequest): Promise<Response> {
  const secret = key?.trim() ?? '';
  if (!HEADER_SAFE.test(secret)) throw new ChatError('refused', 'The key holds a character that no key has.');
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/$/, '') + route;
  const headers = {
    ...(body && { 'content-type': 'application/json' }),
    ...(secret !== '' && keyHeaders(secret, url)),
  };
  const content = body && { method: 'POST', body: JSON.stringify(body) };
  const proxies = proxiesFor(url);
  const [{ fetch }, dispatcher] = [await import('undici'), await agentFor(proxies)];
  try {
    return await fetch(url, { ...content, headers, signal, dispatcher, redirect: 'manual' });
  } catch (error) {
    signal?.throwIfAborted();
    const cause = causeOf(error);
    if (cause === 'UND_ERR_SOCKET' || cause === 'ECONNRESET') throw droppedError();
    const hint = proxies === '' ? '' : ' A proxy is set: check it, and NO_PROXY.';
    throw new ChatError('unreachable', `${base} cannot be reached (${cause}).${hint}`);
  }
}

function keyHeaders(secret: string, { hostname, pathname, search }: URL): Record<string, string> {
  // Anthropic's list of models is no part of its OpenAI-compatible API.
  const isAnthropic = hostname === 'api.anthropic.com' || secret.startsWith('sk-ant-api');
  if (isAnthropic && pathname.endsWith('/models'))
    return { 'x-api-key': secret, 'anthropic-version': '2023-06-01' };
  // Only Azure's addresses have a query. There a bearer is an Entra token, which is a JWT.
  return search !== '' && !secret.startsWith('eyJ')
    ? { 'api-key': secret }
    : { authorization: `Bearer ${secret}` };
}

async function agentFor(proxies: string): Promise<Dispatcher> {
  const { Agent } = await import('undici');
  const agent =
    agents.get(proxies) ??
    (proxies === ''
      ? new Agent({ headersTimeout: NO_TIMEOUT, bodyTimeout: NO_TIMEOUT })
      : await proxyAgent(NO_TIMEOUT));
  if (!agent) throw new ChatError('refused', BAD_PROXY);
  agents.set(proxies, agent);
  return agent;
}

/** The body as it arrives. Any bytes are a sign of life: a busy server sends comments or blank lines. */
export async function* textOf({ body }: Response, onLife: () => void): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of body ?? []) {
      onLife();
      yield decoder.decode(bytes as Uint8Array, { stream: true });
    }
  } catch {
    throw droppedError();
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
