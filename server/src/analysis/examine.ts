import { gatherEvidence, type Evidence } from '../core/checks/evidence';
import { reasonOf } from '../core/errors';
import { judgeOutcome, type Verdict } from '../core/maths/answers/outcome';
import type { Memo } from '../core/text/memo';
import type { Reasoning, Trace } from '../core/trace/trace';
import { assess, type Assessment, type Scoring } from '../core/verdict/assess';
import { calibrated } from '../core/verdict/calibration';
import type { ScorerInput } from '../core/verdict/scorer';
import type { JudgeInput } from '../models/judges/methods/method';
import type { Job } from './job';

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
  /** Why a source of evidence gave nothing; null where it worked. */
  readonly failures: { readonly checks: string | null; readonly scorer: string | null };
}

export interface Examined<T extends Trace = Trace> extends Examination {
  readonly trace: T;
}

type Method = Pick<Job, 'scorer' | 'aggregate' | 'calibration' | 'thresholds' | 'signal' | 'memo'>;

export const NO_EVIDENCE: Evidence = { findings: [], signals: [], steps: [] };

/**
 * Runs the checks, unless `known` has their result, and the scorer. If one fails, the other's result stands. Rejects
 * only when cancelled.
 */
export async function examine<T extends Trace>(
  traces: readonly T[],
  method: Method,
  known: (trace: T) => Checks | undefined = () => undefined,
): Promise<Examined<T>[]> {
  const { memo, calibration } = method;
  const checked = traces.map((trace) => ({ trace, ...(known(trace) ?? runChecks(trace, memo)) }));
  const inputs = checked.map(({ trace, evidence }) => ({ reasoning: reasoningOf(trace), evidence, memo }));
  const scorings = await runScorer(inputs, method);
  return checked.map(({ trace, evidence, failure }, index) => {
    const assessed = (scoring: Scoring): Pick<Examination, 'scoring' | 'assessment'> => {
      const scores = calibration && 'steps' in scoring ? calibrated(scoring, calibration) : scoring;
      try {
        return { scoring, assessment: assess(trace, evidence, scores, method) };
      } catch (error) {
        if ('unscored' in scoring) throw error;
        return assessed(scorerFailure(error));
      }
    };
    const { scoring, assessment } = assessed(scorings[index] ?? scorerFailure('It left this trace out.'));
    const outcome = runOutcomeChecker(trace);
    const failures = {
      checks: failure ?? outcome.failure,
      scorer: 'unscored' in scoring ? scoring.unscored : null,
    };
    return { trace, evidence, scoring, assessment, verdict: outcome.verdict, failures };
  });
}

export function runChecks(reasoning: Reasoning, memo?: Memo): Checks {
  try {
    return { evidence: gatherEvidence(reasoningOf(reasoning), memo), failure: null };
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
  return { reasoning: reasoningOf(reasoning), evidence, check };
}

/** A copy without the reference and the labels, so that no check, scorer or judge can reach them. */
export function reasoningOf({ events, problem, steps, answer }: Reasoning): Reasoning {
  return { events, problem, steps, answer };
}

export function runOutcomeChecker(trace: Trace): { verdict: Verdict; failure: string | null } {
  try {
    return { verdict: judgeOutcome(trace), failure: null };
  } catch (error) {
    const verdict: Verdict = { outcome: 'unknown', answer: null, reference: trace.references[0] ?? null };
    return { verdict, failure: `The answer could not be checked: ${reasonOf(error)}` };
  }
}

async function runScorer(inputs: readonly ScorerInput[], method: Method): Promise<Scoring[]> {
  try {
    return inputs.length === 0 ? [] : await method.scorer.score(inputs, method.signal);
  } catch (error) {
    method.signal?.throwIfAborted();
    if (inputs.length === 1) return [scorerFailure(error)];
    // One trace may be the cause, and the others keep their scores.
    return (await Promise.all(inputs.map((one) => runScorer([one], method)))).flat();
  }
}

function scorerFailure(error: unknown): Scoring {
  return { unscored: `The scorer failed: ${reasonOf(error)}` };
}
