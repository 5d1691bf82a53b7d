import * as vscode from 'vscode';
import { GONE, RECORD_SCHEME } from '../../../server/src/protocol/records';
import { nameOf } from '../documents';
import { failureText } from '../notices';
import type { Server } from '../server';
import { recordSource, sourceOf } from './address';
import type { RecordFileSystem } from './file-system';

const PRIORITY = 102;
const RECOUNT_MS = 1000;
/** No event tells that a program has finished writing. */
const RECHECK_MS = 5000;

/** "Record 3 of 1,200" for the active record, counting on while its file is indexed or grows. */
export function registerPosition(server: Server, files: RecordFileSystem): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('record', vscode.StatusBarAlignment.Right, PRIORITY);
  item.name = 'steplint: record';
  item.command = 'steplint.goToRecord';
  let recount: NodeJS.Timeout | undefined;

  const update = async (): Promise<void> => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const source = uri && sourceOf(uri);
    if (!uri || !source) {
      item.hide();
      return;
    }
    const [content, counted] = await Promise.all([
      files.latest(uri),
      server.request('steplint/countRecords', { source: recordSource(source) }),
    ]).catch(() => []);
    if (uri !== vscode.window.activeTextEditor?.document.uri) return;
    const position = content && (content.anchor.place.record + 1).toLocaleString('en');
    item.text = content
      ? `Record ${position} of ${counted.count.toLocaleString('en')}${counted.isFinal ? '' : '+'}`
      : 'Record gone';
    item.tooltip = `Go to another record of ${nameOf(vscode.Uri.parse(source))}`;
    item.show();
    clearTimeout(recount);
    if (content && !counted.isFinal) recount = setTimeout(() => void update(), RECOUNT_MS);
  };
  void update();
  return vscode.Disposable.from(
    item,
    files.onRefresh(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

/** Says above a record that it is gone, or why it is read-only, and has it opened up again once that has passed. */
export function registerNotices(files: RecordFileSystem): vscode.Disposable {
  const noticeOn = async (uri: vscode.Uri): Promise<string | null> => {
    const content = await files.latest(uri);
    if (!content) return `$(warning) ${GONE}`;
    if (content.mayPass) files.refresh(uri, RECHECK_MS);
    return content.readOnly && `$(lock) Read-only: ${content.readOnly}`;
  };
  return vscode.languages.registerCodeLensProvider(
    { scheme: RECORD_SCHEME },
    {
      onDidChangeCodeLenses: files.onRefresh,
      provideCodeLenses: async ({ uri }) => {
        const title = await noticeOn(uri).catch((error: unknown) => `$(warning) ${failureText(error)}`);
        return title ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command: '' })] : [];
      },
    },
  );
}
