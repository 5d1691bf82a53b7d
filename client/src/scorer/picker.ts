import * as vscode from 'vscode';
import { BUILTIN_MODEL } from '../../../server/src/protocol/models';
import { withNotification } from '../job';
import type { ModelSources } from '../models';
import { confirmTrust, sayBriefly } from '../notices';
import { askForAddress, section, type Offer } from '../models/offers';
import type { Server } from '../server';
import { chosenScorer, saveScorer } from './settings';

const TITLE = 'Choose Scorer';

/** Lists what the user already has first. The hub is not asked until a model is picked. */
export async function chooseScorer(server: Server, { installer, servers }: ModelSources): Promise<void> {
  const current = chosenScorer();
  const adopt = async (model: string, endpoint?: string): Promise<void> => {
    await saveScorer(model, endpoint);
    await server.request('steplint/restartScorer', {});
    sayBriefly(`the scorer is ${model}`);
  };
  const useServer = async (): Promise<void> => {
    const endpoint = await askForAddress(TITLE, 'http://localhost:8000');
    const model = endpoint && (await servers.modelAt(endpoint, TITLE, 'scorer'))?.id;
    if (!endpoint || !model) return;
    const test = await withNotification(`Testing ${model}`, (watcher) =>
      server.request('steplint/testScorer', { endpoint, model }, watcher),
    );
    if (test && !test.works) throw new Error(test.message);
    if (test) await adopt(model, endpoint);
  };
  const list = await installer.list();
  const remove = async (): Promise<void> => {
    const removed = await installer.remove(list);
    if (removed !== undefined && removed === current?.model) await adopt(BUILTIN_MODEL);
  };

  const { ready, others } = installer.offers(list, 'scorer', adopt);
  const builtin: Offer = {
    label: 'Built-in',
    description: 'instant, and needs no download',
    take: () => adopt(BUILTIN_MODEL),
  };
  const marked = (offer: Offer): Offer => {
    const isInUse = current ? offer.label === current.model : offer === builtin;
    return isInUse ? { ...offer, description: `in use · ${offer.description}` } : offer;
  };
  const offer = await vscode.window.showQuickPick(
    [
      ...section('Ready', [builtin, ...ready].map(marked)),
      ...section('Run on this machine', others),
      ...section('On a server', [
        {
          label: 'A reward model served by vLLM…',
          description: current?.endpoint ? `in use · ${current.model}` : 'it gets the traces that you open',
          take: useServer,
        },
      ]),
      ...section('Remove', [
        list.models.length + list.unfinished.length > 0 && {
          label: 'Remove a model from this machine…',
          take: remove,
        },
      ]),
    ],
    { title: TITLE, placeHolder: 'Which model should score the steps?', matchOnDescription: true },
  );
  if (offer && (offer.label === builtin.label || confirmTrust('Other scorers'))) await offer.take?.();
}
