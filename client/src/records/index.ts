import * as vscode from 'vscode';
import { RECORD_SCHEME } from '../../../server/src/protocol/records';
import type { Server } from '../server';
import { registerFieldPicker } from './field-picker';
import { RecordFileSystem } from './file-system';
import { registerRecordNavigation } from './navigation';
import { registerNotices, registerPosition } from './status';
import type { RecordTabs } from './tabs';

/** One record of a data file as an editable trace document. */
export function registerRecords(server: Server, tabs: RecordTabs): vscode.Disposable {
  const files = new RecordFileSystem(server, tabs);
  return vscode.Disposable.from(
    files,
    vscode.workspace.registerFileSystemProvider(RECORD_SCHEME, files, { isCaseSensitive: true }),
    registerPosition(server, files),
    registerNotices(files),
    registerRecordNavigation(server, tabs),
    registerFieldPicker(server, () =>
      vscode.workspace.textDocuments.forEach(({ uri }) => files.refresh(uri)),
    ),
  );
}
