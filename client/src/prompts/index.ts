import * as vscode from 'vscode';
import type { Place } from '../../../server/src/protocol/judging';
import type { TryOrder } from '../../../server/src/protocol/prompting';
import { findOpenDocument, nameOf } from '../documents';
import type { ModelSources } from '../models';
import { confirmTrust, registerCommands } from '../notices';
import type { Services } from '../pages/page';
import { chooseRun } from '../runs/choose-runs';
import { type Draft, Drafts } from './drafts';
import { improveDraft } from './improve';
import { registerPromptLenses } from './lenses';
import { choosePolicy, POLICY_WORK, requirePolicy } from '../models/policy';
import type { Scope } from './scopes';
import { type Given, subjectOf } from './subject';
import type { Tries } from '../runs/tries';
import { carryOut, tryDraft } from './try';

interface Needs extends Services {
  readonly sources: ModelSources;
  readonly tries: Tries;
  readonly storage: vscode.Memento;
  /** Stands in for the cursor while the critique has the focus. */
  readonly panelPlace: () => Place | undefined;
}

/** The loop from a run to a prompt that is measured: edit it, try it, and have it improved. */
export function registerPrompts(needs: Needs): vscode.Disposable {
  const { server, sources, storage, panelPlace } = needs;
  const drafts = new Drafts(server, storage);
  const documentOf = (given: Given): vscode.TextDocument | undefined => {
    if (given === undefined) return vscode.window.activeTextEditor?.document;
    return given instanceof vscode.Uri ? findOpenDocument(given.toString()) : undefined;
  };
  const draftOf = (given: Given): Draft | undefined => {
    const document = documentOf(given);
    return document && drafts.of(document);
  };
  const open = async (given: Given): Promise<Draft | undefined> => {
    const subject = await subjectOf(given ?? (documentOf(given) ? undefined : panelPlace()), needs);
    return subject && drafts.open(subject);
  };

  return vscode.Disposable.from(
    registerPromptLenses(drafts),
    registerCommands({
      choosePolicy: () => choosePolicy(sources),
      tryPrompt: async (given: Given, scope?: Scope['name']) => {
        const draft = draftOf(given);
        if (!draft) await open(given);
        else if (confirmTrust(POLICY_WORK)) await tryDraft(needs, draft, scope);
      },
      improvePrompt: async (given: Given) => {
        if (!confirmTrust(POLICY_WORK)) return;
        const draft = draftOf(given) ?? (await open(given));
        if (draft) await improveDraft(needs, drafts, draft);
      },
      tryFile: async (given?: vscode.Uri) => {
        const document = documentOf(given);
        if (!document) throw new Error('Open the file that holds your system prompt first.');
        const run = await chooseRun(`The run to try ${nameOf(document.uri)} on`);
        if (run) drafts.adopt(document, { run: run.toString() });
      },
      // The user may have left the model that it began with.
      resumeTry: async (order: TryOrder) => {
        const policy = confirmTrust(POLICY_WORK) && (await requirePolicy(sources));
        if (policy) await carryOut(needs, { ...order, policy });
      },
    }),
  );
}
