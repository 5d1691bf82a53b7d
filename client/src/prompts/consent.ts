import * as vscode from 'vscode';
import { counted } from '../../../server/src/protocol/figures';
import { EDITOR_ENDPOINT, type Judge } from '../../../server/src/protocol/judging';
import { estimateText } from '../../../server/src/protocol/prompt-text';
import type { PromptEstimate } from '../../../server/src/protocol/prompts';
import { withNotification } from '../job';
import type { Servers } from '../models/servers';
import { withoutLinks } from '../notices';

interface Question {
  readonly estimate: PromptEstimate;
  /** Each that will be called, the user's own first. */
  readonly models: readonly Judge[];
  readonly remark: string;
  readonly action: string;
}

/** States what a job will cost, and where the text goes. */
export async function agreesTo(
  servers: Servers,
  { estimate, models, remark, action }: Question,
): Promise<boolean> {
  const { notes, problems } = estimate;
  const names = [...new Set(models.map(({ model }) => model))].join(' and ');
  const terms = await withNotification(`Looking up ${names}`, (watcher) =>
    Promise.all(models.map(async (each) => `${each.model}: ${await servers.termsOf(each, watcher)}.`)),
  );
  if (!terms) return false;
  const paragraphs = [
    [...new Set(terms)].join('\n'),
    notes.join(' '),
    models[0]?.endpoint === EDITOR_ENDPOINT &&
      "The editor's models take no system prompt, so it is sent as a message from the user.",
    problems[0] && `${counted(problems.length, 'problem')} in reading the run. ${problems[0].message}`,
    remark,
  ];
  const detail = withoutLinks(paragraphs.filter(Boolean).join('\n\n'));
  const question = withoutLinks(estimateText(estimate, names));
  return (await vscode.window.showInformationMessage(question, { modal: true, detail }, action)) === action;
}
