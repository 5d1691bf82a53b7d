import { groupBy } from '../../../core/text/group-by';
import { isCritiqued } from '../../../protocol/judging';
import { type Mark, stepMarks, stepsToLookAt, traceMark, worstMark } from '../../../protocol/marks';
import type { Overview } from '../../../protocol/messages';
import type { CurrentTrace } from '../../../protocol/pages';
import { comparePositions, nearestIndex } from '../../../protocol/positions';
import type { Position, Range, TraceReport } from '../../../protocol/report';
import { withShortResults } from '../../../protocol/run-text';
import type { Snapshot } from '../snapshot';

export function overview({ uri, version, isComplete, layout, report }: Snapshot): Overview {
  const traces = report.traces.map((trace) => ({
    range: trace.range,
    summary: trace.summary,
    mark: traceMark(trace),
    gutter: layout === 'steps' ? markOfEachLine(trace) : [traceMark(trace)],
    suspects: suspectsOf(trace),
    weakest: trace.steps[trace.weakest ?? -1]?.range ?? null,
    turns: layout === 'steps' ? (trace.turns ?? []).map(({ range }) => range) : [],
    hasFindings: trace.findings.length > 0,
    hasDismissed: trace.dismissed.length > 0,
    isCritiqued: isCritiqued(trace),
  }));
  return { uri, version, isComplete, scorer: report.scorer, aggregate: report.aggregate, traces };
}

export function shownTrace({ version, report }: Snapshot, position: Position): CurrentTrace | null {
  const trace = report.traces[nearestIndex(report.traces, position)];
  const { scorer, aggregate, traces } = report;
  return trace
    ? { trace: withShortResults(trace), scorer, aggregate, version, traceCount: traces.length }
    : null;
}

/** Several sentences may start on one line, and the gutter has room for one mark. */
function markOfEachLine(trace: TraceReport): Mark[] {
  return Array.from(groupBy(stepMarks(trace), ({ range }) => range.start.line).values(), worstMark);
}

function suspectsOf(trace: TraceReport): Range[] {
  const faults = trace.findings.filter(({ severity }) => severity !== 'info').map(({ range }) => range);
  return [
    ...faults.toSorted((a, b) => comparePositions(a.start, b.start)),
    ...stepsToLookAt(trace).flatMap((step) => trace.steps[step]?.range ?? []),
  ];
}
