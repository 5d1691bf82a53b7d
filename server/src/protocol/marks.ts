import type {
  Aggregate,
  EvidenceSource,
  Label,
  Range,
  Report,
  ScoreCaveats,
  StepReport,
  TraceReport,
} from './report';

export type MarkKind =
  | 'error'
  | 'warning'
  | 'suspect'
  | 'inherited'
  | 'corrected'
  | 'neutral'
  | 'uncertain'
  | 'sound'
  | 'unscored';

/** How a step or a whole trace is drawn, in every view alike. */
export interface Mark extends ScoreCaveats, Partial<Pick<TraceReport, 'scoreNote' | 'decidedBy'>> {
  readonly kind: MarkKind;
  /** From 0 to 99; null where no number is shown. */
  readonly points: number | null;
  readonly range: Range;
}

export const MARK_SYMBOLS: Readonly<Record<MarkKind, string>> = {
  error: '✗',
  warning: '✗',
  suspect: '?',
  inherited: '↳',
  corrected: '↺',
  neutral: '○',
  uncertain: '·',
  sound: '✓',
  unscored: '–',
};

export const AGGREGATE_MEANINGS: Readonly<Record<Aggregate, string>> = {
  calibrated: 'the chance that the whole trace is sound',
  product: 'the product of the step scores',
  min: 'the lowest step score',
  last: "the last step's score",
};

const LABEL_KINDS: Readonly<Record<Label, MarkKind>> = {
  correct: 'sound',
  uncertain: 'uncertain',
  neutral: 'neutral',
  incorrect: 'warning',
  unscored: 'unscored',
};

const DECIDERS: Readonly<Record<EvidenceSource, string>> = {
  check: 'by a check',
  judge: 'by the judge',
  scorer: 'by the scorer',
};

export function stepMarks(trace: TraceReport): Mark[] {
  const suspects = stepsToLookAt(trace);
  return trace.steps.map((step, index) => stepMark(step, suspects.includes(index)));
}

const FAULTS: readonly MarkKind[] = ['error', 'warning', 'suspect'];

/** The one to show where several steps share a place. */
export function worstMark(marks: readonly Mark[]): Mark {
  const standing = ({ kind, points }: Mark): number =>
    FAULTS.includes(kind)
      ? FAULTS.indexOf(kind) - FAULTS.length
      : kind === 'sound' || kind === 'uncertain'
        ? (points ?? 0)
        : 100;
  return marks.reduce((worst, mark) => (standing(mark) < standing(worst) ? mark : worst));
}

/** `isSuspect` if it is among its trace's `stepsToLookAt`. */
export function stepMark(step: StepReport, isSuspect = false): Mark {
  const kind = isSuspect ? 'suspect' : stepKind(step);
  // The number of a dismissed finding would go on accusing the step, and a suspect's would read as its guilt.
  const points = kind === 'inherited' || isSuspect || step.decidedBy === null ? null : pointsOf(step.score);
  return { kind, points, range: step.range, ...(step.isStandIn && { isStandIn: true }) };
}

export function traceMark(trace: TraceReport): Mark {
  const { range, scoreNote, decidedBy, isStandIn, isUncalibrated, isUserCalibrated } = trace;
  return {
    ...scoreMark(trace),
    range,
    scoreNote,
    decidedBy,
    ...(isStandIn && { isStandIn }),
    ...(isUncalibrated && { isUncalibrated }),
    ...(isUserCalibrated && { isUserCalibrated }),
  };
}

/** Nothing but the checks has spoken on its steps. */
export function isBeyondScorer({
  steps,
}: {
  readonly steps: readonly Pick<StepReport, 'score' | 'decidedBy'>[];
}): boolean {
  return (
    steps.some(({ score }) => score === null) &&
    steps.every(({ decidedBy }) => decidedBy === null || decidedBy === 'check')
  );
}

/** Where to look for the cause of a wrong answer that no finding explains, the likeliest first. */
export function stepsToLookAt({ outcome, suspects, findings }: TraceReport): number[] {
  const isExplained = findings.some(({ severity }) => severity !== 'info');
  return outcome === 'incorrect' && !isExplained ? suspects.map(({ step }) => step) : [];
}

/** For a list of traces, which knows no more of them. */
export function scoreMark(trace: Pick<TraceReport, 'score' | 'severity' | 'label'>): Omit<Mark, 'range'> {
  const isDismissed = trace.score === 0 && trace.label === 'uncertain';
  return {
    kind: faultKind(trace) ?? LABEL_KINDS[trace.label],
    points: isDismissed ? null : pointsOf(trace.score),
  };
}

/** Such as "✓ 97" or "↳". */
export function markText({ kind, points }: Omit<Mark, 'range'>): string {
  return points === null ? MARK_SYMBOLS[kind] : `${MARK_SYMBOLS[kind]} ${points}`;
}

/** From 0 to 1: how green to draw a ✓. At even odds it is grey, since "no error found" is then no comfort. */
export function greenness({ points }: Pick<Mark, 'points'>): number {
  return Math.min(1, Math.max(0, ((points ?? 0) - 50) / 35));
}

/** What a trace's number means. */
export function scoreText(
  { points, scoreNote, decidedBy, isStandIn, isUncalibrated, isUserCalibrated }: Mark,
  { aggregate, scorer }: Pick<Report, 'aggregate' | 'scorer'>,
): string {
  if (points === null && decidedBy)
    return 'Its score of 0 rests on a finding that is dismissed or turned down.';
  if (points === null) return `The trace is not scored. ${scoreNote ?? ''}`.trim();
  if (aggregate === 'calibrated' && (decidedBy === 'check' || decidedBy === 'judge'))
    return `Score ${points} of 100: ${AGGREGATE_MEANINGS[aggregate]}, ${DECIDERS[decidedBy]}.`;
  const isRaw = isUncalibrated && !isStandIn;
  const meaning = AGGREGATE_MEANINGS[isRaw && aggregate === 'calibrated' ? 'min' : aggregate];
  const scale = isUserCalibrated ? ', calibrated to your labels' : isRaw ? ', uncalibrated' : '';
  const source = isStandIn ? `built-in, standing in for ${scorer}` : scorer + scale;
  return `Score ${points} of 100: ${meaning} (scorer: ${source}).`;
}

/** The step's standing in words, such as "incorrect, by the judge" or "builds on step 2". */
export function verdictText(step: StepReport, isSuspect = false): string {
  if (isSuspect) return step.decidedBy === 'judge' ? 'suspect, though the judge passed it' : 'suspect';
  const kind = stepKind(step);
  if (kind === 'inherited') return `builds on step ${(step.buildsOn ?? 0) + 1}`;
  if (kind === 'corrected') return `corrected in step ${(step.correctedBy ?? 0) + 1}`;
  if (kind === 'unscored') return 'not scored';
  const isClaim = step.label !== 'neutral' || step.decidedBy === 'judge';
  return isClaim && step.decidedBy !== null ? `${step.label}, ${DECIDERS[step.decidedBy]}` : step.label;
}

function stepKind(step: StepReport): MarkKind {
  const fault = faultKind(step);
  if (fault) return fault;
  if (step.buildsOn !== null) return 'inherited';
  if (step.correctedBy !== null) return 'corrected';
  return LABEL_KINDS[step.label];
}

function faultKind({ severity }: Pick<StepReport, 'severity'>): MarkKind | null {
  return severity === 'error' || severity === 'warning' ? severity : null;
}

/** A probability is never shown as 100, which would read as a proof. */
export function pointsOf(score: number | null): number | null {
  return score === null ? null : Math.min(99, Math.round(score * 100));
}
