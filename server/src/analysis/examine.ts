import { gatherEvidence, withoutReference, type Evidence } from '../core/checks/evidence';
import { reasonOf } from '../core/errors';
import { judgeOutcome, type Verdict } from '../core/maths/answers/outcome';
import { lacksReference } from '../core/support/retrieval';
import { Memo } from '../core/text/memo';
import { sampleDigest, textOf } from '../core/trace/identity';
import type { Checkable, Reasoning, Trace } from '../core/trace/trace';
import { assess, type Assessment, type Scoring } from '../core/verdict/assess';
import { calibrated } from '../core/verdict/calibration';
import type { Judged } from '../core/verdict/judge-verdict';
import type { ScorerInput } from '../core/verdict/scorer';
import type { SourceRecord } from '../formats/record';
import type { JudgeInput } from '../models/judges/methods/method';
import type { Job } from './job';
import { readTraces, type ReadRecord, type ReadTrace } from './read';
import { scoreWithoutCalls } from './scorers/without-calls';

export interface Checks {
  readonly evidence: Evidence;
  /** Why the checks gave nothing; null if they worked. */
  readonly failure: string | null;
}

/** All that we conclude about a trace. It holds no source positions, so it stays true when the trace moves. */
export interface Examination {
  readonly evidence: Evidence;
  /** Before any calibration. */
  readonly scoring: Scoring;
  readonly assessment: Assessment;
  readonly verdict: Verdict;
  readonly isReferenceUnretrieved: boolean;
  /** Why a source of evidence gave nothing; null where it worked. */
  readonly failures: { readonly checks: string | null; readonly scorer: string | null };
}

/** A trace with whatever its caller keeps beside it. Where `checks` are given, they are not run again. */
interface Subject {
  readonly trace: Trace;
  readonly checks?: Checks;
}

export type Examined<S extends Subject = ReadTrace> = S & Examination;

/** With the checks that a judge's own words are put through, where the store keeps those. */
export type FoundTrace = Examined & Partial<Pick<JudgeInput, 'check'>>;

export const NO_EVIDENCE: Evidence = { findings: [], signals: [], steps: [] };

/** Runs the checks and the scorer. If one fails, the other's result stands. Rejects only when cancelled. */
export async function examine<S extends Subject>(subjects: readonly S[], job: Job): Promise<Examined<S>[]> {
  const { memo } = job;
  const checked = subjects.map((subject) => {
    const own = memo ?? Memo.forOneRun();
    const checks = subject.checks ?? runChecks(subject.trace, { tools: job.tools, memo: own });
    const checksMemo = checks.evidence.support && own;
    return { subject, reasoning: reasoningOf(subject.trace), checksMemo, ...checks };
  });
  const inputs = checked.map(({ reasoning, evidence, checksMemo }) => ({
    reasoning,
    evidence: withoutReference(evidence),
    memo,
    ...(checksMemo && { checksMemo }),
  }));
  const scorings = await runScorer(inputs, job);
  return checked.map(({ subject, reasoning, evidence, failure }, index) => {
    const assessed = (scoring: Scoring): Pick<Examination, 'scoring' | 'assessment'> => {
      try {
        return { scoring, assessment: assessUnder(job, { trace: reasoning, evidence, scoring }) };
      } catch (error) {
        if ('unscored' in scoring) throw error;
        return assessed(scorerFailure(error));
      }
    };
    const { scoring, assessment } = assessed(scorings[index] ?? scorerFailure('It left this trace out.'));
    const outcome = runOutcomeChecker(subject.trace);
    const failures = {
      checks: failure ?? outcome.failure,
      scorer: 'unscored' in scoring ? scoring.unscored : null,
    };
    const isReferenceUnretrieved = lacksReference(subject.trace, subject.trace.references);
    return {
      ...subject,
      evidence,
      scoring,
      assessment,
      verdict: outcome.verdict,
      isReferenceUnretrieved,
      failures,
    };
  });
}

/** With the job's calibration and thresholds, and with a judge's verdicts if there are any. */
export function assessUnder(
  job: Job,
  { trace, evidence, scoring }: Pick<Examination, 'evidence' | 'scoring'> & { readonly trace: Reasoning },
  judged?: Judged,
): Assessment {
  const { calibration } = job;
  const scores = calibration && 'steps' in scoring ? calibrated(scoring, calibration) : scoring;
  return assess(trace, evidence, scores, job, judged);
}

/** Reads the records and examines all their traces in one call to the scorer. */
export async function examineRecords(
  records: readonly SourceRecord[],
  job: Job,
): Promise<ReadRecord<Examined>[]> {
  const reads = records.map((record) => readTraces(record, job));
  const traces = reads.flatMap((read) => read.traces);
  const examined = await examine(traces, job);
  return reads.map((read) => ({ ...read, traces: examined.splice(0, read.traces.length) }));
}

export function runChecks(
  trace: Checkable & Partial<Pick<Trace, 'metadata'>>,
  { memo, tools }: Pick<Job, 'memo' | 'tools'> = {},
): Checks {
  try {
    const { expectedCalls, alternativeCalls } = trace;
    const checked = {
      ...reasoningOf(trace),
      expectedCalls,
      alternativeCalls,
      toolSettings: tools,
      isCutOff: trace.metadata?.cutOff,
    };
    return { evidence: gatherEvidence(checked, memo), failure: null };
  } catch (error) {
    return { evidence: NO_EVIDENCE, failure: `The checks failed: ${reasonOf(error)}` };
  }
}

/** For what a judge wrote itself. Throws if the checks fail, since their silence would pass it. */
export function checkJudge(reasoning: Reasoning): Pick<Evidence, 'findings'> {
  const { evidence, failure } = runChecks(reasoning);
  if (failure !== null) throw new Error(failure);
  return { findings: evidence.findings };
}

export function judgeInput(reasoning: Reasoning, evidence: Evidence, check = checkJudge): JudgeInput {
  return { reasoning: reasoningOf(reasoning), evidence: withoutReference(evidence), check };
}

/** A copy without the reference, the reward, the expected calls and the labels, so that no scorer or judge can reach them. */
export function reasoningOf({ events, problem, steps, answer, tools, ending }: Reasoning): Reasoning {
  return { events, problem, steps, answer, ...(tools && { tools }), ...(ending && { ending }) };
}

export function runOutcomeChecker(trace: Trace): { verdict: Verdict; failure: string | null } {
  try {
    return { verdict: judgeOutcome(trace), failure: null };
  } catch (error) {
    const verdict: Verdict = { outcome: 'unknown', answer: null, reference: trace.references[0] ?? null };
    return { verdict, failure: `The answer could not be checked: ${reasonOf(error)}` };
  }
}

/** The digest that the trace's report would have, without running the checks. */
export function traceDigest(trace: Trace, { answer } = runOutcomeChecker(trace).verdict): string {
  return sampleDigest({ ...textOf(trace), hasOwnId: trace.hasOwnId, answer: answer?.text ?? null });
}

async function runScorer(inputs: readonly ScorerInput[], job: Job): Promise<Scoring[]> {
  try {
    return inputs.length === 0 ? [] : await scoreWithoutCalls(job.scorer, inputs, job.signal);
  } catch (error) {
    job.signal?.throwIfAborted();
    if (inputs.length === 1) return [scorerFailure(error)];
    // One trace may be the cause, and the others keep their scores.
    return (await Promise.all(inputs.map((one) => runScorer([one], job)))).flat();
  }
}

function scorerFailure(error: unknown): Scoring {
  return { unscored: `The scorer failed: ${reasonOf(error)}` };
}
