import type { GivenLabels, StepLabel } from '../../core/trace/trace';
import { firstOf, flagOf, itemsOf, numberOf, textOf, type MaybeValue, type Value } from '../tree/value';

/** The labels beside a list of steps: one for each step, the index of the first error (−1 for none), or both. */
export function labelsIn(record: Value, stepCount: number): GivenLabels | null {
  const listed = itemsOf(firstOf(record, 'step_labels', 'labels'));
  const each = listed.length === stepCount && stepCount > 0 ? listed.map(listedLabel(listed)) : null;
  const index = numberOf(firstOf(record, 'first_error', 'label'));
  if (index === undefined || !Number.isInteger(index) || index < -1 || index >= stepCount) {
    return each && labelsOfSteps(each);
  }
  const implied = (step: number): StepLabel | null =>
    index < 0 || step < index ? 'correct' : step === index ? 'incorrect' : null;
  return {
    steps: each ?? Array.from({ length: stepCount }, (_, step) => implied(step)),
    firstError: index < 0 ? null : index,
  };
}

export function labelsOfSteps(steps: readonly (StepLabel | null)[]): GivenLabels | null {
  if (steps.every((label) => label === null)) return null;
  return { steps, firstError: steps.includes('incorrect') ? steps.indexOf('incorrect') : null };
}

/** PRM800K's scale: 1, 0 for neutral and −1. */
export function ratingLabel(rating: MaybeValue): StepLabel | null {
  return RATINGS.get(textOf(rating) ?? '') ?? null;
}

const RATINGS = new Map<string, StepLabel>([
  ['1', 'correct'],
  ['0', 'neutral'],
  ['-1', 'incorrect'],
  ['+', 'correct'],
  ['-', 'incorrect'],
  ['correct', 'correct'],
  ['neutral', 'neutral'],
  ['incorrect', 'incorrect'],
]);

export function flagLabel(flag: MaybeValue): StepLabel | null {
  const sound = flagOf(flag);
  return sound === undefined ? null : sound ? 'correct' : 'incorrect';
}

function listedLabel(labels: readonly Value[]): (label: Value) => StepLabel | null {
  return labels.some((label) => label.type === 'boolean') ? flagLabel : ratingLabel;
}
