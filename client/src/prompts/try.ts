import * as vscode from 'vscode';
import { isServed } from '../../../server/src/protocol/judging';
import type { TryOrder } from '../../../server/src/protocol/prompting';
import { nameOf } from '../documents';
import { withNotification } from '../job';
import type { ModelSources } from '../models';
import { ENTER_KEY, TRY_AGAIN } from '../models/servers';
import { showFailure } from '../notices';
import type { Server } from '../server';
import { agreesTo } from './consent';
import { type Draft, promptIn } from './drafts';
import { requirePolicy } from '../models/policy';
import { type Scope, scopesOf } from './scopes';
import { requireSaved } from './subject';
import type { Tries } from '../runs/tries';

export interface Trying {
  readonly server: Server;
  readonly sources: ModelSources;
  readonly tries: Tries;
}

export async function tryDraft(trying: Trying, draft: Draft, scopeName?: Scope['name']): Promise<void> {
  const scopes = scopesOf(draft);
  const offers = scopes.map((scope) => ({ label: `Try on ${scope.title}`, scope }));
  const placeHolder = `Which traces of ${nameOf(vscode.Uri.parse(draft.run))}? The cost comes next.`;
  const scope =
    scopes.find(({ name }) => name === scopeName) ??
    (await vscode.window.showQuickPick(offers, { placeHolder }))?.scope;
  const policy = scope && (await requirePolicy(trying.sources));
  if (!policy) return;
  const samples = vscode.workspace.getConfiguration('steplint.prompts').get<number | null>('samples');
  const choices = { ...scope.choices, ...(samples && { samples }), prompt: promptIn(draft.document) };
  await carryOut(trying, { run: draft.run, policy, ...choices });
}

/** States the cost, makes the calls and shows the result. An order that was carried out before resumes. */
export async function carryOut(trying: Trying, order: TryOrder): Promise<void> {
  const { server, sources, tries } = trying;
  const { policy } = order;
  const run = vscode.Uri.parse(order.run);
  requireSaved(order.run);
  const estimate = await withNotification(`Reading ${nameOf(run)}`, (watcher) =>
    server.request('steplint/estimateTry', order, watcher),
  );
  const file = tries.targetFor(order);
  const remark = `The new answers are written to ${nameOf(file)}, beside the run.`;
  if (!estimate || !(await agreesTo(sources.servers, { estimate, models: [policy], remark, action: 'Try' })))
    return;

  const target = file.toString();
  await tries.keep({ order, target });
  const outcome = await withNotification(
    policy.model,
    (watcher) => server.request('steplint/try', { ...order, target }, watcher),
    { windsUp: true },
  );
  if (!outcome) return;
  if (outcome.calls.answered > 0) {
    await tries.keep({ order, target, outcome });
    await vscode.commands.executeCommand('steplint.showComparison', [run, file]);
  } else if (!outcome.isCancelled) {
    const cause = outcome.problems[estimate.problems.length]?.message ?? 'It gave no reply.';
    const choice = await showFailure(
      `No call to ${policy.model} succeeded`,
      cause,
      TRY_AGAIN,
      ...(isServed(policy) ? [ENTER_KEY] : []),
    );
    if (await sources.servers.isWorthRetrying(choice, policy.endpoint)) await carryOut(trying, order);
  }
}
