import * as vscode from 'vscode';
import { type CritiqueChoices, MANY_CALLS, type RewriteChoices } from '../../../server/src/protocol/critique';
import type { VersionedPlace } from '../../../server/src/protocol/judging';
import { RECORD_SCHEME } from '../../../server/src/protocol/records';
import { inform } from '../notices';
import type { Server } from '../server';
import { askBeforeCalls } from './consent';
import type { JudgeWork } from './work';

// What the user can ask of the judge. Each rejects with a sentence.

export interface Asking {
  readonly server: Server;
  readonly work: JudgeWork;
  readonly place: VersionedPlace;
}

export async function critique(
  { server, work, place }: Asking,
  steps: CritiqueChoices['steps'],
): Promise<void> {
  const { fewest, most } = await server.request('steplint/estimate', { ...place, steps });
  if (most === 0) {
    void inform(steps === 'suspects' ? 'No step is suspect.' : 'There is no step to critique.');
    return;
  }
  if (most > MANY_CALLS) {
    const fewer = steps === 'all' ? ['Suspects Only'] : [];
    const choice = await askBeforeCalls({ fewest, most }, ['Critique', ...fewer]);
    if (choice === undefined) return;
    if (choice !== 'Critique') return critique({ server, work, place }, 'suspects');
  }
  await showPanel(place);
  await work.run('Critiquing', place, (watcher) =>
    server.request('steplint/critique', { ...place, steps }, watcher),
  );
}

export async function rewrite({ server, work, place }: Asking, choices: RewriteChoices): Promise<void> {
  const result = await work.run('Rewriting', place, (watcher) =>
    server.request('steplint/rewrite', { ...place, ...choices }, watcher),
  );
  if (!result) return;
  if ('declined' in result) void inform(`There is no rewrite. ${result.declined}`);
  else await vscode.commands.executeCommand('steplint.previewFix', result);
}

export async function suggestPrompt({ server, work, place }: Asking, traceCount: number): Promise<void> {
  const scopes = [
    { label: 'This trace', scope: 'trace' },
    { label: 'Every trace of its file', scope: 'file' },
  ] as const;
  const placeHolder = 'Whose faults should the change answer? Either takes one call.';
  const hasOthers = traceCount > 1 || vscode.Uri.parse(place.uri).scheme === RECORD_SCHEME;
  const choice = hasOthers ? await vscode.window.showQuickPick(scopes, { placeHolder }) : scopes[0];
  if (!choice) return;
  const result = await work.run('Suggesting a prompt change', place, (watcher) =>
    server.request('steplint/suggestPrompt', { ...place, scope: choice.scope }, watcher),
  );
  if (!result) return;
  if ('declined' in result) {
    void inform(`There is no suggestion. ${result.declined}`);
    return;
  }
  work.suggestion = { ...result, uri: place.uri };
  await showPanel(place);
}

async function showPanel({ uri, position }: VersionedPlace): Promise<void> {
  await vscode.commands.executeCommand('steplint.showCritique', uri, position);
}
