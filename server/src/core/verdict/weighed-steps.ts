import type { EvidenceSource } from '../../protocol/report';
import type { Evidence, StepRelations } from '../checks/evidence';
import { checks } from '../checks/registry';
import { LONGEST_TEXT } from '../maths/read/statements';
import { groupBy } from '../text/group-by';
import type { Finding } from '../trace/finding';
import type { Reasoning, StepLabel } from '../trace/trace';
import { verdictAt, type JudgeVerdict, type Judged } from './judge-verdict';
import { DEFAULT_WARNING_THRESHOLD, EVEN_ODDS } from './limits';
import type { StepScore, TraceScores } from './scorer';

/** A step as the strongest evidence about it has it. */
export interface WeighedStep extends StepScore, StepRelations {
  readonly text: string;
  readonly decidedBy: EvidenceSource | null;
  /** What a proof or a judge says. Null where only weaker evidence speaks. */
  readonly ruling: StepLabel | null;
  /** What the scorer gave, whoever decided. */
  readonly estimate: number | null;
  /** A check has proved something in it false, however little that matters. */
  readonly hasSlip: boolean;
  /** The judge failed on it, or stopped before it. */
  readonly isUnjudged: boolean;
  /** It only introduces an answer from documents, or declines to give one. */
  readonly claimsNothing: boolean;
}

type Decision = StepScore & Pick<WeighedStep, 'decidedBy' | 'ruling'>;

export const TOO_LONG_TO_CHECK = `The step has over ${LONGEST_TEXT.toLocaleString('en')} characters, so it was not checked.`;

const PROVING_RULES = new Set(checks.flatMap(({ rule }) => (rule?.severity === 'error' ? rule.id : [])));

/** A proof goes before a judge, a judge before a check's warning, and that before the scorer. */
export function weighSteps(
  reasoning: Reasoning,
  evidence: Evidence,
  scores: TraceScores,
  judged: Judged = [],
): WeighedStep[] {
  requireProbability(scores.sound, 'the trace');
  if (scores.steps.length !== reasoning.steps.length) {
    throw new RangeError(
      `The scorer gave ${scores.steps.length} scores for ${reasoning.steps.length} steps.`,
    );
  }
  const findingsAt = groupBy(evidence.findings, ({ place }) => place);
  return scores.steps.map((given, index) => {
    const [text, findings] = [reasoning.steps[index]?.text ?? '', findingsAt.get(index) ?? []];
    const { buildsOn = null, correctedBy = null } = evidence.steps[index] ?? {};
    const scored = usableScore(text, given);
    requireProbability(scored.score, `step ${index + 1}`);
    return {
      text,
      buildsOn,
      correctedBy,
      estimate: scored.score,
      claimsNothing: evidence.support?.get(index)?.claimsNothing === true,
      isUnjudged: typeof judged[index] === 'string',
      hasSlip: findings.some(({ rule }) => PROVING_RULES.has(rule)),
      ...decide(scored, findings, correctedBy !== null, verdictAt(judged, index)),
    };
  });
}

/** Whether the step answers for itself: it is neither taken back later nor a mere heir to an earlier error. */
export function stands({ buildsOn, correctedBy }: StepRelations): boolean {
  return correctedBy === null && buildsOn === null;
}

/** By a proof or a judge, and for good. */
export function isRuledWrong(step: WeighedStep): boolean {
  return step.ruling === 'incorrect' && stands(step);
}

export function isPassed({ ruling }: WeighedStep): boolean {
  return ruling === 'correct' || ruling === 'neutral';
}

function usableScore(text: string, scored: StepScore): StepScore {
  if (text.length > LONGEST_TEXT) return { score: null, reasons: [], note: TOO_LONG_TO_CHECK };
  return text.trim() === '' ? { score: null, reasons: [], note: 'The step is empty.' } : scored;
}

function decide(
  scored: StepScore,
  findings: readonly Finding[],
  isCorrected: boolean,
  judged: JudgeVerdict | null,
): Decision {
  const instead = (score: number, decidedBy: EvidenceSource, ruling: StepLabel | null): Decision => {
    const reasons = scored.score === null ? [] : [`The scorer gives it ${pointsText(scored.score)}.`];
    return { score, decidedBy, ruling, reasons, note: null };
  };
  const has = (severity: Finding['severity']): boolean => findings.some((each) => each.severity === severity);
  if (isCorrected || has('error')) return instead(0, 'check', 'incorrect');
  if (judged) return instead(judgeScore(judged), 'judge', judged.verdict);
  if (has('warning')) return instead(Math.min(scored.score ?? 1, DEFAULT_WARNING_THRESHOLD), 'check', null);
  return { ...scored, decidedBy: scored.score === null ? null : 'scorer', ruling: null };
}

/** The majority is the verdict, so a tie, or tokens that lean the other way, must not give a number that says otherwise. */
function judgeScore({ verdict, probability }: JudgeVerdict): number {
  if (verdict === 'incorrect') return probability < EVEN_ODDS ? probability : DEFAULT_WARNING_THRESHOLD;
  return probability > EVEN_ODDS ? probability : 1 - DEFAULT_WARNING_THRESHOLD;
}

export function pointsText(score: number): string {
  return `${Math.min(99, Math.round(score * 100))} of 100`;
}

function requireProbability(score: number | null, subject: string): void {
  if (score === null || (score >= 0 && score <= 1)) return;
  throw new RangeError(`The scorer gave ${subject} the score ${score}, which is not a probability.`);
}
