import { z } from 'zod';
import { askHub, HubError, retryIfTransient, type HubRequest } from './request';

/** One commit of a model on the hub. */
export interface Listing {
  readonly id: string;
  readonly commit: string;
  /** Those at the top of the repository. */
  readonly files: readonly HubFile[];
  readonly licence: string | null;
  /** What the model's card reports, such as "ProcessBench f1 39.8". */
  readonly results: readonly string[];
}

export interface HubFile {
  readonly name: string;
  readonly size: number;
  /** SHA-256 for a large file, Git's SHA-1 for a small one. It also names the file in the Hugging Face cache. */
  readonly hash: string;
}

const names = z.union([z.string(), z.array(z.string()).transform((each) => each.join(', '))]);

const cardResult = z.object({
  dataset: z.object({ name: z.string() }),
  metrics: z.array(z.object({ type: z.string(), value: z.union([z.number(), z.string()]) })),
});

/** Publishers write their cards by hand, so any part of one may be malformed. */
const modelSchema = z.object({
  sha: z.string().regex(/^[0-9a-f]{40}$/),
  cardData: z.object({ license: names.nullish(), license_name: names.nullish() }).catch({}),
  'model-index': z.array(z.object({ results: z.array(cardResult) })).catch([]),
});

const treeSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.int().nonnegative().default(0),
    oid: z.string(),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

const PLAIN_NAME = /^\w[\w.+=-]*$/;
const NEXT_PAGE = /<[^>?]*(\?[^>]*)>;\s*rel="next"/;
const MOST_PAGES = 20;

export async function fetchListing(id: string, revision: string, signal?: AbortSignal): Promise<Listing> {
  const request = { id, signal };
  const route = `/api/models/${id}/revision/${encodeURIComponent(revision)}`;
  const { value: model } = await fetchJson(route, modelSchema, request);
  const files: HubFile[] = [];
  for (let query: string | undefined = '', page = 0; query !== undefined && page < MOST_PAGES; page++) {
    const tree: string = `/api/models/${id}/tree/${model.sha}${query}`;
    const { value, link } = await fetchJson(tree, treeSchema, request);
    const own = value.filter(({ type, path }) => type === 'file' && PLAIN_NAME.test(path));
    files.push(...own.map(({ path, size, oid, lfs }) => ({ name: path, size, hash: lfs?.oid ?? oid })));
    query = NEXT_PAGE.exec(link)?.[1];
  }
  const results = model['model-index']
    .flatMap((entry) => entry.results)
    .flatMap(({ dataset, metrics }) => metrics.map(({ type, value }) => `${dataset.name} ${type} ${value}`));
  const licence = model.cardData.license_name ?? model.cardData.license ?? null;
  return { id, commit: model.sha, files, licence, results };
}

/** A small file, without keeping it. */
export async function fetchJsonFile(listing: Listing, name: string, signal?: AbortSignal): Promise<unknown> {
  const { id, commit } = listing;
  return (await fetchJson(`/${id}/resolve/${commit}/${name}`, z.unknown(), { id, signal })).value;
}

function fetchJson<T>(
  route: string,
  schema: z.ZodType<T>,
  request: HubRequest,
): Promise<{ value: T; link: string }> {
  return retryIfTransient(async () => {
    const response = await askHub(route, request);
    const json: unknown = await response.json().catch(() => undefined);
    const parsed = json === undefined ? null : schema.safeParse(json);
    if (parsed?.success) return { value: parsed.data, link: response.headers.get('link') ?? '' };
    const message = `The answer about ${request.id} is cut off, or not a model hub's (${route}).`;
    throw new HubError(message, !parsed);
  }, request.signal);
}
