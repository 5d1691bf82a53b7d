import { cp, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { TRACE_LANGUAGE } from '../../../server/src/protocol/messages';
import { registerCommands } from '../notices';

const SAMPLE_RUN = 'refund-agent.jsonl';

/** Each opens as a copy, so that trying a fix changes nothing in the installation. */
export function registerSamples({
  extensionUri,
  globalStorageUri,
}: vscode.ExtensionContext): vscode.Disposable {
  const example = (name: string): string => path.join(extensionUri.fsPath, 'examples', name);
  const open = async (name: string): Promise<void> => {
    const content = await readFile(example(name), 'utf8');
    await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: TRACE_LANGUAGE, content }),
    );
  };
  return registerCommands({
    openSample: () => open('mole-ratio.trace'),
    openSampleAnswer: () => open('ferry-answer.trace'),
    openSampleRun: async () => {
      const copy = path.join(globalStorageUri.fsPath, SAMPLE_RUN);
      await cp(example(SAMPLE_RUN), copy);
      await vscode.commands.executeCommand('steplint.openTraces', vscode.Uri.file(copy));
    },
  });
}
