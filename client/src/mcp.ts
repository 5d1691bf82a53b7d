import * as vscode from 'vscode';

interface Definition {
  cwd?: vscode.Uri;
}

/** From VS Code 1.101, which is later than our types. */
interface McpApi {
  readonly lm: {
    readonly registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<unknown>;
        provideMcpServerDefinitions(): Definition[];
      },
    ) => vscode.Disposable;
  };
  readonly McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => Definition;
}

/** Offers the editor's agents a server for each folder, which reads only that folder. The editor starts it on need. */
export function registerMcp(context: vscode.ExtensionContext): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as unknown as McpApi;
  const { version } = context.extension.packageJSON as { version: string };
  const program = context.asAbsolutePath('dist/mcp-server.js');
  const provideMcpServerDefinitions = (): Definition[] => {
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    return folders.map((folder) => {
      // The editor knows a server by its label.
      const isNamesake = folders.some((other) => other !== folder && other.name === folder.name);
      const label =
        folders.length > 1 ? `steplint (${isNamesake ? folder.uri.fsPath : folder.name})` : 'steplint';
      const env = { ELECTRON_RUN_AS_NODE: '1' };
      const definition = new McpStdioServerDefinition(
        label,
        process.execPath,
        [program, folder.uri.fsPath],
        env,
        version,
      );
      return Object.assign(definition, { cwd: folder.uri });
    });
  };
  const onDidChangeMcpServerDefinitions = vscode.workspace.onDidChangeWorkspaceFolders;
  const provider = { onDidChangeMcpServerDefinitions, provideMcpServerDefinitions };
  return lm.registerMcpServerDefinitionProvider?.('steplint', provider) ?? vscode.Disposable.from();
}
