import * as vscode from 'vscode';
import { baseUrlOf, ENDPOINT_PRESETS } from '../../../server/src/protocol/endpoints';
import { EDITOR_ENDPOINT, type Judge } from '../../../server/src/protocol/judging';
import { failureText } from '../notices';
import type { Connector } from './connector';
import { editorModelName } from './editor-models';
import type { Keys } from './keys';
import { confirmTrust, judgeSetup, saveJudge, saveSetting } from './settings';

interface Offer extends vscode.QuickPickItem {
  readonly take?: () => Promise<unknown>;
}

/** Lists what the user already has first. No server is contacted until it is picked. */
export async function chooseJudge(connector: Connector, keys: Keys): Promise<void> {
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
    const url = await askForAddress();
    if (url !== undefined) await connector.useServer(baseUrlOf(url));
  };

  const offers = [
    ...section('In use', [
      current && {
        label: current.model,
        description: 'test the connection',
        take: () => connector.use(current),
      },
    ]),
    ...section("The editor's models", editorModels),
    ...section('Used before', usedBefore),
    ...section('On this machine', presets(true)),
    ...section('Hosted', [...presets(false), { label: 'Another OpenAI-compatible server…', take: another }]),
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

function section(label: string, offers: readonly (Offer | null | false)[]): Offer[] {
  const present = offers.filter((offer) => offer !== null && offer !== false);
  return present.length === 0 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...present];
}

async function askForAddress(): Promise<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Choose Judge',
    prompt: "The server's address",
    placeHolder: 'https://example.com/v1',
    ignoreFocusOut: true,
    validateInput: (typed) => {
      try {
        baseUrlOf(typed);
        return null;
      } catch (error) {
        return failureText(error);
      }
    },
  });
}
