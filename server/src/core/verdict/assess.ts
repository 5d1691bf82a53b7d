import type { Aggregate, ScoreCaveats, StepReport, Suspect } from '../../protocol/report';
import type { Evidence } from '../checks/evidence';
import { groupBy } from '../text/group-by';
import type { Finding } from '../trace/finding';
import type { Reasoning } from '../trace/trace';
import { guessFirstError, suspectsOf, weakestStep } from './first-error';
import { verdictAt, type Judged } from './judge-verdict';
import { DEFAULT_TICK_THRESHOLD } from './limits';
import type { TraceScores } from './scorer';
import { directiveOf, labelOf } from './step-verdict';
import { combineSteps, soundness, type TraceScore } from './trace-score';
import { withWarnings } from './warnings';
import { isRuledWrong, weighSteps, type WeighedStep } from './weighed-steps';

/** What the scorer gave, or a sentence that says why it gave nothing. */
export type Scoring = TraceScores | { readonly unscored: string };

export interface Choices {
  readonly aggregate?: Aggregate;
  /** The user's limits on step scores, which go before the scorer's. */
  readonly thresholds?: { readonly warning?: number; readonly firstError?: number };
}

/** What the evidence comes to. Neither the outcome nor a dismissal has a part in it: `asShown` adds those. */
export interface Assessment extends TraceScore {
  /** The best guess at the first uncorrected wrong step, finding or not; null if likelier clean. */
  readonly firstError: number | null;
  /** The step that a proof or a judge rules wrong first, else the first with a warning. Only this one may be called the "first error" for people. */
  readonly firstFault: number | null;
  readonly suspects: readonly Suspect[];
  /** The step with the lowest score, among those that stand. */
  readonly weakest: number | null;
  /** Only what holds is present. */
  readonly caveats: ScoreCaveats;
  readonly steps: readonly StepAssessment[];
  /** Those of the checks, and the judge's and the scorer's warnings, in reading order. */
  readonly findings: readonly Finding[];
  /** How many steps a judge was asked about, and gave no verdict on. */
  readonly unjudged: number;
  /** How many it left out because it had stopped at an error. */
  readonly skipped: number;
}

export type StepAssessment = Pick<
  StepReport,
  | 'score'
  | 'label'
  | 'decidedBy'
  | 'buildsOn'
  | 'correctedBy'
  | 'note'
  | 'reasons'
  | 'directive'
  | 'isStandIn'
>;

/** Throws if the scores are not one probability for each step: the scorer has then failed. */
export function assess(
  reasoning: Reasoning,
  evidence: Evidence,
  scoring: Scoring,
  { aggregate = 'calibrated', thresholds = {} }: Choices = {},
  judged: Judged = [],
): Assessment {
  const scores = 'unscored' in scoring ? noScores(reasoning, scoring.unscored) : scoring;
  const weighed = weighSteps(reasoning, evidence, scores, judged);
  const findings = withWarnings(evidence.findings, weighed, judged, scores, thresholds.warning);
  const findingsAt = groupBy(findings, ({ place }) => place);
  const tick = (scores.isUncalibrated ? undefined : scores.thresholds?.tick) ?? DEFAULT_TICK_THRESHOLD;
  const steps = weighed.map((step, index): StepAssessment => {
    const own = findingsAt.get(index) ?? [];
    const { score, decidedBy, buildsOn, correctedBy, note, reasons } = step;
    const judgeSays = decidedBy === 'judge' && isRuledWrong(step) ? verdictAt(judged, index) : null;
    return {
      score,
      label: labelOf(step, own, tick),
      decidedBy: buildsOn !== null && score !== null ? 'check' : decidedBy,
      buildsOn,
      correctedBy,
      note,
      reasons,
      directive: judgeSays?.directive ?? directiveOf(step, own),
      ...(step.isStandIn && { isStandIn: true }),
    };
  });

  const whole = soundness(weighed, findings, scores);
  const ruled = indexOrNull(weighed.findIndex(isRuledWrong));
  const warned = findings.find(({ severity, place }) => severity !== 'info' && place !== 'answer')?.place;
  const firstFault = ruled ?? (typeof warned === 'number' ? warned : null);
  const firstError = ruled ?? weakFirstError(weighed, scores, firstFault, thresholds.firstError);
  return {
    ...(aggregate === 'calibrated' ? whole : byAggregate(whole, combineSteps(weighed, aggregate))),
    firstError,
    firstFault,
    suspects: suspectsOf(weighed, firstError, scores.sound),
    weakest: weakestStep(weighed),
    caveats: {
      ...(scores.isUncalibrated && { isUncalibrated: true }),
      ...(scores.isUserCalibrated && { isUserCalibrated: true }),
      ...(scores.isStandIn && { isStandIn: true }),
    },
    steps,
    findings,
    unjudged: judged.filter((verdict) => verdict === 'failed').length,
    skipped: weighed.filter(({ text }, index) => judged[index] === 'skipped' && text.trim() !== '').length,
  };
}

/** Where no step is ruled wrong. A guess that is the first score under a limit may come before the first warning. */
function weakFirstError(
  steps: readonly WeighedStep[],
  scores: TraceScores,
  warned: number | null,
  limit?: number,
): number | null {
  const guess = guessFirstError(steps, scores, limit);
  const isByLimit = scores.isUncalibrated ?? limit !== undefined;
  return isByLimit && guess !== null ? Math.min(guess, warned ?? guess) : (warned ?? guess);
}

function byAggregate({ decidedBy, scoreNote }: TraceScore, score: number | null): TraceScore {
  return score === null
    ? { score, decidedBy: null, scoreNote }
    : { score, decidedBy: decidedBy ?? 'scorer', scoreNote: null };
}

function noScores(reasoning: Reasoning, note: string): TraceScores {
  return { steps: reasoning.steps.map(() => ({ score: null, reasons: [], note })), sound: null };
}

function indexOrNull(index: number): number | null {
  return index < 0 ? null : index;
}
