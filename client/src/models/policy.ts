import * as vscode from 'vscode';
import { isServed, type Judge } from '../../../server/src/protocol/judging';
import { confirmTrust, sayBriefly } from '../notices';
import type { ModelSources } from '.';
import { section } from './offers';
import { pickModel } from './picker';
import { JUDGE_SECTION, modelIn, POLICY_SECTION, saveModel } from './settings';

// The policy is the user's own model: the one whose prompt is tried, and whose traces are rolled out.

export const POLICY_WORK = 'Calls to your model';

export function chosenPolicy(): Judge | null {
  return modelIn(POLICY_SECTION);
}

/** Asks for one if there is none. Null if the user backs out. */
export async function requirePolicy(sources: ModelSources): Promise<Judge | null> {
  if (!chosenPolicy()) await choosePolicy(sources);
  return chosenPolicy();
}

export async function choosePolicy(sources: ModelSources): Promise<void> {
  if (!confirmTrust(POLICY_WORK)) return;
  const [current, judge] = [chosenPolicy(), modelIn(JUDGE_SECTION)];
  const use = async (policy: Judge): Promise<void> => {
    if (isServed(policy)) await sources.servers.keys.remember(policy.endpoint);
    await saveModel(POLICY_SECTION, policy);
    sayBriefly(`your model is ${policy.model}`);
  };
  await pickModel(sources, {
    title: 'Choose Your Model',
    placeHolder: 'Which model should answer? Choose the one that wrote your traces.',
    use,
    looksAround: current === null,
    before: section('In use', [
      current && { label: current.model, description: 'your model', take: () => Promise.resolve() },
      judge && { label: judge.model, description: 'the judge', take: () => use(judge) },
    ]),
    after: section('Remove', [
      current && { label: 'Use no model', take: () => saveModel(POLICY_SECTION, null) },
    ]),
  });
}

export function onPolicyChange(listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(POLICY_SECTION)) listener();
  });
}
