import { z } from 'zod';
import { ChatError, type ChatFault } from '../../protocol/chat';
import type { Endpoint } from '../../protocol/endpoints';
import { LONGEST_WAIT_MS, retryAfterMs } from '../retry';

const MAX_DETAIL_LENGTH = 300;
/** Shorter ones are placeholders such as "none", which also occur as words. */
const SHORTEST_SECRET = 8;

/** By an error's `code` or `type`: OpenAI's two, and llama.cpp's. */
const FAULT_BY_CODE = new Map<string | undefined, ChatFault>([
  ['insufficient_quota', 'refused'],
  ['context_length_exceeded', 'overlong'],
  ['exceed_context_size_error', 'overlong'],
]);

/** vLLM, Ollama, Gemini and Anthropic give an overlong prompt the status and the code of any bad request. */
const OVERLONG =
  /context[ _](?:length|size|window)|maximum context|prompt is too long|too many tokens|max_model_len|input is too long|input token count.*exceeds/i;

const text = z.string().optional().catch(undefined);
/** Google's: why a request is invalid, which quotas it is over, and how long to wait. */
const detail = z.object({
  reason: text,
  retryDelay: text,
  violations: z.array(z.object({ quotaId: text })).optional(),
});
const details = z.array(detail).optional().catch(undefined);
const fields = z.object({ message: text, code: text, type: text, param: text, details });

/** The fields stand under `error` or at the top, or `error` is the message. */
const errorBody = z.union([
  z.object({ error: fields }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }) => ({ message: error })),
  fields,
]);

/** What a response that is not OK means. */
export function errorOf(
  { status, headers }: { status: number; headers: Pick<Headers, 'get'> },
  body: string,
  { key }: Endpoint,
): ChatError {
  if (status < 400) {
    return new ChatError('refused', `The server redirects elsewhere (HTTP ${status}). Give the new address.`);
  }
  const fault = faultOf(status, body);
  const message = `${leadOf(status, fault)} (HTTP ${status})${detailOf(body, key)}`;
  return new ChatError(fault, message, retryAfterMs(headers) ?? retryDelayMs(body));
}

/** An error that a server reports inside a response that began well. */
export function embeddedError(error: unknown, { key }: Endpoint): ChatError {
  const body = JSON.stringify({ error });
  return new ChatError(faultOf(500, body), `The server failed${detailOf(body, key)}`);
}

export function errorFieldsIn(body: string): z.infer<typeof fields> {
  try {
    // Gemini may wrap its error in a list.
    return errorBody.parse([JSON.parse(body) as unknown].flat()[0]);
  } catch {
    return { message: body.trimStart().startsWith('<') ? '' : body };
  }
}

function faultOf(status: number, body: string): ChatFault {
  const { code, type, details = [] } = errorFieldsIn(body);
  const coded = FAULT_BY_CODE.get(code) ?? FAULT_BY_CODE.get(type);
  if (coded) return coded;
  if (isOverQuota(body, 'PerDay') || details.some(({ reason }) => reason === 'API_KEY_INVALID'))
    return 'refused';
  if (status >= 401 && status <= 405) return 'refused';
  if ([408, 409, 429].includes(status)) return 'busy';
  if (status === 413 || OVERLONG.test(body)) return 'overlong';
  return status >= 500 ? 'busy' : 'rejected';
}

function isOverQuota(body: string, period: 'PerDay' | 'PerMinute'): boolean {
  const violations = errorFieldsIn(body).details?.flatMap((each) => each.violations ?? []) ?? [];
  return violations.some(({ quotaId }) => quotaId?.includes(period));
}

/** Google rounds the wait down to whole seconds. */
function retryDelayMs(body: string): number | null {
  const delay = errorFieldsIn(body).details?.find(({ retryDelay }) => retryDelay)?.retryDelay ?? '';
  const waitMs = 1000 * (Number.parseFloat(delay) + 1);
  if (isOverQuota(body, 'PerMinute')) return Math.min(waitMs || Infinity, LONGEST_WAIT_MS);
  return waitMs || null;
}

function leadOf(status: number, fault: ChatFault): string {
  if (fault === 'overlong') return "The trace is too long for the model's context";
  if (status === 429 && fault === 'refused') return 'Your quota is spent';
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
