import * as vscode from 'vscode';
import { ENDPOINT_PRESETS } from '../../../server/src/protocol/endpoints';
import { EDITOR_ENDPOINT, LOCAL_ENDPOINT, type Judge } from '../../../server/src/protocol/judging';
import type { Installer } from '../models/installer';
import { askForAddress, section, type Offer } from '../offers';
import type { Connector } from './connector';
import { editorModelName } from './editor-models';
import type { Keys } from './keys';
import { confirmTrust, judgeSetup, saveJudge, saveSetting } from './settings';

/** Lists what the user already has first. No server is contacted until it is picked. */
export async function chooseJudge(connector: Connector, keys: Keys, installer: Installer): Promise<void> {
  if (!confirmTrust()) return;
  const setup = judgeSetup();
  const current = typeof setup === 'string' ? null : setup;
  const server = (label: string, url: string): Offer => ({
    label,
    description: label === url ? undefined : url,
    take: () => connector.useServer(url),
  });
  const presets = (isLocal: boolean): Offer[] =>
    ENDPOINT_PRESETS.filter(
      (preset) => preset.isLocal === isLocal && !keys.endpoints.includes(preset.url),
    ).map(({ name, url }) => server(name, url));
  const editorModels = (await vscode.lm.selectChatModels()).map((model): Offer => {
    const judge: Judge = {
      endpoint: EDITOR_ENDPOINT,
      model: editorModelName(model),
      contextTokens: model.maxInputTokens,
    };
    return { label: model.name, description: model.vendor, take: () => connector.use(judge) };
  });
  const usedBefore = keys.endpoints.map((url) =>
    server(ENDPOINT_PRESETS.find((preset) => preset.url === url)?.name ?? url, url),
  );
  const another = async (): Promise<void> => {
    const url = await askForAddress('Choose Judge', 'https://example.com/v1');
    if (url !== undefined) await connector.useServer(url);
  };
  const list = await installer.list();
  const local = installer.offers(list, 'judge', async (model) => {
    const method = list.suggested.find(({ name }) => name === model)?.method;
    if ((await connector.use({ endpoint: LOCAL_ENDPOINT, model, contextTokens: null })) && method)
      await saveSetting('method', method);
  });

  const offers = [
    ...section('In use', [
      current && {
        label: current.model,
        description: 'test the connection',
        take: () => connector.use(current),
      },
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
    title: 'Choose Judge',
    placeHolder: 'Which model should critique? It gets a trace only when you ask for that.',
    matchOnDescription: true,
  });
  await offer?.take?.();
}

export async function chooseSetting(
  name: 'method' | 'effort',
  choices: Readonly<Record<string, string>>,
): Promise<void> {
  const setup = judgeSetup();
  const current = typeof setup === 'string' ? null : setup[name];
  const choice = await vscode.window.showQuickPick(
    Object.entries(choices).map(([label, detail]) => ({
      label,
      detail,
      description: label === current ? 'in use' : undefined,
    })),
    { placeHolder: `Choose the judge's ${name}` },
  );
  if (choice) await saveSetting(name, choice.label);
}
