import type { CodeLens, Command } from 'vscode-languageserver';
import { isBeyondScorer } from '../../../protocol/marks';
import { withoutIcons } from '../../../protocol/remarks';
import type { Position, TraceReport } from '../../../protocol/report';
import { groupKey } from '../../../core/trace/identity';
import type { ClientTraits } from '../client';
import type { Snapshot } from '../snapshot';
import { clientCommand, pickFieldsCommand } from './command';
import { restoreCommand } from './dismissals';

/** A summary above each trace's first step, or above each record of a data file. */
export function codeLenses({ uri, layout, report }: Snapshot, client: ClientTraits): CodeLens[] {
  const lensesOf = layout === 'steps' ? traceLenses : recordLenses;
  const ambiguous = report.problems.find(({ candidates }) => candidates);
  const picker = pickFieldsCommand(uri);
  return [
    ...(ambiguous && client.isCompanion ? [lens({ line: ambiguous.line ?? 0, character: 0 }, picker)] : []),
    ...(layout === 'records' && client.isCompanion ? runLenses(uri, report.traces) : []),
    ...report.traces.flatMap((trace) => lensesOf(trace, uri, client)),
  ];
}

/** The views of a whole run read it from the disk. Ranking needs several samples of a problem. */
function runLenses(uri: string, traces: readonly TraceReport[]): CodeLens[] {
  if (traces.length < 2 || !uri.startsWith('file:')) return [];
  const hasSamples = new Set(traces.map(groupKey)).size < traces.length;
  return [
    clientCommand('Explore run', 'steplint.exploreRun', uri),
    clientCommand('Compare…', 'steplint.compareRuns', uri),
    ...(hasSamples ? [clientCommand('Rank samples', 'steplint.rankSamples', uri)] : []),
  ].map((command) => lens({ line: 0, character: 0 }, command));
}

function traceLenses(
  { range, steps, summary, notes, dismissed }: TraceReport,
  uri: string,
  client: ClientTraits,
): CodeLens[] {
  const headline = client.isCompanion
    ? clientCommand(`${summary} · Critique`, 'steplint.showCritique', uri, range.start)
    : label(summary);
  const restorer = dismissed.length > 0 ? [restoreCommand('Restore dismissed', uri, dismissed)] : [];
  const offer = clientCommand('Ask a judge', 'steplint.critiqueTrace', { uri, position: range.start });
  // A long summary runs off the window's edge, and would take what follows it along.
  return [
    ...(client.isCompanion && isBeyondScorer({ steps }) ? [offer] : []),
    ...restorer,
    headline,
    ...notes.map(label),
  ].map((command) => lens((steps[0]?.range ?? range).start, command));
}

function recordLenses(
  { range: { start }, summary }: TraceReport,
  uri: string,
  client: ClientTraits,
): CodeLens[] {
  const opener = client.isCompanion ? [clientCommand('Open trace', 'steplint.openRecord', uri, start)] : [];
  return [...opener, label(summary)].map((command) => lens(start, command));
}

function label(title: string): Command {
  return { title, command: '' };
}

function lens(start: Position, command: Command): CodeLens {
  return {
    range: { start, end: start },
    command: { ...command, title: withoutIcons(command.title) },
  };
}
