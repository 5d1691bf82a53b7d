import * as vscode from 'vscode';
import type { CallEstimate } from '../../../server/src/protocol/critique';
import { callsText } from '../../../server/src/protocol/rollouts';

/** States what a job will cost. Resolves to the action that the user chose, if any. */
export async function askBeforeCalls(
  estimate: CallEstimate,
  actions: readonly string[],
  remark = '',
): Promise<string | undefined> {
  const question = `This will take ${callsText(estimate)} to the judge.`;
  const detail = `${remark} Replies that are already in the cache cost nothing.`.trim();
  return vscode.window.showWarningMessage(question, { modal: true, detail }, ...actions);
}
