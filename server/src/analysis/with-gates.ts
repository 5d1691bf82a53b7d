import type { TraceReport } from '../protocol/report';
import type { Gate } from '../core/gates/gate';
import { tryGates } from '../core/gates/trace-gates';
import type { Examined } from './examine';

export function withGates(
  report: TraceReport,
  { trace, examination }: Examined,
  gates: readonly Gate[],
): TraceReport {
  if (gates.length === 0) return report;
  const subject = {
    reasoning: trace,
    answer: report.answer,
    findings: report.findings,
    isCutOff: trace.metadata.cutOff,
    checksFailure: examination.failures.checks,
  };
  return { ...report, gates: tryGates(gates, subject) };
}
