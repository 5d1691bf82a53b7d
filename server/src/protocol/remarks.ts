import type { FindingReport, StepReport, TraceReport } from './report';

export interface Remarks {
  readonly reasons: readonly string[];
  readonly directive: string | null;
}

/** What a step's report says beyond its findings, so that no view says a thing twice. */
export function furtherRemarks(step: StepReport, findings: readonly FindingReport[]): Remarks {
  const isNew = (sentence: string): boolean =>
    !findings.some(({ message, directive }) => message.includes(sentence) || directive === sentence);
  return {
    reasons: step.reasons.filter(isNew),
    directive: step.directive !== null && isNew(step.directive) ? step.directive : null,
  };
}

/** Such as "Use 84 and carry it through. The answer becomes 75, as expected."; null without a fix. */
export function fixText({ fixTitle, fixOutcome }: FindingReport): string | null {
  if (fixTitle === null) return null;
  return fixOutcome === null ? `${fixTitle}.` : `${fixTitle}. ${fixOutcome}`;
}

/** What to change, and what the fix leads to where there is one. */
export function adviceText({ directive, fixOutcome }: FindingReport): string {
  return fixOutcome === null ? directive : `${directive} ${fixOutcome}`;
}

const MOST_NAMED_STEPS = 5;

/** Such as "Steps 3 and 4 build on this."; null if none does. */
export function consequenceText({ step, severity }: FindingReport, { steps }: TraceReport): string | null {
  if (step === null || severity !== 'error') return null;
  const heirs = steps.flatMap(({ buildsOn }, index) => (buildsOn === step ? String(index + 1) : []));
  if (heirs.length === 0) return null;
  if (heirs.length > MOST_NAMED_STEPS) return `${heirs.length} later steps build on this.`;
  const named = new Intl.ListFormat('en-GB').format(heirs);
  return heirs.length === 1 ? `Step ${named} builds on this.` : `Steps ${named} build on this.`;
}
