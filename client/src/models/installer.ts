import * as vscode from 'vscode';
import { LOCAL_TERMS } from '../../../server/src/protocol/endpoints';
import {
  detailRows,
  DOWNLOAD_CAVEAT,
  sizeText,
  type ModelDetails,
  type ModelList,
  type ModelUse,
} from '../../../server/src/protocol/models';
import { withNotification } from '../job';
import { sayBriefly, showFailure, withoutLinks } from '../notices';
import type { Offer } from './offers';
import type { Server } from '../server';
import { TRY_AGAIN } from './servers';

/** Takes the user from a model's name to a model that is ready. Nothing is downloaded before they have seen what it takes. */
export class Installer {
  readonly #server: Server;

  constructor(server: Server) {
    this.#server = server;
  }

  list(): Promise<ModelList> {
    return this.#server.request('steplint/localModels', {});
  }

  /** The models for one use, as rows of a picker. `adopt` gets the name of the one that was picked, once it is ready. */
  offers(
    { models, suggested }: ModelList,
    use: ModelUse,
    adopt: (name: string) => Promise<unknown>,
  ): Record<'ready' | 'others', Offer[]> {
    const take = async (name: string | undefined): Promise<void> => {
      const model = name?.trim() ? await this.#obtain(name.trim(), use) : undefined;
      if (model) await adopt(model.name);
    };
    const ready = models.filter((model) => model.use === use);
    const absent = suggested.filter(
      (model) => model.use === use && !ready.some(({ name }) => name === model.name),
    );
    return {
      ready: ready.map(({ name, memoryBytes }) => ({
        label: name,
        description: `about ${sizeText(memoryBytes)} of memory`,
        detail: use === 'judge' ? LOCAL_TERMS : undefined,
        take: () => take(name),
      })),
      others: [
        ...absent.map(({ name, summary, accuracy }) => ({
          label: name,
          description: summary,
          detail: use === 'judge' ? `A download, ${DOWNLOAD_CAVEAT}` : (accuracy ?? undefined),
          take: () => take(name),
        })),
        { label: 'Another model from Hugging Face…', take: async () => take(await askForId()) },
        { label: 'A model in a folder…', take: async () => take(await askForFolder()) },
      ],
    };
  }

  /** Gives the name of the model that was removed, if any. */
  async remove({ models, unfinished }: ModelList): Promise<string | undefined> {
    const choice = await vscode.window.showQuickPick(
      [...models, ...unfinished].map((model) => ({
        label: model.name,
        description: `${sizeText(model.diskBytes)}${'use' in model ? '' : ', unfinished'}`,
      })),
      { placeHolder: "Which model should go? Only steplint's own copy is deleted." },
    );
    if (!choice) return undefined;
    const bytes = await this.#server.request('steplint/removeModel', { name: choice.label });
    sayBriefly(`${sizeText(bytes)} freed`);
    return choice.label;
  }

  /** Undefined if the user backs out. */
  async #obtain(name: string, use: ModelUse, isAgreed = false): Promise<ModelDetails | undefined> {
    let mayFetch = isAgreed;
    try {
      const details = await withNotification(`Looking up ${name}`, (watcher) =>
        this.#server.request('steplint/describeModel', { name }, watcher),
      );
      if (details && details.use !== use) {
        void showFailure(name, `It can be a ${details.use}, but not a ${use}.`);
        return undefined;
      }
      if (!details || details.isReady) return details;
      mayFetch ||= await confirm(details);
      if (!mayFetch) return undefined;
      return await withNotification(name, (watcher) =>
        this.#server.request('steplint/addModel', { name }, watcher),
      );
    } catch (error) {
      const choice = await showFailure(name, error, TRY_AGAIN);
      return choice === TRY_AGAIN ? this.#obtain(name, use, mayFetch) : undefined;
    }
  }
}

async function confirm(details: ModelDetails): Promise<boolean> {
  const action = details.downloadBytes > 0 ? `Download ${sizeText(details.downloadBytes)}` : 'Convert';
  const detail = detailRows(details)
    .map(([label, value]) => `${label}: ${value}`)
    .join('\n');
  const question = withoutLinks(`Use ${details.name} as the ${details.use}?`);
  const options = { modal: true, detail: withoutLinks(detail) };
  return (await vscode.window.showInformationMessage(question, options, action)) === action;
}

async function askForId(): Promise<string | undefined> {
  return vscode.window.showInputBox({
    prompt: "The model's id on Hugging Face. Add @ and a commit, tag or branch to pin one.",
    placeHolder: 'owner/name',
    ignoreFocusOut: true,
  });
}

async function askForFolder(): Promise<string | undefined> {
  const options = {
    title: "The model's folder, which holds config.json",
    canSelectFiles: false,
    canSelectFolders: true,
  };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}
