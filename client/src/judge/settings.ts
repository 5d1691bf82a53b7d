import * as vscode from 'vscode';
import { DEFAULT_METHOD, EFFORTS, METHODS } from '../../../server/src/protocol/critique';
import type { Judge, JudgeSetup } from '../../../server/src/protocol/judging';

export const JUDGE_SECTION = 'steplint.judge';

/** The manifest scopes the endpoint and the model to the application, so a workspace's values never arrive here. */
export function judgeSetup(): JudgeSetup | 'none' | 'untrusted' {
  if (!vscode.workspace.isTrusted) return 'untrusted';
  const settings = vscode.workspace.getConfiguration(JUDGE_SECTION);
  const endpoint = settings.get<string>('endpoint');
  const model = settings.get<string>('model');
  if (!endpoint || !model) return 'none';
  return setupFor({ endpoint, model, contextTokens: settings.get<number | null>('contextTokens', null) });
}

/** Any judge, under the user's limits and choices. */
export function setupFor({ endpoint, model, contextTokens }: Judge): JudgeSetup {
  const settings = vscode.workspace.getConfiguration(JUDGE_SECTION);
  return {
    endpoint,
    model,
    contextTokens,
    maxTokens: settings.get<number | null>('maxTokens') ?? undefined,
    timeout: settings.get<number | null>('timeout') ?? undefined,
    method: oneOf(METHODS, settings.get('method'), DEFAULT_METHOD),
    effort: oneOf(EFFORTS, settings.get('effort'), 'quick'),
  };
}

export function chosenJudge(): JudgeSetup | null {
  const setup = judgeSetup();
  return typeof setup === 'string' ? null : setup;
}

/** The endpoint goes first and comes back last, so that no call can pair it with another server's model. */
export async function saveJudge(judge: Judge | null): Promise<void> {
  await saveSetting('endpoint', undefined);
  await saveSetting('model', judge?.model);
  await saveSetting('contextTokens', judge?.contextTokens ?? undefined);
  await saveSetting('endpoint', judge?.endpoint);
}

export async function saveSetting(name: keyof JudgeSetup, value: string | number | undefined): Promise<void> {
  await vscode.workspace
    .getConfiguration(JUDGE_SECTION)
    .update(name, value, vscode.ConfigurationTarget.Global);
}

function oneOf<Name extends string>(
  choices: Record<Name, string>,
  value: unknown,
  fallback: NoInfer<Name>,
): Name {
  return typeof value === 'string' && Object.hasOwn(choices, value) ? (value as Name) : fallback;
}
