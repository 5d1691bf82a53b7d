import type { Rule } from '../checks/report/check';
import type { TraceScores } from './scorer';
import type { Span } from '../text/span';
import type { Finding } from '../trace/finding';
import { DEFAULT_WARNING_THRESHOLD, EVEN_ODDS, MAX_WARNINGS, UNCALIBRATED_WARNING_THRESHOLD } from './limits';
import { stands, type WeighedStep } from './weighed-steps';

export const doubtfulStep: Omit<Rule, 'example'> = {
  id: 'doubtful-step',
  severity: 'warning',
  summary: 'The scorer doubts a step enough to be right about 3 times in 5. Nothing is proved.',
};

export const RECHECK_DIRECTIVE =
  'Check this step against the problem and the steps before it, and have the model show its working here.';

/** Adds the scorer's doubts to the checks' findings, and keeps only the earliest warnings. */
export function withWarnings(
  findings: readonly Finding[],
  steps: readonly WeighedStep[],
  { thresholds, isUncalibrated = false }: TraceScores,
  limit?: number,
): Finding[] {
  const reported = new Set(findings.filter(({ severity }) => severity !== 'info').map(({ place }) => place));
  const threshold = isUncalibrated
    ? UNCALIBRATED_WARNING_THRESHOLD
    : (thresholds?.warning ?? DEFAULT_WARNING_THRESHOLD);
  const doubts = doubtsOf(steps, limit ?? threshold, isUncalibrated);
  return withFewWarnings([...findings, ...doubts.filter(({ place }) => !reported.has(place))], steps.length);
}

/** The findings in reading order, less all but the earliest warnings. */
export function withFewWarnings(findings: readonly Finding[], stepCount: number): Finding[] {
  const order = ({ place }: Finding): number => (place === 'answer' ? stepCount : place);
  const all = findings.toSorted((a, b) => order(a) - order(b) || a.span.start - b.span.start);
  const surplus = new Set(all.filter(({ severity }) => severity === 'warning').slice(MAX_WARNINGS));
  return all.filter((finding) => !surplus.has(finding));
}

/** A score assumes that the steps before are sound, so it says little after a proof or straight after a doubt. */
function doubtsOf(steps: readonly WeighedStep[], threshold: number, isUncalibrated: boolean): Finding[] {
  const doubts: Finding[] = [];
  let followsDoubt = false;
  for (const [index, step] of steps.entries()) {
    if (step.isRefuted) break;
    if (step.score === null) continue;
    const isDoubted = stands(step) && step.score < threshold;
    if (isDoubted && !followsDoubt) doubts.push(warningFor(step, index, step.score, isUncalibrated));
    followsDoubt = isDoubted;
  }
  return doubts;
}

function warningFor(step: WeighedStep, index: number, score: number, isUncalibrated: boolean): Finding {
  const points = `${Math.round(score * 100)} of 100`;
  const verdict =
    isUncalibrated && !step.isStandIn
      ? `The scorer doubts this step: it gives ${points}, on its own uncalibrated scale.`
      : `This step ${score < EVEN_ODDS ? 'is probably' : 'may be'} wrong: it scores ${points}.`;
  return {
    rule: doubtfulStep.id,
    severity: 'warning',
    place: index,
    span: trimmedSpan(step.text),
    message: [verdict, ...step.reasons.slice(0, 1)].join(' '),
    directive: RECHECK_DIRECTIVE,
    fix: null,
  };
}

function trimmedSpan(text: string): Span {
  return { start: text.length - text.trimStart().length, end: text.trimEnd().length };
}
