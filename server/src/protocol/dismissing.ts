import { holds, stepIndexAt } from './positions';
import type { FindingReport, Position, TraceReport } from './report';

/** The server runs them itself, so that any editor has them. */
export type DismissalCommand = 'steplint.dismissFinding' | 'steplint.restoreFinding';

export function dismissalArguments(uri: string, findings: readonly FindingReport[]): unknown[] {
  return [uri, ...findings.map(({ fingerprint, rule, quote }) => ({ fingerprint, rule, quote }))];
}

/** Of a trace's shown or dismissed findings: those under the position, else those of its step. */
export function findingsAt(
  trace: TraceReport,
  list: 'findings' | 'dismissed',
  position: Position,
): FindingReport[] {
  const under = trace[list].filter(({ range }) => holds(range, position));
  const step = stepIndexAt(trace.steps, position);
  return under.length > 0 ? under : trace[list].filter((finding) => finding.step === step);
}
