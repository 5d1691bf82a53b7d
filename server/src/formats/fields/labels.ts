import type { GivenLabels, StepLabel } from '../../core/trace/trace';
import type { Value } from '../tree/value';

/** The labels beside a list of steps: one for each step, the index of the first error (−1 for none), or both. */
export function labelsIn(record: Value, stepCount: number): GivenLabels | null {
  const listed = record.firstOf('step_labels', 'labels').items;
  const labelOf = listed.some(({ type }) => type === 'boolean') ? flagLabel : ratingLabel;
  const each = listed.length === stepCount ? listed.map(labelOf) : null;
  const index = record.firstOf('first_error', 'label').number;
  if (index === undefined || !Number.isInteger(index) || index < -1 || index >= stepCount)
    return each && labelsOfSteps(each);
  const implied = (_: unknown, step: number): StepLabel | null =>
    index < 0 || step < index ? 'correct' : step === index ? 'incorrect' : null;
  return { steps: each ?? Array.from({ length: stepCount }, implied), firstError: index < 0 ? null : index };
}

export function labelsOfSteps(steps: readonly (StepLabel | null)[]): GivenLabels | null {
  if (steps.every((label) => label === null)) return null;
  return { steps, firstError: steps.includes('incorrect') ? steps.indexOf('incorrect') : null };
}

export function flagLabel({ flag }: Value): StepLabel | null {
  return flag === undefined ? null : flag ? 'correct' : 'incorrect';
}

/** On PRM800K's scale, or as a sign or a word. */
export function ratingLabel({ text = '' }: { readonly text?: string }): StepLabel | null {
  if (['1', '+', 'correct'].includes(text)) return 'correct';
  if (['-1', '-', 'incorrect'].includes(text)) return 'incorrect';
  return ['0', 'neutral'].includes(text) ? 'neutral' : null;
}
