import * as vscode from 'vscode';
import { findingsAt } from '../../../server/src/protocol/dismissing';
import { deservesRewrite, judgementAt, type Place } from '../../../server/src/protocol/judging';
import type { JudgeAction } from '../../../server/src/protocol/pages';
import { stepIndexAt } from '../../../server/src/protocol/positions';
import type { Position, TraceReport } from '../../../server/src/protocol/report';
import {
  CHECKED_DOCUMENTS,
  findOpenDocument,
  isDataDocument,
  isReadOnly,
  reveal,
  toPosition,
  toRange,
} from '../documents';
import { judgeSetup } from '../judge/settings';
import { registerCommands } from '../notices';
import type { Server } from '../server';

type Offer = readonly [command: JudgeAction | 'dismiss' | 'restore' | 'showInstruction', title: string];

const TAKE_OFFER = 'steplint.takeHoverOffer';

/** The links under a step's hover. Only this part may run commands, and it holds no word of a trace or a critique. */
export function registerHoverOffers(server: Server): vscode.Disposable {
  // The editor decodes a link's arguments twice, which would spoil a URI among them.
  let hovered: Place | undefined;
  const command = vscode.commands.registerCommand(TAKE_OFFER, (action: Offer[0]) =>
    vscode.commands.executeCommand(`steplint.${action}`, hovered),
  );
  const provider = vscode.languages.registerHoverProvider(CHECKED_DOCUMENTS, {
    async provideHover(document, at) {
      if (!server.overviewOf(document)?.traces.length) return null;
      const place = { uri: document.uri.toString(), position: toPosition(at) };
      hovered = place;
      const trace = (await server.request('steplint/trace', place))?.trace;
      if (!trace) return null;
      const step = trace.steps[stepIndexAt(trace.steps, at)];
      const isBetweenSteps = step && isDataDocument(document) && !toRange(step.range).contains(at);
      if (isBetweenSteps) return null;
      const offers = [
        ...judgeOffers(trace, at, !(await isReadOnly(document))),
        ...dismissalOffers(trace, at),
      ];
      return offers.length === 0 ? null : new vscode.Hover(links(offers));
    },
  });
  return vscode.Disposable.from(
    command,
    provider,
    registerCommands({ showInstruction: (place: Place) => showInstruction(server, place) }),
  );
}

async function showInstruction(server: Server, place: Place): Promise<void> {
  const trace = (await server.request('steplint/trace', place))?.trace;
  const range =
    trace && judgementAt(trace, stepIndexAt(trace.steps, place.position))?.critique?.instruction?.range;
  const document = findOpenDocument(place.uri);
  if (range && document) await reveal(document, { selection: toRange(range) });
}

function judgeOffers(trace: TraceReport, at: Position, isEditable: boolean): Offer[] {
  const setup = judgeSetup();
  const index = stepIndexAt(trace.steps, at);
  const step = trace.steps[index];
  if (!step || setup === 'untrusted') return [];
  const judgement = judgementAt(trace, index);
  const offers: Offer[] = [];
  if (judgement?.critique?.instruction?.range) offers.push(['showInstruction', 'Go to the instruction']);
  if (!judgement?.critique) offers.push(['critiqueStep', `Critique this step${setup === 'none' ? '…' : ''}`]);
  if (setup !== 'none' && isEditable && deservesRewrite(step, judgement))
    offers.push(['rewriteStep', 'Rewrite this step…'], ['rewriteFromHere', 'Rewrite from here…']);
  return offers;
}

function dismissalOffers(trace: TraceReport, at: Position): Offer[] {
  const offers: Offer[] = [];
  if (findingsAt(trace, 'findings', at).length > 0) offers.push(['dismiss', 'Dismiss finding']);
  if (findingsAt(trace, 'dismissed', at).length > 0) offers.push(['restore', 'Restore dismissed finding']);
  return offers;
}

function links(offers: readonly Offer[]): vscode.MarkdownString {
  const link = ([action, title]: Offer): string =>
    `[${title}](command:${TAKE_OFFER}?${encodeURIComponent(JSON.stringify([action]))})`;
  const text = new vscode.MarkdownString(offers.map(link).join(' · '));
  text.isTrusted = { enabledCommands: [TAKE_OFFER] };
  return text;
}
