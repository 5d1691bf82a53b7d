import type * as vscode from 'vscode';
import { registerCreditView } from './credit/credit-view';
import { registerCritiquePanel } from './editor/critique-panel';
import { registerDetection } from './editor/detection';
import { registerFixPreview } from './editor/fixes';
import { Gutter } from './editor/gutter';
import { registerSample } from './editor/sample';
import { registerStatus } from './editor/status';
import { registerSuspectNavigation } from './editor/suspects';
import { registerJudge } from './judge';
import { Jobs } from './judge/jobs';
import { registerLabels } from './labels';
import { registerScorers } from './models';
import { Installer } from './models/installer';
import { registerRecords } from './records';
import { registerRuns } from './runs';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const jobs = new Jobs(server);
  const installer = new Installer(server);
  const panel = registerCritiquePanel(server, jobs, context.extensionUri);
  context.subscriptions.push(
    server,
    new Gutter(server),
    registerStatus(server),
    registerSuspectNavigation(server),
    registerFixPreview(),
    jobs,
    panel,
    registerJudge(server, jobs, installer, context, panel.place),
    registerScorers(server, installer, context),
    registerRecords(server, context.workspaceState),
    registerRuns(server, context.extensionUri),
    registerLabels(server, context.extensionUri),
    registerCreditView(server, context.extensionUri),
    registerSample(context.extensionUri),
    registerDetection(server),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
