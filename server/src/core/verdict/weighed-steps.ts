import type { Evidence, StepRelations } from '../checks/evidence';
import type { StepScore, TraceScores } from './scorer';
import type { Reasoning } from '../trace/trace';

/** A step's score once the proofs have had their say. */
export interface WeighedStep extends StepScore, StepRelations {
  readonly text: string;
  readonly isRefuted: boolean;
}

export function weighSteps(reasoning: Reasoning, evidence: Evidence, scores: TraceScores): WeighedStep[] {
  requireProbability(scores.sound, 'the trace');
  const refuted = new Set(
    evidence.findings.filter(({ severity }) => severity === 'error').map(({ place }) => place),
  );
  if (scores.steps.length !== reasoning.steps.length) {
    throw new RangeError(
      `The scorer gave ${scores.steps.length} scores for ${reasoning.steps.length} steps.`,
    );
  }
  return scores.steps.map((scored, index) => {
    const text = reasoning.steps[index]?.text ?? '';
    const { buildsOn = null, correctedBy = null } = evidence.steps[index] ?? {};
    const step = { text, buildsOn, correctedBy, isRefuted: refuted.has(index) };
    if (text.trim() === '') return { ...step, score: null, reasons: [], note: 'The step is empty.' };
    requireProbability(scored.score, `step ${index + 1}`);
    return step.isRefuted && scored.score !== null
      ? { ...step, score: 0, reasons: [], note: null }
      : { ...step, ...scored };
  });
}

/** Whether the step answers for itself: it is neither taken back later nor a mere heir to an earlier error. */
export function stands(step: WeighedStep): boolean {
  return step.isRefuted || (step.correctedBy === null && step.buildsOn === null);
}

function requireProbability(score: number | null, subject: string): void {
  if (score === null || (score >= 0 && score <= 1)) return;
  throw new RangeError(`The scorer gave ${subject} the score ${score}, which is not a probability.`);
}
