import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { listen } from './loopback';

export type Files = Record<string, Buffer>;

export interface HubCall {
  /** The hub itself, or the other host that it sends weights from. */
  readonly host: 'hub' | 'storage';
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
}

/** Answers in the hub's place, or returns false. `body` is what the hub would send, for a file. */
export type Fault = (call: HubCall, response: ServerResponse, body: Buffer) => unknown;

export type LoopbackHub = Awaited<ReturnType<typeof startHub>>;

const ROUTE = /^\/(?:api\/models\/)?([^/]+\/[^/]+)\/(revision|tree|resolve)\/([^/]+)(?:\/(.+))?$/;
const PAGE_SIZE = 3;

export function hashOf(name: string, content: Buffer): string {
  const digest = isLarge(name) ? createHash('sha256') : createHash('sha1').update(`blob ${content.length}\0`);
  return digest.update(content).digest('hex');
}

/** The hub's documented routes: paged listings, ranges, error codes, and weights behind a redirect to another host. */
export async function startHub() {
  const commits = new Map<string, Files>();
  const heads = new Map<string, string>();

  const serve = (host: HubCall['host']) => (request: IncomingMessage, response: ServerResponse) => {
    const { pathname: path, searchParams } = new URL(request.url!, 'http://host');
    const call = { host, path, headers: request.headers };
    hub.calls.push(call);
    const [, id = '', kind, revision, name = ''] = ROUTE.exec(path) ?? [];
    const commit = revision === 'main' ? heads.get(id) : revision;
    const files = commits.get(`${id}@${commit}`);
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
    const whole = files?.[name] ?? Buffer.alloc(0);
    const isRedirected = isLarge(name) && host === 'hub';
    if (from > 0) response.statusCode = 206;
    if (!isRedirected && hub.fault(call, response, whole.subarray(from)) !== false) return;

    if (!heads.has(id)) response.writeHead(401, { 'x-error-code': 'RepoNotFound' }).end();
    else if (!files) response.writeHead(404, { 'x-error-code': 'RevisionNotFound' }).end();
    else if (kind === 'revision') response.end(JSON.stringify({ id, sha: commit, ...hub.card }));
    else if (kind === 'tree') sendPage(files, path, Number(searchParams.get('cursor')), response);
    else if (isRedirected) response.writeHead(302, { location: storage.url + path }).end();
    else response.end(whole.subarray(from));
  };
  const [front, storage] = await Promise.all([listen(serve('hub')), listen(serve('storage'))]);

  const hub = {
    url: front.url,
    calls: [] as HubCall[],
    fault: (() => false) as Fault,
    card: { cardData: { license: 'apache-2.0' } } as object,
    get weightCalls() {
      return hub.calls.filter(({ host }) => host === 'storage');
    },
    /** Makes the files the model's newest commit, and gives that. */
    publish(id: string, files: Files) {
      const commit = createHash('sha1').update(`${id} ${commits.size}`).digest('hex');
      commits.set(`${id}@${commit}`, files);
      heads.set(id, commit);
      return commit;
    },
    close: () => Promise.all([front.close(), storage.close()]),
  };
  return hub;
}

export function onWeights(fault: (response: ServerResponse, body: Buffer) => unknown): Fault {
  return ({ host }, response, body) => host === 'storage' && fault(response, body);
}

/** Sends the first bytes of the weights, and then nothing more. */
export function stallAfter(bytes: number): Fault {
  return onWeights(
    (response, body) => void response.setHeader('content-length', body.length).write(body.subarray(0, bytes)),
  );
}

function sendPage(files: Files, path: string, cursor: number, response: ServerResponse) {
  const all = Object.entries(files).map(([name, content]) => ({
    type: 'file',
    path: name,
    size: content.length,
    ...(isLarge(name)
      ? { oid: '0'.repeat(40), lfs: { oid: hashOf(name, content) } }
      : { oid: hashOf(name, content) }),
  }));
  const next = cursor + PAGE_SIZE;
  if (next < all.length) response.setHeader('link', `<${path}?cursor=${next}>; rel="next"`);
  response.end(JSON.stringify(all.slice(cursor, next)));
}

function isLarge(name: string): boolean {
  return /\.(?:safetensors|bin)$/.test(name);
}
