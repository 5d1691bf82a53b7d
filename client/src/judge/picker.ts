import * as vscode from 'vscode';
import { ENDPOINT_PRESETS } from '../../../server/src/protocol/endpoints';
import { EDITOR_ENDPOINT, isServed, LOCAL_ENDPOINT, type Judge } from '../../../server/src/protocol/judging';
import { withNotification } from '../job';
import type { ModelSources } from '../models';
import { askForAddress, section, type Offer } from '../models/offers';
import { ENTER_KEY, type Servers, TRY_AGAIN } from '../models/servers';
import { confirmTrust, inform, showFailure } from '../notices';
import type { Server } from '../server';
import { editorModelName } from './editor-models';
import { chosenJudge, saveJudge, saveSetting } from './settings';

const TITLE = 'Choose Judge';
const USE_ANYWAY = 'Use It Anyway';

/** Lists what the user already has first. No server is contacted until it is picked. */
export async function chooseJudge(server: Server, { installer, servers }: ModelSources): Promise<void> {
  if (!confirmTrust()) return;
  const current = chosenJudge();
  const { keys } = servers;
  const use = (judge: Judge): Promise<boolean> => testAndSave(server, servers, judge);
  const useServer = async (endpoint: string | undefined): Promise<void> => {
    const model = endpoint && (await servers.modelAt(endpoint, TITLE));
    if (model) await use({ endpoint, model: model.id, contextTokens: model.contextTokens });
  };
  const serverOffer = (url: string): Offer => {
    const name = ENDPOINT_PRESETS.find((preset) => preset.url === url)?.name;
    return { label: name ?? url, description: name && url, take: () => useServer(url) };
  };
  const presets = (isLocal: boolean): Offer[] =>
    ENDPOINT_PRESETS.filter(
      (preset) => preset.isLocal === isLocal && !keys.endpoints.includes(preset.url),
    ).map(({ url }) => serverOffer(url));
  const editorModels = (await vscode.lm.selectChatModels()).map((model): Offer => {
    const judge: Judge = {
      endpoint: EDITOR_ENDPOINT,
      model: editorModelName(model),
      contextTokens: model.maxInputTokens,
    };
    return { label: model.name, description: model.vendor, take: () => use(judge) };
  });
  const usedBefore = keys.endpoints.map(serverOffer);
  const another = (): Promise<void> => askForAddress(TITLE, 'https://example.com/v1').then(useServer);
  const list = await installer.list();
  const local = installer.offers(list, 'judge', async (model) => {
    const method = list.suggested.find(({ name }) => name === model)?.method;
    if ((await use({ endpoint: LOCAL_ENDPOINT, model, contextTokens: null })) && method)
      await saveSetting('method', method);
  });

  const offers = [
    ...section('In use', [
      current && { label: current.model, description: 'test the connection', take: () => use(current) },
    ]),
    ...section("The editor's models", editorModels),
    ...section('Used before', [...local.ready, ...usedBefore]),
    ...section('On this machine', presets(true)),
    ...section('Hosted', [...presets(false), { label: 'Another OpenAI-compatible server…', take: another }]),
    ...section('Run by steplint, with no server', local.others),
    ...section('Remove', [
      current && { label: 'Use no judge', take: () => saveJudge(null) },
      usedBefore.length > 0 && { label: 'Forget the saved servers and keys', take: () => keys.forgetAll() },
    ]),
  ];
  const offer = await vscode.window.showQuickPick(offers, {
    title: TITLE,
    placeHolder: 'Which model should critique? It gets a trace only when you ask for that.',
    matchOnDescription: true,
  });
  await offer?.take?.();
}

/** Saves the judge if it answers or the user insists. False if it was not saved. */
async function testAndSave(server: Server, servers: Servers, judge: Judge): Promise<boolean> {
  const { endpoint, model, contextTokens } = judge;
  const test = await withNotification(`Testing ${model}`, (watcher) =>
    server.request('steplint/testJudge', { endpoint, model, contextTokens }, watcher),
  );
  if (!test) return false;
  if (!test.works) {
    const ways = [TRY_AGAIN, ...(isServed(judge) ? [ENTER_KEY] : []), USE_ANYWAY];
    const choice = await showFailure(model, test.message, ...ways);
    if (await servers.isWorthRetrying(choice, endpoint)) return testAndSave(server, servers, judge);
    if (choice !== USE_ANYWAY) return false;
  }
  if (isServed(judge)) await servers.keys.remember(endpoint);
  await saveJudge(judge);
  if (test.works) void inform(`${test.message} It is your judge.`);
  return true;
}

export async function chooseSetting(
  name: 'method' | 'effort',
  choices: Readonly<Record<string, string>>,
): Promise<void> {
  const current = chosenJudge()?.[name];
  const choice = await vscode.window.showQuickPick(
    Object.entries(choices).map(([label, detail]) => ({
      label,
      detail,
      description: label === current ? 'in use' : undefined,
    })),
    // A page that had the focus takes it back a moment after the palette closes.
    { placeHolder: `Choose the judge's ${name}`, ignoreFocusOut: true },
  );
  if (choice) await saveSetting(name, choice.label);
}
