import type { CodeLens, Command } from 'vscode-languageserver';
import type { TraceReport } from '../../protocol/report';
import type { ClientTraits } from '../client-traits';
import type { Snapshot } from '../snapshot';
import { clientCommand } from './command';

/** A summary above each trace's first step, or above each record of a data file. */
export function codeLenses(snapshot: Snapshot, client: ClientTraits): CodeLens[] {
  return snapshot.report.traces.flatMap((trace) => {
    const { start } = (snapshot.layout === 'steps' && trace.steps[0]?.range) || trace.range;
    const summary = client.isCompanion ? linkedSummary(trace, snapshot) : label(trace.summary);
    const notes = snapshot.layout === 'steps' ? trace.notes.map(label) : [];
    return [summary, ...notes].map((command) => ({ range: { start, end: start }, command }));
  });
}

function linkedSummary(trace: TraceReport, { uri }: Snapshot): Command {
  return clientCommand(
    `${withoutIcons(trace.summary)} · Critique`,
    'steplint.showCritique',
    uri,
    trace.range.start,
  );
}

function label(title: string): Command {
  return { title: withoutIcons(title), command: '' };
}

/** VS Code draws `$(name)` as an icon, and an answer such as `$(x)$` is not one. */
function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}
