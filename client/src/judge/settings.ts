import * as vscode from 'vscode';
import { DEFAULT_METHOD, EFFORTS, METHODS } from '../../../server/src/protocol/critique';
import type { Judge, JudgeSetup } from '../../../server/src/protocol/judging';
import { JUDGE_SECTION, limitsIn, modelIn, saveModel } from '../models/settings';

export function judgeSetup(): JudgeSetup | 'none' | 'untrusted' {
  if (!vscode.workspace.isTrusted) return 'untrusted';
  const judge = modelIn(JUDGE_SECTION);
  return judge ? setupFor(judge) : 'none';
}

/** Any judge, under the user's limits and choices. */
export function setupFor({ endpoint, model, contextTokens }: Judge): JudgeSetup {
  const settings = vscode.workspace.getConfiguration(JUDGE_SECTION);
  return {
    endpoint,
    model,
    contextTokens,
    ...limitsIn(JUDGE_SECTION),
    method: oneOf(METHODS, settings.get('method'), DEFAULT_METHOD),
    effort: oneOf(EFFORTS, settings.get('effort'), 'quick'),
  };
}

export function chosenJudge(): JudgeSetup | null {
  const setup = judgeSetup();
  return typeof setup === 'string' ? null : setup;
}

export function saveJudge(judge: Judge | null): Promise<void> {
  return saveModel(JUDGE_SECTION, judge);
}

export async function saveSetting(name: 'method' | 'effort', value: string | undefined): Promise<void> {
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
