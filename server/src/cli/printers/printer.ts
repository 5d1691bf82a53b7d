import type { Report, TraceReport } from '../../protocol/report';

/** Turns a report into text piece by piece, so that the whole never has to be in memory. */
export interface Printer {
  begin(header: Pick<Report, 'schema' | 'scorer' | 'aggregate'>): string;
  trace(trace: TraceReport, index: number): string;
  end(problems: Report['problems']): string;
}
