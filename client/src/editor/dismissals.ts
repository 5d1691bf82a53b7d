import * as vscode from 'vscode';
import {
  dismissalArguments,
  type DismissalCommand,
  findingsAt,
} from '../../../server/src/protocol/dismissing';
import type { Place } from '../../../server/src/protocol/judging';
import type { FindingReport } from '../../../server/src/protocol/report';
import { placeFrom } from '../documents';
import { registerCommands, sayBriefly } from '../notices';
import type { Server } from '../server';

type List = 'findings' | 'dismissed';

const COMMANDS: Readonly<Record<List, DismissalCommand>> = {
  findings: 'steplint.dismissFinding',
  dismissed: 'steplint.restoreFinding',
};

/** The editor offers no quick fix in a read-only document, so these are commands too. */
export function registerDismissals(server: Server): vscode.Disposable {
  const command = (list: List, verb: string) => async (given?: Place | vscode.Uri) => {
    const place = placeFrom(given);
    const trace = place && (await server.request('steplint/trace', place))?.trace;
    if (!trace?.[list].length || !place) {
      sayBriefly(`there is no finding to ${verb} here`);
      return;
    }
    const near = findingsAt(trace, list, place.position);
    const chosen = near.length === 1 ? near[0] : await choose(near.length > 0 ? near : trace[list], verb);
    if (chosen) await moveFinding(place.uri, list, chosen);
  };
  return registerCommands({
    dismiss: command('findings', 'dismiss'),
    restore: command('dismissed', 'restore'),
  });
}

/** Dismisses a finding that is shown, or restores one that is dismissed. */
export async function moveFinding(uri: string, from: List, finding: FindingReport): Promise<void> {
  await vscode.commands.executeCommand(COMMANDS[from], ...dismissalArguments(uri, [finding]));
}

async function choose(findings: readonly FindingReport[], verb: string): Promise<FindingReport | undefined> {
  const items = findings.map((finding) => ({
    label: finding.rule,
    description: finding.step === null ? undefined : `step ${finding.step + 1}`,
    // The editor draws `$(name)` as an icon.
    detail: finding.message.replaceAll('$(', '\\$('),
    finding,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: `The finding to ${verb}` }))?.finding;
}
