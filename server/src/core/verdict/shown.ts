import type { Label, Outcome } from '../../protocol/report';
import type { Finding } from '../trace/finding';
import type { Assessment, StepAssessment } from './assess';

/** The verdict that every view reads. */
export interface ShownVerdict extends Assessment {
  /** Of the whole trace, which earns a tick only if every step that claims something does. */
  readonly label: Label;
}

const HIDDEN = 'A finding here is dismissed or turned down. The score still reflects it.';

/** The marks follow the findings that the user wants to see, and the suspects follow the outcome. No score moves. */
export function asShown(
  assessment: Assessment,
  findings: readonly Finding[],
  outcome: Outcome,
): ShownVerdict {
  const shown = withFindings(withOutcome(assessment, outcome), findings);
  return { ...shown, label: traceLabel(shown, outcome) };
}

function withFindings(assessment: Assessment, findings: readonly Finding[]): Assessment {
  const { findings: own, firstFault } = assessment;
  if (findings.length === own.length && findings.every((finding, at) => finding === own[at]))
    return assessment;
  const [marks, ownMarks] = [marksOf(findings), marksOf(own)];
  const steps = assessment.steps.map((step, index): StepAssessment => {
    const mark = marks.get(index);
    if (mark)
      return step.label === 'incorrect' ? step : { ...step, label: 'incorrect', directive: mark.directive };
    const directive = findings.find(({ place }) => place === index)?.directive ?? null;
    if (ownMarks.has(index))
      return { ...step, label: 'uncertain', decidedBy: null, directive, reasons: [HIDDEN] };
    const hasLostCause = step.buildsOn !== null && !marks.has(step.buildsOn);
    if (hasLostCause) return { ...step, buildsOn: null, directive };
    return own.some(({ place }) => place === index) && step.buildsOn === null ? { ...step, directive } : step;
  });
  const first = [firstFault, ...marks.keys()].find((place) => typeof place === 'number' && marks.has(place));
  return { ...assessment, findings, steps, firstFault: typeof first === 'number' ? first : null };
}

function marksOf(findings: readonly Finding[]): Map<Finding['place'], Finding> {
  return new Map(findings.filter(({ severity }) => severity !== 'info').map((each) => [each.place, each]));
}

/** A wrong answer has a cause. Behind a right one, or a judge's pass, a mere guess is more often wrong than not. */
function withOutcome(assessment: Assessment, outcome: Outcome): Assessment {
  const { firstError, firstFault, suspects } = assessment;
  if (outcome === 'incorrect') return { ...assessment, firstError: firstError ?? suspects[0]?.step ?? null };
  const isCleared = firstFault === null && (outcome === 'correct' || assessment.decidedBy === 'judge');
  return isCleared ? { ...assessment, firstError: null, suspects: [] } : assessment;
}

function traceLabel({ findings, score, steps }: Assessment, outcome: Outcome): Label {
  if (findings.some(({ severity }) => severity !== 'info')) return 'incorrect';
  if (score === null) return 'unscored';
  const labels = steps.flatMap(({ label, correctedBy }) => (correctedBy === null ? label : []));
  const isSettled = labels.every((label) => label === 'correct' || label === 'neutral');
  const hasEndedWell = outcome === 'correct' || outcome === 'unknown';
  return score > 0 && isSettled && hasEndedWell && labels.includes('correct') ? 'correct' : 'uncertain';
}
