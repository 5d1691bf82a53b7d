import { shareAfterAnswer } from '../../core/verdict/after-answer';
import type { Fault, RowResult, StripCell } from '../../protocol/explorer';
import { isCritiqued } from '../../protocol/judging';
import { stepMarks, worstMark } from '../../protocol/marks';
import type { FindingReport, TraceReport } from '../../protocol/report';

const LONGEST_TEXT = 300;
const MOST_CELLS = 40;

/** What the explorer shows of a trace, but for its score and its cause. */
export function rowResultOf(trace: TraceReport): Omit<RowResult, 'score' | 'cause'> {
  const { outcome, answer, reference, label, severity, summary, findings, firstError } = trace;
  const faults = findings.filter((finding) => finding.severity !== 'info');
  const first = faults.find(({ step }) => step === firstError) ?? faults[0];
  const fault = first ? faultOf(first) : null;
  const failures = [...findings.map(faultOf), ...gateFaults(trace)];
  return {
    outcome,
    disputedGrade: trace.disputedGrade,
    answer: answer && oneLine(answer),
    answerUnit: trace.answerUnit,
    scoreNote: trace.scoreNote,
    reference: reference && oneLine(reference),
    ...(trace.isReferenceUnretrieved && { isReferenceUnretrieved: true }),
    label,
    severity,
    isJudged: isCritiqued(trace),
    summary,
    strip: stripOf(trace),
    fault,
    suspect: suspectOf(trace, fault),
    failures: failures.filter(
      ({ source, kind }, index) =>
        index === failures.findIndex((other) => other.source === source && other.kind === kind),
    ),
    afterAnswer: shareAfterAnswer(trace),
  };
}

/** A fault in the answer, and an answer that never came, lie at the end. */
function suspectOf({ steps, outcome, firstError, weakest }: TraceReport, fault: Fault | null): number | null {
  const last = steps.length > 0 ? steps.length - 1 : null;
  if (fault) return fault.step ?? last;
  return outcome === 'cut-off' || outcome === 'no-answer' ? last : (firstError ?? weakest);
}

function faultOf({ severity, rule, step, message }: FindingReport): Fault {
  return { source: severity === 'info' ? 'waste' : severity, kind: rule, step, message: oneLine(message) };
}

function gateFaults({ gates = [] }: TraceReport): Fault[] {
  // A question for a judge is not put while a run is only explored, and that is no failure of the trace.
  return gates
    .filter(({ status }) => status === 'failed')
    .map(({ name, reason }) => ({ source: 'gate', kind: name, step: null, message: oneLine(reason ?? '') }));
}

function stripOf(trace: TraceReport): StripCell[] {
  const marks = stepMarks(trace);
  const count = Math.min(MOST_CELLS, marks.length);
  const edge = (index: number): number => Math.floor((index * marks.length) / count);
  return Array.from({ length: count }, (_, index) => {
    const { kind, points } = worstMark(marks.slice(edge(index), edge(index + 1)));
    return [kind, points];
  });
}

/** Both ends stay, since a prompt's own question often comes after its instructions. */
export function oneLine(text: string, longest = LONGEST_TEXT): string {
  const kept = text.length <= longest ? text : `${text.slice(0, longest / 2)} … ${text.slice(-longest / 2)}`;
  return kept.replace(/\s+/g, ' ').trim();
}
