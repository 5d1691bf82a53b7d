import type * as vscode from 'vscode';
import { registerCritiquePanel } from './critique/panel';
import { registerContexts } from './editor/contexts';
import { registerDetection } from './editor/detection';
import { registerDismissals } from './editor/dismissals';
import { registerFixPreview } from './editor/fixes';
import { registerGutter } from './editor/gutter';
import { registerHoverOffers } from './editor/hover-offers';
import { registerOutlineRefresh } from './editor/outline';
import { registerSamples } from './editor/samples';
import { registerStatus } from './editor/status';
import { registerSuspectNavigation } from './editor/suspects';
import { registerTurns } from './editor/turns';
import { registerJudge } from './judge';
import { JudgeWork } from './judge/work';
import { registerLabels } from './labels';
import { registerMcp } from './mcp';
import { modelSources } from './models';
import { Pages } from './pages/pages';
import { registerPrompts } from './prompts';
import { Tries } from './runs/tries';
import { registerRecords } from './records';
import { RecordTabs } from './records/tabs';
import { registerRuns } from './runs';
import { registerScorer } from './scorer';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const records = new RecordTabs(server, context.workspaceState);
  const pages = new Pages(context, { server, records });
  const work = new JudgeWork();
  const sources = modelSources(server, context);
  const tries = new Tries(context.workspaceState);
  const panel = registerCritiquePanel(server, work, pages);
  context.subscriptions.push(
    registerGutter(server),
    registerTurns(server),
    registerOutlineRefresh(server),
    registerStatus(server),
    registerContexts(server),
    registerSuspectNavigation(server),
    registerFixPreview(),
    registerDismissals(server),
    registerHoverOffers(server),
    work,
    panel,
    registerJudge(server, work, sources, panel.place),
    registerScorer(server, sources),
    registerRecords(server, records),
    registerRuns(pages, tries),
    registerPrompts({
      server,
      records,
      sources,
      tries,
      storage: context.workspaceState,
      panelPlace: panel.place,
    }),
    registerLabels({ server, records }, pages),
    registerDetection(server),
    registerSamples(context),
    registerMcp(context),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
