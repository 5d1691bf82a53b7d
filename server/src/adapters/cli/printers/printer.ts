import type { Report, TraceReport } from '../../../protocol/report';
import type { Text } from '../terminal/output';

/** Turns a report into text trace by trace. `Closing` is what is known only after the last. */
export interface Printer<Trace = TraceReport, Closing = Pick<Report, 'problems'>> {
  readonly begin?: string;
  trace(trace: Trace): Text;
  end?(closing: Closing): Text;
}
