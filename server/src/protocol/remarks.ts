import type { FindingReport, StepReport } from './report';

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
