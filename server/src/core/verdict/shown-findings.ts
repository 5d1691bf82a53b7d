import type { Finding } from '../trace/finding';
import type { Assessment, StepAssessment } from './assess';

const HIDDEN = 'A finding here is dismissed or turned down. The score still reflects it.';

/** The assessment with these findings in place of its own. Marks follow the findings, and scores stay. */
export function withShownFindings(assessment: Assessment, findings: readonly Finding[]): Assessment {
  const { findings: own } = assessment;
  if (findings.length === own.length && findings.every((finding, at) => finding === own[at]))
    return assessment;
  const marks = new Map(
    findings.filter(({ severity }) => severity !== 'info').map((each) => [each.place, each]),
  );
  const steps = assessment.steps.map((step, index): StepAssessment => {
    const mark = marks.get(index);
    if (mark)
      return step.label === 'incorrect' ? step : { ...step, label: 'incorrect', directive: mark.directive };
    const directive = findings.find(({ place }) => place === index)?.directive ?? null;
    if (step.label === 'incorrect') return { ...step, label: 'neutral', directive, reasons: [HIDDEN] };
    const hasLostCause = step.buildsOn !== null && !marks.has(step.buildsOn);
    if (hasLostCause) return { ...step, buildsOn: null, directive };
    return own.some(({ place }) => place === index) && step.buildsOn === null ? { ...step, directive } : step;
  });
  const first = steps.findIndex(({ label }) => label === 'incorrect');
  return { ...assessment, findings, steps, firstIncorrect: first < 0 ? null : first };
}
