import type { Evidence } from '../../core/checks/evidence';
import { groupBy } from '../../core/text/group-by';
import { rewritten } from '../../core/trace/events';
import type { Scorer, ScorerInput, StepScore, TraceScores } from '../../core/verdict/scorer';

const NOT_RATED = 'A scorer does not rate tool calls. A judge can.';

/** A scorer learns from prose and maths, so it sees only those steps of a run, and what the checks found in them. */
export async function scoreWithoutCalls(
  scorer: Scorer,
  inputs: readonly ScorerInput[],
  signal?: AbortSignal,
): Promise<TraceScores[]> {
  const scores = await scorer.score(inputs.map(withoutCalls), signal);
  return scores.map((each, index) => withCalls(each, inputs[index]));
}

function withoutCalls(input: ScorerInput): ScorerInput {
  const { reasoning, evidence } = input;
  if (!reasoning.steps.some(({ call }) => call)) return input;
  const kept = reasoning.steps.flatMap(({ call }, step) => (call ? [] : step));
  return {
    ...input,
    reasoning: rewritten(reasoning, (step) => (step.call ? [] : step)),
    evidence: evidenceAt(kept, evidence),
  };
}

function evidenceAt(kept: readonly number[], evidence: Evidence): Evidence {
  const places = new Map<unknown, number>(kept.map((step, index) => [step, index]));
  const moved = (step: unknown): number | null => places.get(step) ?? null;
  return {
    ...evidence,
    findings: evidence.findings.flatMap((finding) => {
      const place = finding.place === 'answer' ? finding.place : moved(finding.place);
      return place === null ? [] : { ...finding, place, fix: null };
    }),
    signals: evidence.signals.flatMap((signal) => {
      const step = moved(signal.step);
      return step === null ? [] : { ...signal, step };
    }),
    steps: kept
      .flatMap((step) => evidence.steps[step] ?? [])
      .map((step) => ({ ...step, buildsOn: moved(step.buildsOn), correctedBy: moved(step.correctedBy) })),
  };
}

/** Too few or too many scores stay so, since they show that the scorer has failed. */
function withCalls(scores: TraceScores, input: ScorerInput | undefined): TraceScores {
  if (!input?.reasoning.steps.some(({ call }) => call)) return scores;
  const signals = groupBy(input.evidence.signals, ({ step }) => step);
  const unscored = (step: number): StepScore => {
    const reasons = (signals.get(step) ?? []).map(({ detail }) => detail);
    return { score: null, reasons, note: NOT_RATED };
  };
  let next = 0;
  const steps = input.reasoning.steps.flatMap(({ call }, step) =>
    call ? unscored(step) : (scores.steps[next++] ?? []),
  );
  return { ...scores, steps: [...steps, ...scores.steps.slice(next)] };
}
