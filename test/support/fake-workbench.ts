import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { CancellationTokenSource, Emitter } from 'vscode-jsonrpc';
import { URI, Utils } from 'vscode-uri';

type Disposable = { dispose(): unknown };
type Serializer = { deserializeWebviewPanel(panel: unknown, state: unknown): Promise<void> };

class TabInputText {
  constructor(readonly uri: URI) {}
}

/** As much of the editor as its tabs and pages need, for what a real one cannot show: what runs, and what is watched. */
export function fakeWorkbench() {
  const [never, tabChanges, fileChanges] = [new Emitter().event, new Emitter<void>(), new Emitter<URI>()];
  const group = { tabs: [] as { input: TabInputText }[] };
  const stored = new Map<string, unknown>();
  const watchers = new Set<object>();
  const serializers = new Map<string, Serializer>();
  const newPanel = () => {
    const [messages, disposals] = [new Emitter<object>(), new Emitter<void>()];
    const webview = { html: '', postMessage: () => true, asWebviewUri: String };
    return {
      webview: { ...webview, onDidReceiveMessage: messages.event },
      onDidDispose: disposals.event,
      dispose: () => disposals.fire(),
      send: (action: object) => messages.fire(action),
    };
  };
  const panels: ReturnType<typeof newPanel>[] = [];
  const api = {
    CancellationTokenSource,
    EventEmitter: Emitter,
    TabInputText,
    TabInputTextDiff: class {},
    RelativePattern: class {},
    Uri: { parse: URI.parse, from: URI.from, joinPath: Utils.joinPath },
    Disposable: {
      from: (...all: Disposable[]) => ({ dispose: () => all.forEach((each) => each.dispose()) }),
    },
    FileChangeType: {},
    FileType: {},
    ViewColumn: {},
    window: {
      tabGroups: { all: [group], onDidChangeTabs: tabChanges.event },
      createWebviewPanel: () => panels[panels.push(newPanel()) - 1],
      registerWebviewPanelSerializer: (type: string, each: Serializer) => serializers.set(type, each),
    },
    workspace: {
      textDocuments: [],
      onDidChangeTextDocument: never,
      onDidCloseTextDocument: never,
      onDidChangeConfiguration: never,
      createFileSystemWatcher: (pattern: unknown) => {
        const onDidChange = pattern === '**' ? fileChanges.event : never;
        const watcher = { onDidChange, onDidCreate: never, onDidDelete: never };
        watchers.add(watcher);
        return { ...watcher, dispose: () => watchers.delete(watcher) };
      },
    },
  };
  return {
    watchers,
    panels,
    storage: {
      keys: () => [...stored.keys()],
      get: (name: string, fallback?: unknown) => stored.get(name) ?? fallback,
      update: async (name: string, value: unknown) => void stored.set(name, value),
    },
    changeFile: (uri: URI) => fileChanges.fire(uri),
    showTabs(...uris: URI[]) {
      group.tabs = uris.map((uri) => ({ input: new TabInputText(uri) }));
      tabChanges.fire();
    },
    /** Whether a page with this state comes back. */
    async restores(type: string, state: unknown) {
      const panel = newPanel();
      await serializers.get(type)!.deserializeWebviewPanel(panel, state);
      return panel.webview.html !== '';
    },
    /** A module of the extension, which takes this for the editor, with `more` of its API. */
    async load<Exports>(name: string, more: object = {}): Promise<Exports> {
      const entryPoints = [path.resolve(__dirname, '../../client/src', name)];
      const options = { bundle: true, platform: 'node', write: false } as const;
      const { outputFiles } = await build({ ...options, external: ['vscode'], entryPoints });
      const loaded = { exports: {} as Exports };
      const find = (id: string): unknown =>
        id === 'vscode' ? { ...api, ...more } : createRequire(__filename)(id);
      compileFunction(outputFiles[0].text, ['module', 'require'])(loaded, find);
      return loaded.exports;
    },
  };
}
