import { onceEach } from '../../core/once-each';
import { recordDigest, sampleDigest, stepHashesOf } from '../../core/trace/identity';
import { runFactsOf } from '../../core/trace/turns';
import { combineSteps } from '../../core/verdict/trace-score';
import type { SourceRecord } from '../../formats/record';
import type { CallTally, RowResult } from '../../protocol/explorer';
import { isCritiqued } from '../../protocol/judging';
import type { Aggregate, CallReport, TraceReport } from '../../protocol/report';
import type { Sample } from '../../protocol/runs';
import { REPLAYED_STEP, type RunFacts } from '../../protocol/vocabulary';
import { causeOf } from './cause';
import { rowResultOf } from './row-result';

type Facts = 'hasOwnId' | 'field' | 'problem' | 'contextDigest' | 'answerUnit' | 'confidence';

/** What the views of a whole run need of a trace. Its steps are only hashes. */
export interface Summary extends Omit<Sample, 'score'>, RunFacts, Pick<TraceReport, Facts> {
  readonly recordDigest: string;
  readonly calls?: CallTally;
  /** It is only a recorded history and one step that was sampled again. */
  readonly isReplay?: true;
  readonly scores: Readonly<Record<Aggregate, number | null>>;
  readonly stepHashes: readonly number[];
  readonly row: Omit<RowResult, 'score' | 'cause'>;
}

/** The summaries of one record, and where it stood when they were made. */
export interface Summaries {
  readonly line: number;
  readonly traces: readonly Summary[];
}

/** It hashes a record once for all its traces, since interleaved spans put thousands of runs in one. */
export function summariser(): (report: TraceReport, record: SourceRecord) => Summary {
  const digestOf = onceEach<SourceRecord, string>(recordDigest);
  return (report, record) => summarise(report, digestOf(record));
}

/** The report must be by the `calibrated` aggregate, from which alone the others can be worked out. */
function summarise(report: TraceReport, ofRecord: string): Summary {
  const { file, id, hasOwnId, field, place, problem, contextDigest, steps, findings } = report;
  const { answer, answerUnit, reference, outcome, confidence, firstError, severity, gates = [] } = report;
  // A copy, since a slice of a string keeps the whole record alive.
  return structuredClone({
    ...{ file, id, hasOwnId, field, place, problem, contextDigest },
    ...{ answer, answerUnit, reference, outcome, confidence, firstError, severity, gates },
    ...{ label: report.label, decidedBy: report.decidedBy, isJudged: isCritiqued(report) },
    ...runFactsOf(report),
    ...(report.ending?.reason === REPLAYED_STEP && { isReplay: true as const }),
    ...tallyCalls(steps.flatMap(({ call }) => call ?? [])),
    digest: sampleDigest(report),
    recordDigest: ofRecord,
    line: report.range.start.line,
    scores: {
      calibrated: report.score,
      product: combineSteps(steps, 'product'),
      min: combineSteps(steps, 'min'),
      last: combineSteps(steps, 'last'),
    },
    rules: [...new Set(findings.flatMap((finding) => (finding.severity === 'info' ? [] : finding.rule)))],
    cause: causeOf(report),
    stepCount: steps.length,
    characters: steps.reduce((sum, { text }) => sum + text.length, 0),
    stepHashes: stepHashesOf(report),
    row: rowResultOf(report),
  });
}

export function tallyCalls(calls: readonly Pick<CallReport, 'name' | 'failed'>[]): Pick<Summary, 'calls'> {
  if (calls.length === 0) return {};
  const tools = [...new Set(calls.map(({ name }) => name))];
  return { calls: { count: calls.length, failed: calls.filter(({ failed }) => failed).length, tools } };
}

/** The same traces, where their record now stands. One without an id of its own goes by its position. */
export function movedTo(
  { line, traces }: Summaries,
  { index, start }: SourceRecord,
  file: string,
): Summary[] {
  return traces.map((trace) => ({
    ...trace,
    file,
    id: trace.hasOwnId ? trace.id : trace.id.replace(/^\d+/, String(index)),
    place: { ...trace.place, record: index },
    line: trace.line - line + start.line,
  }));
}

export function bytesOf(traces: readonly Summary[]): number {
  return traces.reduce(
    (sum, { problem, stepCount }) => sum + 1200 + (problem?.length ?? 0) + 40 * stepCount,
    0,
  );
}
