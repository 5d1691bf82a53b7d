import { createHash } from 'node:crypto';
import { combineScores } from '../core/verdict/whole-trace';
import type { Aggregate, TraceReport } from '../protocol/report';
import type { Sample } from '../protocol/runs';
import type { Reasoning } from '../core/trace/trace';
import type { Gate } from '../core/gates/gate';
import { givenId, groupKey, plainText } from '../core/trace/identity';

/** What is kept of a trace while a whole run is in memory. Its steps are only hashes. */
export interface RunTrace {
  readonly sample: Sample;
  /** Null where `sample.id` is only a position. */
  readonly givenId: string | null;
  readonly field: string | null;
  readonly problem: string | null;
  /** The same for the same text of a problem. */
  readonly textKey: string;
  /** The same for the samples of one problem. "Sum up the passage" is another problem with each passage. */
  readonly problemKey: string;
  /** The answer with its unit, for telling whether two agree. */
  readonly fullAnswer: string | null;
  readonly scores: Readonly<Record<Aggregate, number | null>>;
  readonly confidence: number | null;
  readonly stepHashes: readonly number[];
  /** Of the steps and the answer. It orders traces that tie, wherever in a file they stand. */
  readonly fingerprint: number;
  /** Those that `sample.gates` reports on. */
  readonly gates: readonly Gate[];
}

interface Steps {
  readonly steps: readonly { readonly text: string }[];
}

const HASH_BYTES = 6;
const DIGEST_BYTES = 12;

/** Shrinks the reports of one job, which must be by the `calibrated` aggregate. Each problem is kept once. */
export function summariser(aggregate: Aggregate): (report: TraceReport, gates: readonly Gate[]) => RunTrace {
  const problems = new Map<string, Pick<RunTrace, 'problem' | 'textKey' | 'problemKey'>>();
  return (report, gates) => {
    const textKey = digestOf(groupKey(report)).toString('base64');
    const problemKey = textKey + (report.contextDigest ?? '');
    const problem = problems.get(problemKey) ?? { problem: detached(report.problem), textKey, problemKey };
    problems.set(problemKey, problem);
    const scores = scoresOf(report);
    const sample = detached(sampleOf(report, scores[aggregate]));
    const stepHashes = stepHashesOf(report);
    return {
      sample,
      ...detached({ givenId: givenId(report), field: report.field }),
      ...problem,
      fullAnswer:
        report.answerUnit === null ? sample.answer : detached(`${sample.answer} ${report.answerUnit}`),
      scores,
      confidence: report.confidence,
      stepHashes,
      fingerprint: hashOf(`${stepHashes.join()} ${report.answer}`),
      gates,
    };
  };
}

/** The system prompt is left out: it is what a prompt engineer changes between runs of one problem. */
export function contextDigest({ context }: Reasoning): string | null {
  const given = context.filter(({ role, beforeStep }) => role === 'user' && beforeStep === 0);
  return given.length === 0 ? null : hashOf(given.map(({ text }) => plainText(text)).join('\n')).toString(16);
}

export function sampleDigest(
  trace: Steps & Pick<TraceReport, 'id' | 'hasOwnId' | 'problem' | 'contextDigest' | 'answer'>,
): string {
  const { id, hasOwnId, problem, answer, steps } = trace;
  const content = [hasOwnId && id, problem, trace.contextDigest, answer, steps.map(({ text }) => text)];
  return digestOf(JSON.stringify(content)).toString('base64url', 0, DIGEST_BYTES);
}

export function stepHashesOf({ steps }: Steps): number[] {
  return steps.map(({ text }) => hashOf(plainText(text)));
}

/** An order that depends only on what the traces say, and then on their ids. */
export function inFixedOrder(a: RunTrace, b: RunTrace): number {
  return a.fingerprint - b.fingerprint || compareText(a.givenId ?? '', b.givenId ?? '');
}

/** Unlike `localeCompare`, it is the same on every machine. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Whether the file tells right from wrong here, by a reference or by its own grade. */
export function isGraded({ sample }: RunTrace): boolean {
  return sample.reference !== null || sample.outcome === 'correct' || sample.outcome === 'incorrect';
}

function sampleOf(report: TraceReport, score: number | null): Sample {
  const { file, id, place, answer, reference, outcome, firstError, severity, steps, findings } = report;
  return {
    ...{
      file,
      id,
      place,
      digest: sampleDigest(report),
      line: report.range.start.line,
      answer,
      reference,
      outcome,
      score,
      firstError,
      severity,
    },
    rules: [...new Set(findings.flatMap((finding) => (finding.severity === 'info' ? [] : finding.rule)))],
    stepCount: steps.length,
    characters: steps.reduce((sum, { text }) => sum + text.length, 0),
    gates: report.gates ?? [],
  };
}

function scoresOf({ score, steps }: TraceReport): RunTrace['scores'] {
  const scores = steps.flatMap((step) => step.score ?? []);
  return {
    calibrated: score,
    product: combineScores(scores, 'product'),
    min: combineScores(scores, 'min'),
    last: combineScores(scores, 'last'),
  };
}

/** A slice of a string keeps the whole string alive, which here is the whole record. */
function detached<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

function hashOf(text: string): number {
  return digestOf(text).readUIntBE(0, HASH_BYTES);
}

function digestOf(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
