import type { Rule } from '../checks/report/check';
import type { Outcome } from '../../protocol/report';
import type { Finding } from '../trace/finding';
import type { StatedConfidence } from '../trace/stated-confidence';

/** From here up, a wrong answer is reported as a confident one. */
const CONFIDENT = 0.8;

/** It is about the outcome, so it is no error or warning: those judge the steps. */
export const confidentlyWrong: Omit<Rule, 'example'> = {
  id: 'confidently-wrong',
  title: 'Is sure of a wrong answer',
  severity: 'info',
  summary: `The trace says that it is at least ${100 * CONFIDENT}% sure of an answer that is wrong.`,
};

/** 1 or 0 for a right or wrong answer; null where that is not known. */
export function correctnessOf(outcome: Outcome): number | null {
  return outcome === 'correct' ? 1 : outcome === 'incorrect' || outcome === 'no-answer' ? 0 : null;
}

/** RLCR's reward, from −1 to 1: correctness less the squared error of the stated confidence. */
export function confidenceReward(confidence: number | null, outcome: Outcome): number | null {
  const correctness = correctnessOf(outcome);
  return confidence === null || correctness === null ? null : correctness - (confidence - correctness) ** 2;
}

export function isConfidentlyWrong(confidence: number, outcome: Outcome): boolean {
  return confidence >= CONFIDENT && correctnessOf(outcome) === 0;
}

export function confidenceFindings(confidence: StatedConfidence | null, outcome: Outcome): Finding[] {
  if (confidence === null || !isConfidentlyWrong(confidence.value, outcome)) return [];
  const { place, span, value } = confidence;
  return [
    {
      rule: confidentlyWrong.id,
      severity: confidentlyWrong.severity,
      place,
      span,
      message: `The trace is ${Number((100 * value).toFixed(1))}% sure of an answer that is ${outcome === 'no-answer' ? 'missing' : 'wrong'}.`,
      directive: 'Have the model say what could be wrong with its answer before it states a confidence.',
      fix: null,
    },
  ];
}
