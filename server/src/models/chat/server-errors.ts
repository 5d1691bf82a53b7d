import { z } from 'zod';
import { ChatError, type ChatFault } from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { retryAfterMs } from '../retry';

const MAX_DETAIL_LENGTH = 300;
/** Shorter ones are placeholders such as "none", which also occur as words. */
const SHORTEST_SECRET = 8;

/** By an error's `code` or `type`: OpenAI's two, and llama.cpp's. */
const FAULT_BY_CODE = new Map<string | undefined, ChatFault>([
  ['insufficient_quota', 'refused'],
  ['context_length_exceeded', 'overlong'],
  ['exceed_context_size_error', 'overlong'],
]);

/** vLLM and Anthropic give an overlong prompt the status and the code of any bad request. */
const OVERLONG =
  /context[ _](?:length|size|window)|maximum context|prompt is too long|too many tokens|max_model_len|input is too long/i;

const text = z.string().optional().catch(undefined);
const fields = z.object({ message: text, code: text, type: text, param: text });

/** The fields stand under `error` or at the top, or `error` is the message. */
const errorBody = z.union([
  z.object({ error: fields }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  fields,
]);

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
  return new ChatError(faultOf(500, body), `The server failed${detailOf(body, key)}`);
}

export function errorFieldsIn(body: string): z.infer<typeof fields> {
  try {
    return errorBody.parse(JSON.parse(body));
  } catch {
    return { message: body.trimStart().startsWith('<') ? '' : body };
  }
}

function faultOf(status: number, body: string): ChatFault {
  const { code, type } = errorFieldsIn(body);
  const coded = FAULT_BY_CODE.get(code) ?? FAULT_BY_CODE.get(type);
  if (coded) return coded;
  if (status >= 401 && status <= 405) return 'refused';
  if ([408, 409, 429].includes(status)) return 'busy';
  if (status === 413 || OVERLONG.test(body)) return 'overlong';
  return status >= 500 ? 'busy' : 'rejected';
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
  const { message = body } = errorFieldsIn(body);
  const safe = secret.length < SHORTEST_SECRET ? message : message.replaceAll(secret, '[key]');
  const detail = safe.slice(0, MAX_DETAIL_LENGTH).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return detail === '' ? '.' : `: ${detail}.`;
}
