import type { Aggregate, EvidenceSource } from '../../protocol/report';
import type { StepRelations } from '../checks/evidence';
import type { Finding } from '../trace/finding';
import type { TraceScores } from './scorer';
import { isPassed, isRuledWrong, stands, TOO_LONG_TO_CHECK, type WeighedStep } from './weighed-steps';

export interface TraceScore {
  readonly score: number | null;
  readonly decidedBy: EvidenceSource | null;
  /** Why there is no score. */
  readonly scoreNote: string | null;
}

type ScoredStep = Pick<StepRelations, 'correctedBy'> & { readonly score: number | null };

/** The chance that the whole trace is sound, by the strongest evidence about it. */
export function soundness(
  steps: readonly WeighedStep[],
  findings: readonly Finding[],
  { sound, noTraceScore }: TraceScores,
): TraceScore {
  const by = (decidedBy: EvidenceSource, score: number): TraceScore => ({
    score,
    decidedBy,
    scoreNote: null,
  });
  const none = (scoreNote: string): TraceScore => ({ score: null, decidedBy: null, scoreNote });
  if (findings.some(({ severity }) => severity === 'error')) return by('check', 0);
  const standing = steps.filter((step) => stands(step) && step.text.trim() !== '');
  const [wrong, open] = [standing.filter(isRuledWrong), standing.filter((step) => !isPassed(step))];
  if (wrong.length > 0) return by('judge', lowest(wrong));
  if (standing.length > 0 && open.length === 0) return by('judge', lowest(standing));

  if (open.some(({ note }) => note === TOO_LONG_TO_CHECK)) return none('A step is too long to check.');
  if (noTraceScore !== undefined) return none(noTraceScore);
  if (steps.every(({ estimate }) => estimate === null) || (sound === null && open.every(isUnscored)))
    return none(open.find(({ note }) => note !== null)?.note ?? 'It has no step to score.');
  // Without a probability for the whole trace, the minimum does not punish length.
  if (sound === null) return by('scorer', lowest(open));
  // The scorer's doubts about the steps that a judge passed are taken out of its figure.
  const passed = standing.filter(isPassed).reduce((product, { estimate }) => product * (estimate ?? 1), 1);
  const estimate = passed < 1 ? Math.max(sound, Math.min(sound / passed || 0, lowest(open))) : sound;
  const warned = lowest(open.filter(({ decidedBy }) => decidedBy === 'check'));
  return warned < estimate ? by('check', warned) : by('scorer', estimate);
}

/** A slip that the trace takes back does not count against it. */
export function combineSteps(
  steps: readonly ScoredStep[],
  aggregate: Exclude<Aggregate, 'calibrated'>,
): number | null {
  const scores = steps.flatMap(({ score, correctedBy }) => (correctedBy === null ? (score ?? []) : []));
  return combineScores(scores, aggregate);
}

export function combineScores(
  scores: readonly number[],
  aggregate: Exclude<Aggregate, 'calibrated'>,
): number | null {
  if (scores.length === 0) return null;
  switch (aggregate) {
    case 'product':
      return scores.reduce((product, score) => product * score);
    case 'min':
      return scores.reduce((least, score) => Math.min(least, score));
    case 'last':
      return scores.at(-1) ?? null;
  }
}

function lowest(steps: readonly WeighedStep[]): number {
  return steps.reduce((least, { score }) => Math.min(least, score ?? 1), 1);
}

function isUnscored({ score }: WeighedStep): boolean {
  return score === null;
}
