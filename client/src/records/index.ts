import * as vscode from 'vscode';
import { RECORD_SCHEME } from '../../../server/src/protocol/records';
import type { Server } from '../server';
import { registerFieldPicker } from './field-picker';
import { RecordFileSystem } from './file-system';
import { registerRecordNavigation } from './navigation';
import { PositionStatus } from './position-status';
import { Revisions } from './revisions';
import { watchSources } from './source-changes';

/** One record of a data file as an editable trace document. */
export function registerRecords(server: Server, storage: vscode.Memento): vscode.Disposable {
  const revisions = new Revisions(storage);
  const files = new RecordFileSystem(server, revisions);
  const position = new PositionStatus(server);
  const refresh = (source: string): void => {
    files.refresh(source);
    void position.update();
  };
  return vscode.Disposable.from(
    revisions,
    files,
    position,
    vscode.workspace.registerFileSystemProvider(RECORD_SCHEME, files, { isCaseSensitive: true }),
    watchSources(refresh),
    registerRecordNavigation(server),
    registerFieldPicker(server, refresh),
  );
}
