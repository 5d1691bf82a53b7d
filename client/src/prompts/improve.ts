import * as vscode from 'vscode';
import { percent } from '../../../server/src/protocol/figures';
import { usageText } from '../../../server/src/protocol/judging';
import type { ProposedFix } from '../../../server/src/protocol/messages';
import type { ImproveOrder } from '../../../server/src/protocol/prompting';
import type { Improvement } from '../../../server/src/protocol/prompts';
import { nameOf, toPosition } from '../documents';
import { withNotification } from '../job';
import { chosenJudge } from '../judge/settings';
import { inform } from '../notices';
import { agreesTo } from './consent';
import { type Draft, type Drafts, promptIn } from './drafts';
import { requirePolicy } from '../models/policy';
import { requireSaved } from './subject';
import type { Trying } from './try';

const RESUME = 'Resume';

/** Ends in a diff. Only the user's Apply edits the prompt, and nothing saves it. */
export async function improveDraft(trying: Trying, drafts: Drafts, draft: Draft): Promise<void> {
  const { server, sources } = trying;
  const { run, document } = draft;
  requireSaved(run);
  const policy = await requirePolicy(sources);
  if (!policy) return;
  const budget = vscode.workspace.getConfiguration('steplint.prompts').get<number>('budget');
  const order: ImproveOrder = { run, policy, budget, prompt: promptIn(document) };
  // A run that is refused is refused before the user has gone to the trouble of choosing a judge.
  const estimate = await withNotification(`Reading ${nameOf(vscode.Uri.parse(run))}`, (watcher) =>
    server.request('steplint/estimateImprove', order, watcher),
  );
  if (!estimate) return;
  if (!chosenJudge()) await vscode.commands.executeCommand('steplint.chooseJudge');
  const judge = chosenJudge();
  const remark = `It starts from ${nameOf(document.uri)}, and ends in a diff to apply or discard.`;
  if (
    !judge ||
    !(await agreesTo(sources.servers, { estimate, models: [policy, judge], remark, action: 'Improve' }))
  )
    return;

  const result = await withNotification('Improving the prompt', (watcher) =>
    server.request('steplint/improve', order, watcher),
  );
  const current = async (): Promise<Draft | undefined> => (document.isClosed ? drafts.open(draft) : draft);
  if (!result) {
    const again = (await inform('Stopped. The replies so far are kept.', RESUME)) && (await current());
    if (again) await improveDraft(trying, drafts, again);
  } else if (result.prompt === result.original) {
    void inform(reportOf(result));
  } else {
    const shown = (await current())?.document;
    if (shown) await vscode.commands.executeCommand('steplint.previewFix', proposal(result, shown, order));
  }
}

function proposal(result: Improvement, document: vscode.TextDocument, { prompt }: ImproveOrder): ProposedFix {
  const end = toPosition(document.positionAt(document.getText().trimEnd().length));
  const caution = promptIn(document) === prompt ? '' : ' Applying it undoes your edits since it began.';
  return {
    uri: document.uri.toString(),
    version: document.version,
    title: titleOf(result),
    description: reportOf(result) + caution,
    edits: [{ range: { start: { line: 0, character: 0 }, end }, newText: result.prompt.trimEnd() }],
  };
}

/** A notification fades, and the diff's tab stays. */
function titleOf({ accepted, heldOut: { before, after, interval } }: Improvement): string {
  const points = (share: number): string =>
    (100 * share).toLocaleString('en', { maximumFractionDigits: 1, signDisplay: 'exceptZero' });
  const verdict = accepted ? 'Better' : 'Not shown to be better';
  if (!interval) return verdict;
  return `${verdict}: ${percent(before, 0)} → ${percent(after, 0)} held out (${points(interval.low)} to ${points(interval.high)})`;
}

function reportOf({ summary, failedCalls, problems, usage }: Improvement): string {
  const cost = usageText(usage);
  return [summary, failedCalls > 0 && problems.at(-1)?.message, cost && `(${cost})`]
    .filter(Boolean)
    .join(' ');
}
