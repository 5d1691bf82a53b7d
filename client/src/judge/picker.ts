import * as vscode from 'vscode';
import { DEFAULT_METHOD, type MethodName } from '../../../server/src/protocol/critique';
import { isServed, type Judge } from '../../../server/src/protocol/judging';
import { DOWNLOAD_CAVEAT } from '../../../server/src/protocol/models';
import { withNotification } from '../job';
import type { ModelSources } from '../models';
import { section } from '../models/offers';
import { pickModel } from '../models/picker';
import { ENTER_KEY, TRY_AGAIN } from '../models/servers';
import { confirmTrust, inform, withoutLinks } from '../notices';
import type { Server } from '../server';
import { chosenJudge, saveJudge, saveSetting, setupFor } from './settings';

const CHOOSE_AGAIN = 'Choose Another';
const KEEP = 'Keep It';

/** Resolves once the user has a judge that they want, or has backed out. */
export async function chooseJudge(server: Server, sources: ModelSources): Promise<void> {
  if (!confirmTrust()) return;
  const current = chosenJudge();
  const { keys } = sources.servers;
  const use = (judge: Judge): Promise<void> => tryAndSave(server, sources, judge);
  await pickModel(sources, {
    title: 'Choose Judge',
    placeHolder: 'Which model should critique? It is tried on a short built-in trace first.',
    use,
    downloadCaveat: DOWNLOAD_CAVEAT,
    looksAround: current === null,
    before: section('In use', [
      current && { label: current.model, description: 'try it again', take: () => use(current) },
    ]),
    after: section('Remove', [
      current && { label: 'Use no judge', take: async () => save(null, await methodFor(null, sources)) },
      keys.endpoints.length > 0 && {
        label: 'Forget the saved servers and keys',
        take: () => keys.forgetAll(),
      },
    ]),
  });
}

/** Saves the judge if it finds the slip in the built-in trace, or the user insists. */
async function tryAndSave(server: Server, sources: ModelSources, judge: Judge): Promise<void> {
  const { endpoint, model } = judge;
  const method = await methodFor(model, sources);
  const trial = await withNotification(`Trying ${model} on a built-in trace`, (watcher) =>
    server.request('steplint/tryJudge', { ...setupFor(judge), ...(method && { method }) }, watcher),
  );
  if (!trial) return;
  if (trial.outcome !== 'found') {
    const isSilent = trial.outcome === 'failed';
    const remedies = isSilent ? [TRY_AGAIN, ...(isServed(judge) ? [ENTER_KEY] : [])] : [];
    const detail = isSilent ? trial.message : `${trial.message} Its critiques may mislead you.`;
    // A toast would fade, and leave the critique that the user asked for waiting unseen.
    const choice = await vscode.window.showWarningMessage(
      withoutLinks(`${model} ${isSilent ? 'gave no verdict' : 'failed its trial'}.`),
      { modal: true, detail: withoutLinks(detail) },
      ...[...remedies, CHOOSE_AGAIN, KEEP],
    );
    if (await sources.servers.isWorthRetrying(choice, endpoint)) return tryAndSave(server, sources, judge);
    if (choice === CHOOSE_AGAIN) return chooseJudge(server, sources);
    if (choice !== KEEP) return;
  }
  if (isServed(judge)) await sources.servers.keys.remember(endpoint);
  await save(judge, method);
  if (trial.outcome === 'found') void inform(`${model} is your judge. ${trial.message}`);
}

async function save(judge: Judge | null, method: MethodName | undefined): Promise<void> {
  if (method) await saveSetting('method', method === DEFAULT_METHOD ? undefined : method);
  await saveJudge(judge);
}

/** A model that was trained in a format gets it, and takes it along when it goes. Undefined leaves the setting. */
async function methodFor(model: string | null, { installer }: ModelSources): Promise<MethodName | undefined> {
  const { suggested } = await installer.list();
  const trained = (name: string | null): MethodName | undefined =>
    suggested.find((each) => each.name === name)?.method;
  const current = chosenJudge();
  if (current?.model === model) return undefined;
  return (
    trained(model) ?? (current && current.method === trained(current.model) ? DEFAULT_METHOD : undefined)
  );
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
