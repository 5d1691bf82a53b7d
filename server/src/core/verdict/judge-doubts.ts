import type { Rule } from '../checks/report/check';
import type { Span } from '../text/span';
import type { Finding } from '../trace/finding';
import type { StepLabel } from '../trace/trace';
import type { Assessment, StepAssessment } from './assess';
import { DEFAULT_WARNING_THRESHOLD, EVEN_ODDS } from './limits';
import { doubtfulStep, withFewWarnings } from './warnings';

export const judgedWrong: Omit<Rule, 'example'> = {
  id: 'judged-wrong',
  severity: 'warning',
  summary: 'A judge that you asked finds a step wrong, and is at least 3 in 5 sure. Nothing is proved.',
};

export interface JudgeVerdict {
  readonly verdict: StepLabel;
  readonly probability: number;
  readonly span: Span;
  readonly reason: string;
  readonly directive: string;
}

const LONGEST_MESSAGE = 400;

/** Adds a judge's doubts as warnings. No score changes, and a judge's pass takes no error or warning away. */
export function withJudgeDoubts(
  assessment: Assessment,
  verdicts: readonly (JudgeVerdict | null)[],
): Assessment {
  const doubts = doubtsOf(assessment, verdicts);
  if (doubts.length === 0) return assessment;
  const doubted = new Set(doubts.map(({ place }) => place));
  // The judge says why, which the scorer's warning on the same step does not.
  const others = assessment.findings.filter(
    ({ rule, place }) => rule !== doubtfulStep.id || !doubted.has(place),
  );
  const findings = withFewWarnings([...others, ...doubts], verdicts.length);
  const steps = assessment.steps.map((step, index) => relabelled(step, index, findings));
  const first = steps.findIndex(({ label }) => label === 'incorrect');
  return { ...assessment, findings, steps, ...(first >= 0 && { firstIncorrect: first, firstError: first }) };
}

/** The steps that the checks or the scorer doubt, and the best guess at the first error. */
export function suspectSteps({ steps, firstError }: Assessment): number[] {
  return steps.flatMap((step, index) => {
    const isDoubted = answersForItself(step) && step.score !== null && step.score < EVEN_ODDS;
    return step.label === 'incorrect' || isDoubted || index === firstError ? index : [];
  });
}

/** Judges tend to fail whatever follows an error, so only the first of a run of doubts is shown. */
function doubtsOf({ steps, findings }: Assessment, verdicts: readonly (JudgeVerdict | null)[]): Finding[] {
  const explained = new Set(
    findings
      .filter(({ severity, rule }) => severity !== 'info' && rule !== doubtfulStep.id)
      .map(({ place }) => place),
  );
  const doubts: Finding[] = [];
  let followsFault = false;
  for (const [index, step] of steps.entries()) {
    const judged = verdicts[index];
    const isDoubted = judged?.verdict === 'incorrect' && judged.probability < DEFAULT_WARNING_THRESHOLD;
    if (isDoubted && !followsFault && !explained.has(index) && answersForItself(step)) {
      doubts.push(warningFor(judged, index));
    }
    followsFault = (isDoubted || explained.has(index)) && step.correctedBy === null;
  }
  return doubts;
}

function warningFor({ span, reason, directive }: JudgeVerdict, place: number): Finding {
  const message =
    reason.length > LONGEST_MESSAGE ? `…${reason.slice(-LONGEST_MESSAGE).replace(/^\S*\s/, '')}` : reason;
  return { rule: judgedWrong.id, severity: 'warning', place, span, message, directive, fix: null };
}

function relabelled(step: StepAssessment, index: number, findings: readonly Finding[]): StepAssessment {
  const own = findings.filter(({ place, severity }) => place === index && severity !== 'info');
  const doubt = own.find(({ rule }) => rule === judgedWrong.id);
  if (doubt) return { ...step, label: 'incorrect', directive: doubt.directive };
  return step.label === 'incorrect' && own.length === 0 ? { ...step, label: 'neutral' } : step;
}

function answersForItself({ buildsOn, correctedBy }: StepAssessment): boolean {
  return buildsOn === null && correctedBy === null;
}
