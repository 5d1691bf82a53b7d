import { hostname, networkInterfaces } from 'node:os';
import type { Dispatcher } from 'undici';
import { isLoopback } from '../protocol/endpoints';

export const BAD_PROXY =
  'HTTPS_PROXY and HTTP_PROXY must be addresses such as http://proxy.example.com:3128.';

/** Reads `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, which Node's own `fetch` ignores. Null if they are malformed. */
export async function proxyAgent(timeoutMs: number): Promise<Dispatcher | null> {
  const { EnvHttpProxyAgent } = await import('undici');
  try {
    return new EnvHttpProxyAgent({ headersTimeout: timeoutMs, bodyTimeout: timeoutMs, proxyTunnel: false });
  } catch {
    return null;
  }
}

/** The proxies that are set, or '' for none. What is meant for this machine never goes to one. */
export function proxiesFor(url: URL): string {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  const proxies = [https_proxy ?? HTTPS_PROXY, http_proxy ?? HTTP_PROXY].join(' ');
  return proxies.trim() === '' || isThisMachine(url) ? '' : proxies;
}

function isThisMachine({ origin, hostname: host }: URL): boolean {
  if (isLoopback(origin) || host.endsWith('.localhost')) return true;
  const name = hostname().toLowerCase();
  const addresses = Object.values(networkInterfaces()).flatMap((each = []) =>
    each.map(({ address }) => address),
  );
  return [name, `${name}.local`, ...addresses].includes(host.replace(/^\[|\]$/g, ''));
}
