import type { Aggregate, ScoreCaveats, StepReport } from '../../protocol/report';
import type { Evidence } from '../checks/evidence';
import type { Finding } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import type { TraceScores } from './scorer';
import { directiveOf, labelOf } from './step-verdict';
import { withWarnings } from './warnings';
import { weighSteps } from './weighed-steps';
import { guessFirstError, traceScore, weakestStep } from './whole-trace';

/** What the scorer gave, or a sentence that says why it gave nothing. */
export type Scoring = TraceScores | { readonly unscored: string };

export interface Choices {
  readonly aggregate?: Aggregate;
  /** The user's limits on step scores, which go before the scorer's. */
  readonly thresholds?: { readonly warning?: number; readonly firstError?: number };
}

export interface Assessment {
  /** By the chosen aggregate; null if no step was scored. */
  readonly score: number | null;
  /** The best guess at the first uncorrected wrong step, finding or not; null if likelier clean. */
  readonly firstError: number | null;
  /** The first step with an error or a warning. Only this one may be called the "first error" for people. */
  readonly firstIncorrect: number | null;
  /** The step with the lowest score, among those that stand. */
  readonly weakest: number | null;
  /** Only what holds is present. */
  readonly caveats: ScoreCaveats;
  readonly steps: readonly StepAssessment[];
  /** Those of the checks and the scorer's warnings, in reading order. */
  readonly findings: readonly Finding[];
}

export type StepAssessment = Omit<StepReport, 'text' | 'range' | 'kind' | 'channel' | 'call' | 'severity'>;

/** Throws if the scores are not one probability for each step: the scorer has then failed. */
export function assess(
  reasoning: Reasoning,
  evidence: Evidence,
  scoring: Scoring,
  { aggregate = 'calibrated', thresholds = {} }: Choices = {},
): Assessment {
  const scores = 'unscored' in scoring ? noScores(reasoning, scoring.unscored) : scoring;
  const weighed = weighSteps(reasoning, evidence, scores);
  const findings = withWarnings(evidence.findings, weighed, scores, thresholds.warning);
  const findingsAt = weighed.map((): Finding[] => []);
  for (const finding of findings) if (finding.place !== 'answer') findingsAt[finding.place]?.push(finding);

  const steps = weighed.map((step, index): StepAssessment => {
    const own = findingsAt[index] ?? [];
    const { score, buildsOn, correctedBy, note, reasons } = step;
    return {
      score,
      label: labelOf(step, own),
      buildsOn,
      correctedBy,
      note,
      reasons,
      directive: directiveOf(step, own),
      ...(step.isStandIn && { isStandIn: true }),
    };
  });
  const incorrect = steps.findIndex((step) => step.label === 'incorrect');
  const firstIncorrect = incorrect < 0 ? null : incorrect;
  const isRefuted = findings.some((finding) => finding.severity === 'error');
  const guess = guessFirstError(weighed, scores, thresholds.firstError);
  // A guess that is the first score under a limit may come before its first strong doubt.
  const keepsGuess =
    (scores.isUncalibrated ?? thresholds.firstError !== undefined) && !isRefuted && guess !== null;
  return {
    score: traceScore(weighed, isRefuted ? 0 : scores.sound, aggregate),
    firstError: keepsGuess ? Math.min(guess, firstIncorrect ?? guess) : (firstIncorrect ?? guess),
    firstIncorrect,
    weakest: weakestStep(weighed),
    caveats: {
      ...(scores.isUncalibrated && { isUncalibrated: true }),
      ...(scores.isUserCalibrated && { isUserCalibrated: true }),
      ...(scores.isStandIn && { isStandIn: true }),
    },
    steps,
    findings,
  };
}

function noScores(reasoning: Reasoning, note: string): TraceScores {
  return { steps: reasoning.steps.map(() => ({ score: null, reasons: [], note })), sound: null };
}
