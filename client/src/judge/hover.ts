import * as vscode from 'vscode';
import { deservesRewrite, judgementAt, type Place } from '../../../server/src/protocol/judging';
import type { JudgeAction } from '../../../server/src/protocol/pages';
import { stepIndexAt } from '../../../server/src/protocol/positions';
import { CHECKED_DOCUMENTS, isDataDocument, toPosition, toRange } from '../documents';
import type { Server } from '../server';
import { judgeSetup } from './settings';

const TAKE_OFFER = 'steplint.takeHoverOffer';

/** The links under a step's hover. Only this part may run commands, and it holds no word of a trace or a critique. */
export function registerHoverOffers(server: Server): vscode.Disposable {
  // The editor decodes a link's arguments twice, which would spoil a URI among them.
  let hovered: Place | undefined;
  const command = vscode.commands.registerCommand(TAKE_OFFER, (action: JudgeAction) =>
    vscode.commands.executeCommand(`steplint.${action}`, hovered),
  );
  const provider = vscode.languages.registerHoverProvider(CHECKED_DOCUMENTS, {
    async provideHover(document, at) {
      const setup = judgeSetup();
      if (setup === 'untrusted' || !server.overviewOf(document)?.traces.length) return null;
      const place = { uri: document.uri.toString(), position: toPosition(at) };
      hovered = place;
      const trace = (await server.request('steplint/trace', place))?.trace;
      const index = stepIndexAt(trace?.steps ?? [], place.position);
      const step = trace?.steps[index];
      if (!trace || !step || (isDataDocument(document) && !toRange(step.range).contains(at))) return null;

      const judgement = judgementAt(trace, index);
      const offers = new Map<JudgeAction, string>();
      if (!judgement?.critique)
        offers.set('critiqueStep', `Critique this step${setup === 'none' ? '…' : ''}`);
      if (setup !== 'none' && deservesRewrite(step, judgement)) {
        offers.set('rewriteStep', 'Rewrite this step…').set('rewriteFromHere', 'Rewrite from here…');
      }
      return offers.size === 0 ? null : new vscode.Hover(links(offers));
    },
  });
  return vscode.Disposable.from(command, provider);
}

function links(offers: ReadonlyMap<JudgeAction, string>): vscode.MarkdownString {
  const link = ([action, title]: [JudgeAction, string]): string =>
    `[${title}](command:${TAKE_OFFER}?${encodeURIComponent(JSON.stringify([action]))})`;
  const text = new vscode.MarkdownString([...offers].map(link).join(' · '));
  text.isTrusted = { enabledCommands: [TAKE_OFFER] };
  return text;
}
