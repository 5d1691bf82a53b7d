import { type Diagnostic, DiagnosticSeverity, Range, uinteger } from 'vscode-languageserver';
import type { FindingReport, Failure, Severity } from '../../../protocol/report';
import type { Snapshot } from '../snapshot';

const SOURCE = 'steplint';

/** VS Code underlines no more than this many in one file, and says nothing of the rest. */
const MOST_DIAGNOSTICS = 500;

const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function diagnostics({ report }: Snapshot): Diagnostic[] {
  const all = [
    ...report.problems.map(problemDiagnostic),
    ...report.traces.flatMap((trace) => trace.findings.map(findingDiagnostic)),
  ];
  if (all.length <= MOST_DIAGNOSTICS) return all;
  const kept = all.toSorted((a, b) => Number(a.severity) - Number(b.severity)).slice(0, MOST_DIAGNOSTICS - 1);
  const message = `Only the ${kept.length} most serious of ${all.length} findings are listed. Open a trace to see all of its own.`;
  return [{ source: SOURCE, severity: SEVERITIES.info, range: Range.create(0, 0, 0, 0), message }, ...kept];
}

export function findingDiagnostic({ rule, severity, range, message }: FindingReport): Diagnostic {
  return { source: SOURCE, code: rule, severity: SEVERITIES[severity], range, message };
}

export function problemDiagnostic({ line, message }: Failure): Diagnostic {
  const range = Range.create(line ?? 0, 0, line ?? 0, uinteger.MAX_VALUE);
  return { source: SOURCE, code: 'not-checked', severity: SEVERITIES.warning, range, message };
}
