import type { VisibleLines } from '../../../protocol/messages';
import type { Report, TraceReport } from '../../../protocol/report';

/** Opening a file of thousands of traces must not set a slow model to work for days. */
const MOST_TRACES = 50;

/**
 * The traces on screen and then those around them that a slow scorer has yet to finish. Until an editor tells what is
 * visible, that is the top of each file.
 */
export function pendingTraces(
  visible: readonly VisibleLines[] | null,
  uri: string,
  { traces }: Report,
): TraceReport[] {
  const views = visible?.filter((view) => view.uri === uri) ?? [{ first: 0, last: 0 }];
  if (views.length === 0 || !traces.some(({ isStandIn }) => isStandIn)) return [];
  const distance = ({ range: { start, end } }: TraceReport): number =>
    Math.min(...views.map(({ first, last }) => Math.max(0, start.line - last, first - end.line)));
  return traces
    .map((trace) => ({ trace, lines: distance(trace) }))
    .sort((a, b) => a.lines - b.lines)
    .slice(0, MOST_TRACES)
    .flatMap(({ trace }) => (trace.isStandIn ? trace : []));
}
