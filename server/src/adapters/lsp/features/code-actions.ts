import { type CodeAction, CodeActionKind, type Range, type WorkspaceEdit } from 'vscode-languageserver';
import { deservesRewrite, judgementAt } from '../../../protocol/judging';
import type { ProposedFix } from '../../../protocol/messages';
import { stepIndexAt, touches } from '../../../protocol/positions';
import { fixText } from '../../../protocol/remarks';
import type { Edit, FindingReport } from '../../../protocol/report';
import type { ClientTraits } from '../client';
import type { Snapshot } from '../snapshot';
import { actionFor, clientCommand, pickFieldsCommand } from './command';
import { findingDiagnostic, problemDiagnostic } from './diagnostics';
import { dismissalActions } from './dismissals';

const LEAVES_THE_REST = 'Later steps keep the old value, and stay marked.';

export function codeActions(snapshot: Snapshot, range: Range, client: ClientTraits): CodeAction[] {
  const fixes = snapshot.report.traces
    .flatMap((trace) => trace.findings.filter((finding) => touches(finding.range, range)))
    .flatMap((finding) => fixesFor(finding, snapshot, client));
  const dismissals = dismissalActions(snapshot, range);
  return client.isCompanion
    ? [...fixes, ...rewrites(snapshot, range), ...fieldPicker(snapshot, range), ...dismissals]
    : [...fixes, ...dismissals];
}

/** They are commands, so that listing them costs no call. */
function rewrites({ uri, report }: Snapshot, range: Range): CodeAction[] {
  const trace = report.traces.findLast((each) => touches(each.range, range));
  const index = stepIndexAt(trace?.steps ?? [], range.start);
  const step = trace?.steps[index];
  if (!trace || !step || !deservesRewrite(step, judgementAt(trace, index))) return [];
  const place = { uri, position: step.range.start };
  const diagnostics = trace.findings.filter((finding) => finding.step === index).map(findingDiagnostic);
  return [
    clientCommand('Rewrite this step…', 'steplint.rewriteStep', place),
    clientCommand('Rewrite from here…', 'steplint.rewriteFromHere', place),
  ].map((command) => actionFor(command, diagnostics));
}

function fieldPicker({ uri, report }: Snapshot, range: Range): CodeAction[] {
  const problem = report.problems.find(
    ({ line, candidates }) => candidates && (line ?? 0) === range.start.line,
  );
  return problem ? [actionFor(pickFieldsCommand(uri), [problemDiagnostic(problem)])] : [];
}

/** Only a safe fix is made at once. Our client previews the others, and any other gets them under a warning title. */
function fixesFor(finding: FindingReport, { uri, version }: Snapshot, client: ClientTraits): CodeAction[] {
  const { fix, fixSafety, fixDoubts, fixTitle, fixOutcome, slipFix } = finding;
  if (fix === null || fixTitle === null) return [];
  const description = fixText(finding) ?? fixTitle;
  const common = { kind: CodeActionKind.QuickFix, diagnostics: [findingDiagnostic(finding)] };
  const change = (edits: readonly Edit[]): WorkspaceEdit =>
    client.checksEditVersions
      ? { documentChanges: [{ textDocument: { uri, version }, edits: [...edits] }] }
      : { changes: { [uri]: [...edits] } };
  const preview = (title: string, proposal: Omit<ProposedFix, 'uri' | 'version'>): CodeAction =>
    actionFor(clientCommand(title, 'steplint.previewFix', { uri, version, ...proposal }), common.diagnostics);
  const unsafe = (title: string, proposal: Omit<ProposedFix, 'uri' | 'version'>): CodeAction =>
    client.isCompanion
      ? preview(`${title} (unsafe: preview)…`, proposal)
      : { ...common, title: `${title} (unsafe)`, edit: change(proposal.edits) };

  const whole = { description, edits: fix, doubts: fixDoubts };
  const safe = { ...common, title: fixOutcome === null ? fixTitle : description, isPreferred: true };
  return [
    ...(fixSafety === 'safe'
      ? [{ ...safe, edit: change(fix) }, ...(client.isCompanion ? [preview('Preview the fix…', whole)] : [])]
      : [unsafe(fixTitle, whole)]),
    ...(slipFix
      ? [unsafe(slipFix.title, { description: `${slipFix.title}. ${LEAVES_THE_REST}`, edits: slipFix.edits })]
      : []),
  ];
}
