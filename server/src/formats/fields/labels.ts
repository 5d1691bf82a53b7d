import { sourceSpan, type Passage } from '../../core/text/passage';
import { contains, overlaps, type Span } from '../../core/text/span';
import type { GivenLabels, Step, StepLabel } from '../../core/trace/trace';
import { Unreadable } from '../record';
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

/** A label that was given to a whole message. */
export interface MessageLabel {
  readonly span: Span;
  readonly label: StepLabel | null;
}

/** `step_labels` beside a conversation, by the position of each message: a list, or an object with positions for keys. */
export function messageLabelsIn(record: Value, messages: readonly Value[]): MessageLabel[] | undefined {
  const given = record.at('step_labels');
  if (given.type !== 'object' && given.items.length !== messages.length) return undefined;
  return messages.map(({ span }, index) => {
    const value = given.at(index).or(given.at(String(index)));
    return { span, label: value.type === 'boolean' ? flagLabel(value) : ratingLabel(value) };
  });
}

/** Each step takes the label of its message. */
export function labelsByMessage(
  steps: readonly Step[],
  messages: readonly MessageLabel[],
): GivenLabels | null {
  const holders = steps.map((step) => messages.find(({ span }) => contains(span, sourceSpan(step))));
  const labels = labelsOfSteps(holders.map((message) => message?.label ?? null));
  const wrong = holders[labels?.firstError ?? -1];
  return labels && wrong ? { ...labels, firstErrorUntil: holders.lastIndexOf(wrong) } : labels;
}

/** `unsupported` lists stretches of the response, each with a `start` and an `end` that count code points. */
export function unsupportedIn(record: Value, response: Passage | undefined): Span[] | undefined {
  const listed = record.at('unsupported');
  if (!response || listed.type !== 'list' || !listed.items.every((item) => item.has('start')))
    return undefined;
  const points = listed.items.length > 0 ? Array.from(response.text) : [];
  return listed.items.map((item) => {
    const [start = NaN, end = NaN] = [item.at('start').number, item.at('end').number];
    if (!(start >= 0 && start <= end && start <= points.length))
      throw new Unreadable('A span in "unsupported" is not within the response.', {
        offset: item.span.start,
      });
    const offsetOf = (point: number): number => points.slice(0, point).join('').length;
    return sourceSpan(response, { start: offsetOf(start), end: offsetOf(end) });
  });
}

/** A step of the reply is wrong if any of it lies in one of the spans. */
export function labelsBySpan(steps: readonly Step[], wrong: readonly Span[]): GivenLabels | null {
  const labelOf = (step: Step): StepLabel =>
    wrong.some((span) => overlaps(span, sourceSpan(step))) ? 'incorrect' : 'correct';
  return labelsOfSteps(steps.map((step) => (step.channel === 'reply' ? labelOf(step) : null)));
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
