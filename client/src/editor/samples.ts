import { cp, readFile } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import { TRACE_LANGUAGE } from '../../../server/src/protocol/messages';
import { registerCommands } from '../notices';

const SAMPLE_RUN = 'shop-run.jsonl';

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
  const runOnCopy = async (command: string, name: string): Promise<void> => {
    const copy = path.join(globalStorageUri.fsPath, name);
    await cp(example(name), copy);
    await vscode.commands.executeCommand(command, vscode.Uri.file(copy));
  };
  return registerCommands({
    openSample: () => open('mole-ratio.trace'),
    openSampleAnswer: () => open('ferry-answer.trace'),
    openSampleRun: () => runOnCopy('steplint.openTraces', 'refund-agent.jsonl'),
    exploreSample: () => runOnCopy('steplint.exploreRun', SAMPLE_RUN),
    trySample: () => runOnCopy('steplint.tryPrompt', SAMPLE_RUN),
  });
}
