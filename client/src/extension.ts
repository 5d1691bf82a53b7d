import type * as vscode from 'vscode';
import { registerCritiquePanel } from './editor/critique-panel';
import { registerDetection } from './editor/detection';
import { registerFixPreview } from './editor/fixes';
import { Gutter } from './editor/gutter';
import { registerSample } from './editor/sample';
import { registerStatus } from './editor/status';
import { registerSuspectNavigation } from './editor/suspects';
import { registerRecords } from './records';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  context.subscriptions.push(
    server,
    new Gutter(server),
    registerStatus(server),
    registerSuspectNavigation(server),
    registerFixPreview(),
    registerCritiquePanel(server, context.extensionUri),
    registerRecords(server, context.workspaceState),
    registerSample(context.extensionUri),
    registerDetection(server),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
