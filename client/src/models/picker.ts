import * as vscode from 'vscode';
import {
  type ChatServer,
  ENDPOINT_PRESETS,
  termsAt,
  VENDOR_TERMS,
} from '../../../server/src/protocol/endpoints';
import { EDITOR_ENDPOINT, LOCAL_ENDPOINT, type Judge } from '../../../server/src/protocol/judging';
import { DOWNLOAD_TERMS } from '../../../server/src/protocol/models';
import { showFailure } from '../notices';
import type { ModelSources } from '.';
import { editorModelName, editorTerms } from './editor-models';
import { askForAddress, type Offer, OfferList, section } from './offers';

export interface ModelQuestion {
  readonly title: string;
  readonly placeHolder: string;
  /** Gets the model that the user picked, once it is ready to be asked. */
  readonly use: (model: Judge) => Promise<unknown>;
  /** Whether to look for Ollama and LM Studio. Otherwise no server is contacted until it is picked. */
  readonly looksAround: boolean;
  readonly downloadCaveat?: string;
  /** The rows above and below the models. */
  readonly before?: readonly Offer[];
  readonly after?: readonly Offer[];
}

/** Offers every source of a language model, with its cost and where the text goes. What the user has comes first. */
export async function pickModel(
  { installer, servers }: ModelSources,
  question: ModelQuestion,
): Promise<void> {
  const { title, placeHolder, use, looksAround, before = [], after = [] } = question;
  const useServer = async (endpoint: string | undefined): Promise<void> => {
    const model = endpoint && (await servers.modelAt(endpoint, title));
    if (model) await use({ endpoint, model: model.id, contextTokens: model.contextTokens });
  };
  const serverOffer = (url: string): Offer => {
    const name = ENDPOINT_PRESETS.find((preset) => preset.url === url)?.name;
    return { label: name ?? url, description: name && url, detail: termsAt(url), take: () => useServer(url) };
  };
  const foundOffers = ({ name, url, models }: ChatServer): Offer[] =>
    models.length === 0
      ? [{ ...serverOffer(url), label: name, description: 'running, but has no model that can chat' }]
      : models.map(({ id, contextTokens, terms }) => ({
          label: id,
          description: name,
          detail: terms,
          take: () => use({ endpoint: url, model: id, contextTokens }),
        }));
  const editorOffer = (model: vscode.LanguageModelChat): Offer => ({
    label: model.name,
    description: model.vendor,
    detail: editorTerms(editorModelName(model)),
    take: () =>
      use({ endpoint: EDITOR_ENDPOINT, model: editorModelName(model), contextTokens: model.maxInputTokens }),
  });
  const own = installer.offers(await installer.list(), 'judge', (model) =>
    use({ endpoint: LOCAL_ENDPOINT, model, contextTokens: null }),
  );
  // Only a few rows are in view, and each way should be among them.
  const group = (offers: readonly Offer[]) => async (): Promise<unknown> =>
    (await vscode.window.showQuickPick(offers, { title, ignoreFocusOut: true }))?.take?.();
  const presets = (isLocal: boolean): Pick<Offer, 'description' | 'take'> => {
    const chosen = ENDPOINT_PRESETS.filter((preset) => preset.isLocal === isLocal);
    return {
      description: chosen.map(({ name }) => name).join(', '),
      take: group(chosen.map(({ url }) => serverOffer(url))),
    };
  };
  const ways: Offer[] = [
    { label: 'A vendor…', detail: VENDOR_TERMS, ...presets(false) },
    {
      label: 'A download…',
      description: question.downloadCaveat,
      detail: DOWNLOAD_TERMS,
      take: group(own.others),
    },
    { label: 'A server on this machine…', ...presets(true) },
    {
      label: 'Another OpenAI-compatible server…',
      take: () => askForAddress(title, 'https://example.com/v1').then(useServer),
    },
  ];

  const found: ChatServer[] = [];
  let editorModels: readonly vscode.LanguageModelChat[] = [];
  const list = new OfferList(title, placeHolder, () => {
    const isAbsent = (url: string): boolean => found.every((server) => server.url !== url);
    return [
      ...before,
      ...section('Running now', found.flatMap(foundOffers)),
      ...section("The editor's models", editorModels.map(editorOffer)),
      ...section('Used before', [...own.ready, ...servers.keys.endpoints.filter(isAbsent).map(serverOffer)]),
      ...section('Set one up', ways),
      ...after,
    ];
  });
  const onPart = (server: ChatServer): void => {
    found.push(server);
    list.refresh();
  };
  const askEditor = async (): Promise<void> => {
    editorModels = await vscode.lm.selectChatModels();
    list.refresh();
  };
  const searches = [askEditor(), ...(looksAround ? [servers.find({ onPart })] : [])];
  const tell = (error: unknown): void => void showFailure('steplint', error);
  const offer = await list.show(Promise.all(searches.map((search) => search.catch(tell))));
  await offer?.take?.();
}
