import type { PromptSuggestion, Usage } from '../../../protocol/critique';
import type { Report, TraceReport } from '../../../protocol/report';

/** Turns a report into text piece by piece, so that the whole never has to be in memory. */
export interface Printer<Trace extends TraceReport = TraceReport> {
  begin(header: Pick<Report, 'schema' | 'scorer' | 'aggregate'>): string;
  trace(trace: Trace, index: number): string;
  end(problems: Report['problems'], closing?: CritiqueClosing): string;
}

/** What only `critique` adds to the end of a report. */
export interface CritiqueClosing {
  readonly usage: Usage;
  readonly promptSuggestion: PromptSuggestion | null;
}
