import * as vscode from 'vscode';
import type { ProposedFix } from '../../../server/src/protocol/messages';
import { allTabs, applyEdits, findOpenDocument, nameOf, reveal, toRange } from '../documents';
import { inform, registerCommands } from '../notices';

const PREVIEW_SCHEME = 'steplint-preview';

/** Makes a fix as one undoable edit, unless the text has changed since the fix was worked out. */
export async function applyFix(fix: ProposedFix): Promise<void> {
  const document = documentOf(fix);
  if (document) await applyEdits(document.uri, fix.edits);
}

/** Shows a fix as a diff, to apply or to close. */
export function registerFixPreview(): vscode.Disposable {
  const previews = new Map<string, { readonly fix: ProposedFix; readonly text: string }>();
  const doubts = vscode.languages.createDiagnosticCollection('steplint-preview');
  let previewCount = 0;

  const accept = async (
    preview = previewIn(vscode.window.tabGroups.activeTabGroup.activeTab),
  ): Promise<void> => {
    const fix = preview && previews.get(preview.query)?.fix;
    const document = fix && documentOf(fix);
    if (!fix || !document) return;
    await reveal(document);
    await closeDiff(preview);
    await applyFix(fix);
  };

  const show = async (fix: ProposedFix): Promise<void> => {
    const document = documentOf(fix);
    if (!document) return;
    const { uri } = document;
    const preview = vscode.Uri.from({
      scheme: PREVIEW_SCHEME,
      path: uri.path,
      query: String(++previewCount),
    });
    previews.set(preview.query, { fix, text: fixedText(document, fix) });
    await reveal(document, { preview: false });
    await vscode.commands.executeCommand(
      'vscode.diff',
      uri,
      preview,
      `${nameOf(uri)} ↔ ${fix.title ?? 'Fixed'}`,
    );
    doubts.set(preview, doubtsIn(await vscode.workspace.openTextDocument(preview), document, fix));
    void inform(fix.description, 'Apply', 'Discard').then(async (choice) => {
      if (choice === 'Apply') await accept(preview);
      if (choice === 'Discard') await closeDiff(preview);
    });
  };

  return vscode.Disposable.from(
    doubts,
    // A preview's document outlives its tab for a while.
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const preview of closed.flatMap((tab) => previewIn(tab) ?? [])) doubts.delete(preview);
    }),
    vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
      provideTextDocumentContent: ({ query }) => previews.get(query)?.text,
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
      if (isClosed && uri.scheme === PREVIEW_SCHEME) previews.delete(uri.query);
    }),
    registerCommands({ previewFix: show, applyPreviewedFix: accept }),
  );
}

function previewIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const modified = tab?.input instanceof vscode.TabInputTextDiff ? tab.input.modified : undefined;
  return modified?.scheme === PREVIEW_SCHEME ? modified : undefined;
}

function documentOf(fix: ProposedFix): vscode.TextDocument | undefined {
  const document = findOpenDocument(fix.uri);
  if (document?.version === fix.version) return document;
  void vscode.window.showWarningMessage(
    'The text has changed since this fix was worked out. Ask for the fix again.',
  );
  return undefined;
}

function fixedText(document: vscode.TextDocument, { edits }: ProposedFix): string {
  return edits
    .map(({ range, newText }) => ({ range: toRange(range), newText }))
    .toSorted((a, b) => b.range.start.compareTo(a.range.start))
    .reduce(
      (text, { range, newText }) =>
        text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
      document.getText(),
    );
}

/** The doubtful places as they lie in the fixed text. */
function doubtsIn(
  fixed: vscode.TextDocument,
  document: vscode.TextDocument,
  { edits, doubts = [] }: ProposedFix,
): vscode.Diagnostic[] {
  const shifts = edits.map(({ range, newText }) => {
    const { start, end } = toRange(range);
    const [from, to] = [document.offsetAt(start), document.offsetAt(end)];
    return { from, to, growth: newText.length - (to - from) };
  });
  const moved = (position: vscode.Position): vscode.Position => {
    const offset = document.offsetAt(position);
    const earlier = shifts.filter(({ from, to }) => from < offset && to <= offset);
    return fixed.positionAt(earlier.reduce((sum, { growth }) => sum + growth, offset));
  };
  return doubts.map(({ range, message }) => {
    const { start, end } = toRange(range);
    const place = new vscode.Range(moved(start), moved(end));
    return new vscode.Diagnostic(place, message, vscode.DiagnosticSeverity.Warning);
  });
}

async function closeDiff(preview: vscode.Uri): Promise<void> {
  await vscode.window.tabGroups.close(allTabs().filter((tab) => previewIn(tab)?.query === preview.query));
}
