import path from 'node:path';
import * as vscode from 'vscode';
import { BUILTIN_MODEL, type ScorerChoice } from '../../../server/src/protocol/models';

const SECTION = 'steplint.scorer';

/** The manifest scopes these to the machine, so a workspace's values never arrive here. Null for the built-in scorer. */
export function chosenScorer(): ScorerChoice | null {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const text = (name: keyof ScorerChoice): string | null => {
    const value = settings.get(name);
    return typeof value === 'string' && value !== '' ? value : null;
  };
  const model = text('model') ?? BUILTIN_MODEL;
  return model === BUILTIN_MODEL
    ? null
    : { model, endpoint: text('endpoint'), stepSeparator: text('stepSeparator') };
}

/** A server would get the workspace's text, and a folder may be the workspace's own. */
export function waitsForTrust({ model, endpoint }: ScorerChoice): boolean {
  return !vscode.workspace.isTrusted && (endpoint !== null || path.isAbsolute(model) || /^[.~]/.test(model));
}

/** The model goes first and comes back last, so that nothing can pair it with another's endpoint. */
export async function saveScorer(model: string, endpoint?: string): Promise<void> {
  const save = (name: keyof ScorerChoice, value?: string): Thenable<void> =>
    vscode.workspace.getConfiguration(SECTION).update(name, value, vscode.ConfigurationTarget.Global);
  await save('model');
  await save('endpoint', endpoint);
  if (model !== BUILTIN_MODEL) await save('model', model);
}
