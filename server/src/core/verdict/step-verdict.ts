import type { Label } from '../../protocol/report';
import type { StepRelations } from '../checks/evidence';
import type { Finding } from '../trace/finding';
import { EVEN_ODDS } from './limits';
import { RECHECK_DIRECTIVE } from './warnings';
import { stands, type WeighedStep } from './weighed-steps';

const RESULT_OR_CLAIM =
  /[=<>≤≥≈≡]|\\(?:boxed|approx|equiv|[lg]eq?)\b|\b(?:is|are|equals?|gives?|gets?)\s+[$\\(-]{0,4}\d/i;
const PLAN_OR_PAUSE =
  /^[\W\d]{0,12}(?:step \d+\W+)?(?:(?:ok(?:ay)?|alright|so|now|first|next|then|but)\W+){0,3}(?:let me|let['’]s|let us|(?:i|we)(?:['’]ll| will| need to| should| want to)|to (?:solve|find|determine)|wait|hmm+)\b/i;
const TRIAL = /^[\W\d]{0,12}(?:step \d+\W+)?(?:suppose|assume|what if|(?:let me |let['’]s )?try)\b/i;

/** `tick` is the score from which the scorer's word is enough to call a step correct. */
export function labelOf(step: WeighedStep, findings: readonly Finding[], tick: number): Label {
  if (step.score === null) return 'unscored';
  if (findings.some(({ severity }) => severity !== 'info')) return 'incorrect';
  if (step.buildsOn !== null) return 'uncertain';
  if (step.ruling !== null) return step.ruling;
  if (step.claimsNothing || onlyExplores(step.text)) return 'neutral';
  const isEarned = step.decidedBy === 'scorer' && !step.hasSlip && !step.isUnjudged && step.note === null;
  return isEarned && step.score >= tick ? 'correct' : 'uncertain';
}

export function directiveOf(step: WeighedStep, findings: readonly Finding[]): string | null {
  const gravest =
    findings.find(({ severity }) => severity === 'error') ??
    findings.find(({ severity }) => severity === 'warning');
  if (gravest) return gravest.directive;
  if (step.buildsOn !== null)
    return `Fix step ${step.buildsOn + 1} first, then redo this step with its result.`;
  if (findings[0]) return findings[0].directive;
  return isDoubted(step) ? RECHECK_DIRECTIVE : null;
}

/** With or without a warning. */
export function isDoubted(step: StepRelations & { readonly score: number | null }): boolean {
  return stands(step) && step.score !== null && step.score < EVEN_ODDS;
}

/** Planning, pausing and trying a candidate are neither right nor wrong. */
export function onlyExplores(text: string): boolean {
  return TRIAL.test(text) || (PLAN_OR_PAUSE.test(text) && !RESULT_OR_CLAIM.test(text));
}
