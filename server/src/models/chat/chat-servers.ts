import { z } from 'zod';
import { reasonOf } from '../../core/errors';
import { eitherSignal } from '../../core/signals';
import {
  baseUrlOf,
  type ChatServer,
  DESKTOP_SERVERS,
  type Endpoint,
  isCloudModel,
  isLoopback,
  LOCAL_TERMS,
  termsAt,
} from '../../protocol/endpoints';
import { requestJson } from './http';
import { type Entry, listEntries, servedModelOf } from './served-models';

interface Program {
  readonly name: string;
  /** When it runs on this machine. */
  readonly terms: string;
}

const ADDRESSES_VARIABLE = 'STEPLINT_LOCAL_SERVERS';
const LOOK_MS = 3000;
const OLLAMA_CLOUD = 'ollama.com';
/** Only Ollama's list says what a model is for, and only in later versions. */
const OTHER_USE = /embed|rerank|whisper|transcribe|moderation|dall-e|\btts\b|\bimage\b/i;

const OLLAMA: Program = { name: 'Ollama', terms: LOCAL_TERMS };
/** By the owner that each gives its models. LM Link serves another device's models at this machine's address. */
const PROGRAMS = new Map<string | null | undefined, Program>([
  ['organization_owner', { name: 'LM Studio', terms: `${LOCAL_TERMS}, or on your own linked device` }],
  ['llamacpp', { name: 'llama.cpp', terms: LOCAL_TERMS }],
  ['vllm', { name: 'vLLM', terms: LOCAL_TERMS }],
]);

const tagSchema = z.object({
  name: z.string(),
  remote_host: z.string().catch(''),
  capabilities: z.array(z.string()).catch([]),
  details: z.object({ family: z.string() }).catch({ family: '' }),
});
const tagsSchema = z.object({ models: z.array(tagSchema) });

type Tag = z.infer<typeof tagSchema>;

/** Asks for lists alone, so no model is loaded. Rejects with a sentence for the user. */
export async function describeServer(endpoint: Endpoint, signal?: AbortSignal): Promise<ChatServer> {
  const url = baseUrlOf(endpoint.url);
  const entries = await listEntries(endpoint, signal);
  const known = PROGRAMS.get(entries[0]?.owned_by);
  // Each of Ollama's names has a tag.
  const tags = !known && entries.every(({ id }) => id.includes(':')) ? await tagsAt(endpoint, signal) : null;
  const program = tags ? OLLAMA : known;
  const ownTerms = program && isLoopback(url) ? program.terms : termsAt(url);
  const tagOf = ({ id }: Entry): Tag | undefined => tags?.find(({ name }) => name === id);
  const models = entries
    .filter((entry) => canChat(entry.id, tagOf(entry)))
    .map((entry) => ({ ...servedModelOf(entry), terms: cloudTerms(entry.id, tagOf(entry)) ?? ownTerms }))
    .sort((a, b) => Number(a.terms !== ownTerms) - Number(b.terms !== ownTerms));
  return { name: program?.name ?? new URL(url).host, url, models };
}

/** Looks for Ollama and LM Studio, with no key. `onFound` need not wait for an address that stays silent. */
export async function findServers(
  onFound: (server: ChatServer) => void = () => {},
  signal?: AbortSignal,
): Promise<ChatServer[]> {
  const patience = eitherSignal(AbortSignal.timeout(LOOK_MS), signal);
  const looks = addresses().map(async (url) => {
    const server = await describeServer({ url }, patience).catch(() => null);
    if (server) onFound(server);
    return server ?? [];
  });
  return (await Promise.all(looks)).flat();
}

function addresses(): string[] {
  const given = process.env[ADDRESSES_VARIABLE];
  if (given === undefined) return DESKTOP_SERVERS.map(({ url }) => url);
  try {
    return given === 'none' ? [] : [...new Set(given.match(/[^\s,]+/g)?.map(baseUrlOf))];
  } catch (cause) {
    throw new Error(`${ADDRESSES_VARIABLE} must be "none" or a list of addresses. ${reasonOf(cause)}`, {
      cause,
    });
  }
}

/** Null if the server is no Ollama. */
async function tagsAt(endpoint: Endpoint, signal?: AbortSignal): Promise<Tag[] | null> {
  const base = baseUrlOf(endpoint.url).replace(/\/v1$/, '');
  const reply = await requestJson(endpoint, { base, route: '/api/tags', signal }, LOOK_MS).catch(() => null);
  return tagsSchema.safeParse(reply).data?.models ?? null;
}

function canChat(id: string, tag: Tag | undefined): boolean {
  if (tag?.capabilities.length) return tag.capabilities.includes('completion');
  return !OTHER_USE.test(id) && !tag?.details.family.includes('bert');
}

/** A copy of a cloud model may have any name. */
function cloudTerms(id: string, tag: Tag | undefined): string | null {
  const remote = tag?.remote_host ?? '';
  if (remote === '' && !isCloudModel(id)) return null;
  const host = URL.canParse(remote) ? new URL(remote).hostname : remote || OLLAMA_CLOUD;
  return `Uses your Ollama plan · text is sent to ${host}`;
}
