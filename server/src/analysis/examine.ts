import { assess, type Assessment, type Choices, type Scoring } from '../core/verdict/assess';
import { calibrated, type Calibration } from '../core/verdict/calibration';
import { gatherEvidence, type Evidence } from '../core/checks/evidence';
import { judgeOutcome, type Verdict } from '../core/maths/answers/outcome';
import type { Aggregate } from '../protocol/report';
import { reasonOf } from '../core/errors';
import type { Scorer, ScorerInput } from '../core/verdict/scorer';
import type { Memo } from '../core/text/memo';
import type { Reasoning, Trace } from '../core/trace/trace';

/** All that we conclude about a trace. It holds no source positions, so it stays true when the trace moves. */
export interface Examination {
  readonly assessment: Assessment;
  readonly verdict: Verdict;
  /** Why a source of evidence gave nothing; null where it worked. */
  readonly failures: { readonly checks: string | null; readonly scorer: string | null };
}

export interface Examined {
  readonly trace: Trace;
  readonly examination: Examination;
}

export interface Method extends Choices {
  readonly scorer: Scorer;
  readonly aggregate: Aggregate;
  readonly calibration?: Calibration;
  readonly signal?: AbortSignal;
  readonly memo?: Memo;
}

interface Checked extends ScorerInput {
  readonly trace: Trace;
  readonly failure: string | null;
}

export const NO_EVIDENCE: Evidence = { findings: [], signals: [], steps: [] };

/** Runs the checks and the scorer. If one fails, the other's result stands. Rejects only when cancelled. */
export async function examine(
  traces: readonly Trace[],
  method: Method,
  gather = gatherEvidence,
): Promise<Examined[]> {
  const checked = traces.map((trace) => runChecks(trace, (reasoning) => gather(reasoning, method.memo)));
  const scorings = await runScorer(checked, method);
  return checked.map((input, index) => {
    const raw = scorings[index] ?? scorerFailure('It left this trace out.');
    const scoring = method.calibration && 'steps' in raw ? calibrated(raw, method.calibration) : raw;
    const { assessment, failure } = assessOrLeaveUnscored(input, scoring, method);
    const { verdict, failure: outcomeFailure } = runOutcomeChecker(input.trace);
    const failures = { checks: input.failure ?? outcomeFailure, scorer: failure };
    return { trace: input.trace, examination: { assessment, verdict, failures } };
  });
}

export function runChecks(trace: Trace, gather = gatherEvidence): Checked {
  const reasoning = reasoningOf(trace);
  try {
    return { trace, reasoning, evidence: gather(reasoning), failure: null };
  } catch (error) {
    return { trace, reasoning, evidence: NO_EVIDENCE, failure: `The checks failed: ${reasonOf(error)}` };
  }
}

/** A copy without the reference and the labels, so that no check or scorer can reach them. */
function reasoningOf({ context, problem, steps, answer }: Trace): Reasoning {
  return { context, problem, steps, answer };
}

export function runOutcomeChecker(trace: Trace): { verdict: Verdict; failure: string | null } {
  try {
    return { verdict: judgeOutcome(trace), failure: null };
  } catch (error) {
    const verdict: Verdict = { outcome: 'unknown', answer: null, reference: trace.references[0] ?? null };
    return { verdict, failure: `The answer could not be checked: ${reasonOf(error)}` };
  }
}

async function runScorer(
  checked: readonly Checked[],
  { scorer, signal, memo }: Omit<Method, 'aggregate'>,
): Promise<Scoring[]> {
  const inputs = checked.map(({ reasoning, evidence }) => ({ reasoning, evidence, memo }));
  try {
    return inputs.length === 0 ? [] : await scorer.score(inputs, signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (inputs.length === 1) return [scorerFailure(error)];
    // One trace may be the cause, and the others keep their scores.
    return (await Promise.all(checked.map((one) => runScorer([one], { scorer, signal })))).flat();
  }
}

function assessOrLeaveUnscored(
  input: Checked,
  scoring: Scoring,
  choices: Choices,
): { assessment: Assessment; failure: string | null } {
  const failure = 'unscored' in scoring ? scoring.unscored : null;
  try {
    return { assessment: assess(input.reasoning, input.evidence, scoring, choices), failure };
  } catch (error) {
    if (failure !== null) throw error;
    return assessOrLeaveUnscored(input, scorerFailure(error), choices);
  }
}

function scorerFailure(error: unknown): Scoring {
  return { unscored: `The scorer failed: ${reasonOf(error)}` };
}
