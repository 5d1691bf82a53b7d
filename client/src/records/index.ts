import * as vscode from 'vscode';
import { RECORD_SCHEME } from '../../../server/src/protocol/records';
import type { Server } from '../server';
import { registerFieldPicker } from './field-picker';
import { RecordFileSystem } from './file-system';
import { registerRecordNavigation } from './navigation';
import { PositionStatus } from './position-status';
import { ReadOnlyNotice } from './read-only-notice';
import { Revisions } from './revisions';
import { watchSources } from './source-changes';

/** One record of a data file as an editable trace document. */
export function registerRecords(server: Server, storage: vscode.Memento): vscode.Disposable {
  const revisions = new Revisions(storage);
  const files = new RecordFileSystem(server, revisions);
  const position = new PositionStatus(server);
  const notice = new ReadOnlyNotice(server, (source) => refresh(source));
  const refresh = (source: string): void => {
    files.refresh(source);
    notice.refresh();
    void position.update();
  };
  return vscode.Disposable.from(
    revisions,
    files,
    position,
    notice,
    vscode.languages.registerCodeLensProvider({ scheme: RECORD_SCHEME }, notice),
    vscode.workspace.registerFileSystemProvider(RECORD_SCHEME, files, { isCaseSensitive: true }),
    watchSources(refresh),
    registerRecordNavigation(server),
    registerFieldPicker(server, refresh),
  );
}
