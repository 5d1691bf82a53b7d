import * as vscode from 'vscode';
import type { Judge } from '../../../server/src/protocol/judging';

export const JUDGE_SECTION = 'steplint.judge';
export const POLICY_SECTION = 'steplint.policy';

/** The manifest scopes these settings to the application, so a workspace's values never arrive here. */
export function modelIn(section: string): Judge | null {
  const settings = vscode.workspace.getConfiguration(section);
  const endpoint = settings.get<string>('endpoint');
  const model = settings.get<string>('model');
  if (!vscode.workspace.isTrusted || !endpoint || !model) return null;
  return {
    endpoint,
    model,
    contextTokens: settings.get<number | null>('contextTokens', null),
    ...limitsIn(section),
  };
}

export function limitsIn(section: string): Pick<Judge, 'maxTokens' | 'timeout'> {
  const settings = vscode.workspace.getConfiguration(section);
  return {
    maxTokens: settings.get<number | null>('maxTokens') ?? undefined,
    timeout: settings.get<number | null>('timeout') ?? undefined,
  };
}

/** The endpoint goes first and comes back last, so that no call can pair it with another server's model. */
export async function saveModel(section: string, chosen: Judge | null): Promise<void> {
  const save = (name: keyof Judge, value: string | number | undefined): Thenable<void> =>
    vscode.workspace.getConfiguration(section).update(name, value, vscode.ConfigurationTarget.Global);
  await save('endpoint', undefined);
  await save('model', chosen?.model);
  await save('contextTokens', chosen?.contextTokens ?? undefined);
  await save('endpoint', chosen?.endpoint);
}
