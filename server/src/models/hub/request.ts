import type { Dispatcher, Response } from 'undici';
import { causeOf } from '../chat/http';
import { BAD_PROXY, proxyAgent } from '../proxy';
import { retry, retryAfterMs } from '../retry';

/** Its message is a sentence for the user. */
export class HubError extends Error {
  /** Another try may work. */
  readonly isTransient: boolean;
  readonly retryAfterMs: number | null;

  constructor(message: string, isTransient = false, waitMs: number | null = null) {
    super(message);
    this.isTransient = isTransient;
    this.retryAfterMs = waitMs;
  }
}

export interface HubRequest {
  /** The model, for messages. */
  readonly id: string;
  readonly fromByte?: number;
  readonly signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_SECONDS = 30;
const ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
const RANGE_NOT_SATISFIABLE = 416;

function hubEndpoint(): string {
  const endpoint = process.env.HF_ENDPOINT?.trim() || 'https://huggingface.co';
  const url = URL.canParse(endpoint) ? new URL(endpoint) : null;
  if (url && /^https?:$/.test(url.protocol) && url.username === '') return url.href.replace(/\/+$/, '');
  throw new HubError('HF_ENDPOINT must start with http:// or https://, and hold no user name.');
}

export function isOffline(): boolean {
  return /^(?:1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '');
}

/** One GET. `fetch` drops the token when a redirect leads to another origin, as the hub's do for weights. */
export async function askHub(route: string, { id, fromByte = 0, signal }: HubRequest): Promise<Response> {
  if (isOffline()) throw new HubError(`${id} is not on this machine, and HF_HUB_OFFLINE forbids a download.`);
  const endpoint = hubEndpoint();
  const token = process.env.HF_TOKEN?.trim() ?? '';
  if (!/^[\x21-\x7e]*$/.test(token)) throw new HubError('HF_TOKEN holds a character that no token has.');
  const headers = {
    'accept-encoding': 'identity',
    'user-agent': 'steplint',
    ...(token !== '' && { authorization: `Bearer ${token}` }),
    ...(fromByte > 0 && { range: `bytes=${fromByte}-` }),
  };
  const { fetch } = await import('undici');
  const dispatcher = await connector();
  const response = await fetch(endpoint + route, { headers, signal, dispatcher }).catch((error: unknown) => {
    const unreachable = `${endpoint} cannot be reached (${causeOf(error)})`;
    throw new HubError(`${unreachable}, so ${id} cannot be fetched.`, true);
  });
  if (response.ok || (fromByte > 0 && response.status === RANGE_NOT_SATISFIABLE)) return response;
  await response.body?.cancel();
  throw refusal(response, id, token !== '');
}

export function retryIfTransient<T>(attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const attemptsFor = (error: Error): number =>
    error instanceof HubError && error.isTransient ? ATTEMPTS : 1;
  return retry(attempt, { attemptsFor, firstWaitMs: FIRST_WAIT_MS, signal });
}

async function connector(): Promise<Dispatcher> {
  const agent = await proxyAgent(
    1000 * (Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || DEFAULT_TIMEOUT_SECONDS),
  );
  if (!agent) throw new HubError(BAD_PROXY);
  return agent;
}

function refusal({ status, headers }: Response, id: string, hasToken: boolean): HubError {
  const code = headers.get('x-error-code');
  const token = hasToken ? 'check that HF_TOKEN gives access to it' : 'set HF_TOKEN';
  const say = (what: string, advice: string): HubError =>
    new HubError(`${what} (HTTP ${status}). ${advice}.`);
  if (code === 'GatedRepo') return say(`${id} is gated`, `Accept its terms on its page, and ${token}`);
  if (code === 'RevisionNotFound')
    return say(`${id} has no such revision`, 'Name a branch, a tag or a commit');
  if (code === 'EntryNotFound') return say(`The hub lacks a file that it lists for ${id}`, 'Try again later');
  if (status === 403) return say(`The hub refuses access to ${id}`, `If it is gated or private, ${token}`);
  // The hub answers 401 for a model that does not exist, so as not to reveal private ones.
  if (status === 401 || status === 404) {
    return say(`${id} is neither a folder here nor a model that the hub shows`, `If it is private, ${token}`);
  }
  const isTransient = status >= 500 || status === 429 || status === 408;
  return new HubError(`The hub failed to serve ${id} (HTTP ${status}).`, isTransient, retryAfterMs(headers));
}
