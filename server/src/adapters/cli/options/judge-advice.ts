import { describeServer, findServers } from '../../../models/chat/chat-servers';
import { SUGGESTED_MODELS } from '../../../models/catalog/public-models';
import { type ChatServer, type Endpoint, ENDPOINT_PRESETS, VENDOR_TERMS } from '../../../protocol/endpoints';
import { DOWNLOAD_CAVEAT, DOWNLOAD_TERMS } from '../../../protocol/models';
import { tell } from '../terminal/output';

export const KEY_VARIABLES = { judge: 'STEPLINT_JUDGE_KEY', policy: 'STEPLINT_POLICY_KEY' };

const MOST_NAMED_MODELS = 10;
/** The lines are made to be pasted into a shell, and a server may call a model anything. */
const PLAIN_NAME = /^\w[\w.:/@+-]*$/;

/** Tells what can be added to a command that names no judge: each way, its cost, and where the text goes. */
export async function offerJudges(): Promise<void> {
  const servers = await findServers();
  const vendors = ENDPOINT_PRESETS.filter(({ isLocal }) => !isLocal);
  const downloads = SUGGESTED_MODELS.filter(({ use }) => use === 'judge');
  tellGroups([
    ...(servers.length > 0
      ? servers.flatMap((server) => serverGroups(server, 'judge'))
      : [['No Ollama or LM Studio answers on this machine. Start one, and its models are listed here.']]),
    [
      `A vendor (${VENDOR_TERMS}), with the key in ${KEY_VARIABLES.judge}:`,
      ...vendors.map(({ url }) => `--judge-url ${url} --judge MODEL`),
    ],
    [
      `A download (${DOWNLOAD_TERMS}), ${DOWNLOAD_CAVEAT}:`,
      ...downloads.map(({ name }) => `--judge ${name}`),
    ],
  ]);
}

/** For a command that names a server, but none of its models. */
export async function offerModels(endpoint: Endpoint, role: string): Promise<void> {
  tellGroups(serverGroups(await describeServer(endpoint), role));
}

/** Each group is a heading and its lines. */
function tellGroups(groups: readonly string[][]): void {
  for (const [heading = '', ...lines] of groups)
    [heading, ...lines.map((line) => `  ${line}`), ''].forEach(tell);
}

function serverGroups({ name, url, models }: ChatServer, role: string): string[][] {
  if (models.length === 0) return [[`${name} answers at ${url}, but has no model that can chat.`]];
  return [...new Set(models.map(({ terms }) => terms))].map((terms) => {
    const ids = models.filter((model) => model.terms === terms).map(({ id }) => id);
    const named = ids.filter((id) => PLAIN_NAME.test(id)).slice(0, MOST_NAMED_MODELS);
    const more = ids.length > named.length ? [`and ${ids.length - named.length} more`] : [];
    return [`${name} (${terms}):`, ...named.map((id) => `--${role}-url ${url} --${role} ${id}`), ...more];
  });
}
