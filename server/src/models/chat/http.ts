import { ChatError, type ChatFault } from '../../protocol/chat';
import { baseUrlOf, type Endpoint } from '../../protocol/endpoints';
import { reasonOf } from '../../core/errors';

const MAX_DETAIL_LENGTH = 300;
/** Shorter ones are placeholders such as "none", which also occur as words. */
const SHORTEST_SECRET = 8;
const HEADER_SAFE = /^[\x20-\x7e]*$/;
const OVERLONG =
  /context[ _](?:length|size|window)|maximum context|prompt is too long|too many tokens|max_model_len|input is too long/i;
const OUT_OF_CREDIT = /insufficient_quota|exceeded your current quota/i;

/** A GET, or with a body a POST. Only the endpoint's own key is sent, and to no other address. */
export async function send(
  { url, key }: Endpoint,
  route: string,
  body: object | null,
  signal?: AbortSignal,
  base = baseUrlOf(url),
): Promise<Response> {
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

/** `fetch` says only that it failed, and keeps the reason in its cause. */
export function causeOf(error: unknown): string {
  if (error instanceof Error && error.cause) return causeOf(error.cause);
  const { code } = error as { code?: unknown };
  return typeof code === 'string' ? code : reasonOf(error);
}

export function droppedError(): ChatError {
  return new ChatError('busy', 'The connection dropped before the reply was complete.');
}

/** What a response that is not OK means. */
export function errorOf({ status, headers }: Response, body: string, { key }: Endpoint): ChatError {
  if (status < 400) {
    return new ChatError('refused', `The server redirects elsewhere (HTTP ${status}). Give the new address.`);
  }
  const fault = faultOf(status, body);
  const lead = fault === 'overlong' ? "The trace is too long for the judge's context" : leadOf(status);
  return new ChatError(fault, `${lead} (HTTP ${status})${detailOf(body, key)}`, retryAfterMs(headers));
}

/** An error that a server reports inside a response that began well. */
export function embeddedError(error: unknown, { key }: Endpoint): ChatError {
  const body = JSON.stringify({ error });
  return new ChatError(OVERLONG.test(body) ? 'overlong' : 'busy', `The server failed${detailOf(body, key)}`);
}

function faultOf(status: number, body: string): ChatFault {
  if (status === 429) return OUT_OF_CREDIT.test(body) ? 'refused' : 'busy';
  if (status === 413 || OVERLONG.test(body)) return 'overlong';
  if (status >= 500 || status === 408 || status === 409) return 'busy';
  return status >= 401 && status <= 405 ? 'refused' : 'rejected';
}

function leadOf(status: number): string {
  if (status === 401 || status === 403) return 'The server wants a valid key';
  if (status === 404) return 'The server knows no such model or address';
  if (status === 429) return 'The server limits the rate of calls';
  return status >= 500 ? 'The server failed' : 'The server rejected the request';
}

/** The server's own words, as the end of a sentence. Some servers repeat the key in them. */
function detailOf(body: string, key = ''): string {
  const secret = key.trim();
  const message = messageIn(body);
  const safe = secret.length < SHORTEST_SECRET ? message : message.replaceAll(secret, '[key]');
  const detail = safe.slice(0, MAX_DETAIL_LENGTH).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return detail === '' ? '.' : `: ${detail}.`;
}

function messageIn(body: string): string {
  try {
    const { error, message } = JSON.parse(body) as { error?: { message?: unknown }; message?: unknown };
    return [error?.message, error, message].find((each) => typeof each === 'string') ?? body;
  } catch {
    return body.trimStart().startsWith('<') ? '' : body;
  }
}

/** The header holds seconds or a date. */
export function retryAfterMs(headers: Pick<Headers, 'get'>): number | null {
  const value = headers.get('retry-after');
  if (!value) return null;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : 1000 * Number(value);
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}
