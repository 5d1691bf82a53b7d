import { stepsToLookAt } from './marks';
import type { FindingReport, StepReport, SupportReport, TraceReport } from './report';

export interface Remarks {
  readonly reasons: readonly string[];
  readonly directive: string | null;
}

/** Opens the reason that lists a sentence's words which the model was not given. */
export const UNSEEN = 'In no passage:';

export function sourceHeading({ passage }: NonNullable<SupportReport['source']>): string {
  return `Passage ${passage + 1}:`;
}

/** What a step's report says beyond its findings and its marked words, so that no view says a thing twice. */
export function furtherRemarks(step: StepReport, findings: readonly FindingReport[]): Remarks {
  const isNew = (sentence: string): boolean =>
    !findings.some(({ message, directive }) => message.includes(sentence) || directive === sentence);
  return {
    reasons: step.reasons.filter((reason) => isNew(reason) && !(step.support && reason.startsWith(UNSEEN))),
    directive: step.directive !== null && isNew(step.directive) ? step.directive : null,
  };
}

const RANKS = ['likeliest', 'second likeliest', 'third likeliest'];

/** Such as "second likeliest", among the steps to look at for a wrong answer; null for any other step. */
export function suspectRank(trace: TraceReport, step: number): string | null {
  return RANKS[stepsToLookAt(trace).indexOf(step)] ?? null;
}

/** Such as "Use 84 and carry it through. The answer becomes 75, as expected."; null without a fix. */
export function fixText(finding: FindingReport): string | null {
  return finding.fixTitle === null ? null : [`${finding.fixTitle}.`, ...effectsOf(finding)].join(' ');
}

/** What to change, and what the fix leads to where there is one. */
export function adviceText(finding: FindingReport): string {
  return [finding.directive, ...effectsOf(finding)].join(' ');
}

export function fixHeading({ fixSafety }: FindingReport): string {
  return fixSafety === 'unsafe' ? 'Unsafe fix:' : 'Fix:';
}

/** The fix's outcome, and the first reason to doubt it. */
function effectsOf({ fixOutcome, fixDoubts: [doubt] }: FindingReport): string[] {
  const isNew = doubt !== undefined && !fixOutcome?.includes(doubt.message);
  return [...(fixOutcome === null ? [] : [fixOutcome]), ...(isNew ? [doubt.message] : [])];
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

/** VS Code draws `$(name)` as an icon, and an answer such as `$(x)$` is not one. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}
