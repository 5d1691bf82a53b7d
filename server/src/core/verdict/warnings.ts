import type { Rule } from '../checks/report/check';
import { hitLimit } from '../checks/rules/hit-limit';
import { KEEP_TO_PASSAGES, UNSUPPORTED_CLAIM } from '../checks/rules/unsupported-claim';
import { brief } from '../text/brief';
import type { Span } from '../text/span';
import type { Finding } from '../trace/finding';
import { verdictAt, type Judged, type JudgeVerdict } from './judge-verdict';
import { DEFAULT_WARNING_THRESHOLD, EVEN_ODDS, MAX_WARNINGS, UNCALIBRATED_WARNING_THRESHOLD } from './limits';
import type { TraceScores } from './scorer';
import { isPassed, isRuledWrong, pointsText, stands, type WeighedStep } from './weighed-steps';

export const doubtfulStep: Omit<Rule, 'example'> = {
  id: 'doubtful-step',
  title: 'Takes a step that the scorer doubts',
  severity: 'warning',
  summary: 'The scorer doubts a step enough to be right about 3 times in 5. Nothing is proved.',
};

export const judgedWrong: Omit<Rule, 'example'> = {
  id: 'judged-wrong',
  title: 'Takes a step that the judge finds wrong',
  severity: 'warning',
  summary: 'A judge that you asked finds a step wrong, by at least half of its votes. Nothing is proved.',
};

export const RECHECK_DIRECTIVE =
  'Check this step against the problem and the steps before it, and have the model show its working here.';

const LONGEST_MESSAGE = 400;

/** The checks' findings with the judge's and the scorer's doubts, in reading order. Only a few warnings are kept. */
export function withWarnings(
  found: readonly Finding[],
  steps: readonly WeighedStep[],
  judged: Judged,
  { thresholds, isUncalibrated = false, isSupport }: TraceScores,
  limit?: number,
): Finding[] {
  const threshold = isUncalibrated
    ? UNCALIBRATED_WARNING_THRESHOLD
    : (thresholds?.warning ?? DEFAULT_WARNING_THRESHOLD);
  const order = ({ place }: Finding): number => (place === 'answer' ? steps.length : place);
  const inOrder = (findings: readonly Finding[]): Finding[] =>
    findings.toSorted((a, b) => order(a) - order(b) || a.span.start - b.span.start);
  const weaker = [
    ...found.map((finding) => unlessPassed(finding, steps)),
    ...(isSupport
      ? supportDoubts(steps, limit ?? threshold)
      : scorerDoubts(steps, limit ?? threshold, isUncalibrated)),
  ];
  let warnings = 0;
  return inOrder(
    [...judgeDoubts(steps, judged, isSupport), ...inOrder(weaker)].filter(
      (finding) => !mayEcho(finding) || warnings++ < MAX_WARNINGS,
    ),
  );
}

/** One fault in reasoning sets off many doubts. A sentence answers to the passages alone, and a limit is a fact. */
function mayEcho({ severity, rule }: Finding): boolean {
  return severity === 'warning' && rule !== UNSUPPORTED_CLAIM.id && rule !== hitLimit.rule?.id;
}

/** A check's warning proves nothing, so a judge's pass outweighs it. What it saw is still worth a note. */
function unlessPassed(finding: Finding, steps: readonly WeighedStep[]): Finding {
  const step = finding.place === 'answer' ? undefined : steps[finding.place];
  if (finding.severity !== 'warning' || !step || !isPassed(step)) return finding;
  return { ...finding, severity: 'info', message: `${finding.message} The judge passes the step.` };
}

/** Judges tend to fail whatever follows an error, so only the first of a run of faults is underlined. */
function judgeDoubts(steps: readonly WeighedStep[], judged: Judged, areIndependent = false): Finding[] {
  return steps.flatMap((step, index) => {
    const [verdict, before] = [verdictAt(judged, index), areIndependent ? null : steps[index - 1]];
    const isNew = step.decidedBy === 'judge' && isRuledWrong(step) && !(before && isRuledWrong(before));
    return isNew && verdict ? judgeWarning(verdict, index) : [];
  });
}

function judgeWarning({ span, instruction, reason, directive }: JudgeVerdict, place: number): Finding {
  const why =
    reason.length > LONGEST_MESSAGE ? `…${reason.slice(-LONGEST_MESSAGE).replace(/^\S*\s/, '')}` : reason;
  const message = instruction ? `${why} It breaks: "${brief(instruction.text, LONGEST_MESSAGE)}"` : why;
  return { rule: judgedWrong.id, severity: 'warning', place, span, message, directive, fix: null };
}

/** A score assumes that the steps before are sound, so it says little after a fault or straight after a doubt. */
function scorerDoubts(steps: readonly WeighedStep[], threshold: number, isUncalibrated: boolean): Finding[] {
  const doubts: Finding[] = [];
  let followsDoubt = false;
  for (const [index, step] of steps.entries()) {
    if (isRuledWrong(step)) break;
    if (step.score === null) continue;
    const isDoubted = stands(step) && !isPassed(step) && step.score < threshold;
    // A slip that the checks find harmless is what the scorer doubts, so it must not come back as a warning.
    if (isDoubted && !followsDoubt && step.decidedBy === 'scorer' && !step.hasSlip)
      doubts.push(scorerWarning(step, index, step.score, isUncalibrated));
    followsDoubt = isDoubted;
  }
  return doubts;
}

/** Each sentence answers to the passages alone, so one doubt does not silence the next. */
function supportDoubts(steps: readonly WeighedStep[], threshold: number): Finding[] {
  return steps.flatMap(({ text, score, reasons, decidedBy, claimsNothing }, place): Finding | [] => {
    if (decidedBy !== 'scorer' || score === null || score >= threshold || claimsNothing) return [];
    const verdict = `The passages probably do not support this: it scores ${pointsText(score)}.`;
    const { id: rule, severity } = UNSUPPORTED_CLAIM;
    const message = [verdict, ...reasons.slice(0, 1)].join(' ');
    return {
      rule,
      severity,
      place,
      span: trimmedSpan(text),
      message,
      directive: KEEP_TO_PASSAGES,
      fix: null,
    };
  });
}

function scorerWarning(step: WeighedStep, index: number, score: number, isUncalibrated: boolean): Finding {
  const verdict =
    isUncalibrated && !step.isStandIn
      ? `The scorer doubts this step: it gives ${pointsText(score)}, on its own uncalibrated scale.`
      : `This step ${score < EVEN_ODDS ? 'is probably' : 'may be'} wrong: it scores ${pointsText(score)}.`;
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
