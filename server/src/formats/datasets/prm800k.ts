import type { StepLabel } from '../../core/trace/trace';
import type { JsonFormat } from '../format';
import {
  at,
  itemsOf,
  numberOf,
  passageOf,
  passagesOf,
  textOf,
  type MaybeValue,
  type Value,
} from '../tree/value';
import { labelsOfSteps, ratingLabel } from './labels';

/** Phase 2 rates a solution written beforehand, up to its first error. Phase 1 builds one step by step. */
export const prm800k: JsonFormat = {
  read: (record) => {
    const rated = itemsOf(at(record, 'label', 'steps'));
    const problem = passageOf(at(record, 'question', 'problem'));
    if (!problem || at(record, 'label', 'steps')?.type !== 'list') return null;
    const written = itemsOf(at(record, 'question', 'pre_generated_steps'));
    const steps =
      written.length > 0
        ? written.map((text, index) => ({ text, label: ratingOf(text, rated[index]) }))
        : rated.map(takenStep);
    const found = steps.flatMap(({ text, label }) => passagesOf(text).map((passage) => ({ passage, label })));
    const labels = found.map(({ label }) => label);
    // A labeller who gave up before any error has not shown the solution to be clean.
    const settled = labels.includes('incorrect') || !labels.includes(null);
    return [
      {
        problem,
        parts: found.map(({ passage }) => ({ kind: 'step', text: passage })),
        references: passagesOf(at(record, 'question', 'ground_truth_answer')),
        labels: settled ? labelsOfSteps(labels) : null,
      },
    ];
  },
};

function ratingOf(text: Value, step: MaybeValue): StepLabel | null {
  const completions = itemsOf(at(step, 'completions'));
  const same = completions.find((each) => textOf(at(each, 'text')) === textOf(text));
  return ratingLabel(at(same ?? completions[0], 'rating'));
}

/** The chosen completion, else the labeller's own, else the first of those that were all turned down. */
function takenStep(step: Value): { text: MaybeValue; label: StepLabel | null } {
  const chosen = numberOf(at(step, 'chosen_completion'));
  const human = at(step, 'human_completion');
  if (chosen === undefined && human) return { text: at(human, 'text') ?? human, label: 'correct' };
  const completion = at(step, 'completions', chosen ?? 0);
  return { text: at(completion, 'text'), label: ratingLabel(at(completion, 'rating')) };
}
