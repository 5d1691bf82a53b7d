import * as vscode from 'vscode';
import { markText } from '../../../server/src/protocol/marks';
import { TRACE_LANGUAGE } from '../../../server/src/protocol/messages';
import { findOpenDocument } from '../documents';
import type { Server } from '../server';

/**
 * A critique, a dismissal or a late score changes the marks but not the text. The editor asks for an outline again
 * only when the text or its providers change, so an empty provider is registered anew.
 */
export function registerOutlineRefresh(server: Server): vscode.Disposable {
  const seen = new WeakMap<vscode.TextDocument, { readonly version: number; readonly marks: string }>();
  let provider: vscode.Disposable | undefined;
  const listener = server.onOverview(({ uri, version, traces }) => {
    const document = findOpenDocument(uri);
    if (document?.languageId !== TRACE_LANGUAGE) return;
    const [last, marks] = [seen.get(document), traces.flatMap(({ gutter }) => gutter.map(markText)).join()];
    seen.set(document, { version, marks });
    if (last?.version !== version || last.marks === marks) return;
    provider?.dispose();
    provider = vscode.languages.registerDocumentSymbolProvider(TRACE_LANGUAGE, {
      provideDocumentSymbols: () => [],
    });
  });
  return vscode.Disposable.from(listener, { dispose: () => void provider?.dispose() });
}
