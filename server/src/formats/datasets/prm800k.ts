import type { StepLabel } from '../../core/trace/trace';
import type { Draft, Part } from '../draft';
import { labelsOfSteps, ratingLabel } from '../fields/labels';
import type { Value } from '../tree/value';

/** Phase 2 rates a solution written beforehand, up to its first error. Phase 1 builds one step by step. */
export function readPrm800k(record: Value): Draft[] | null {
  const rated = record.at('label', 'steps');
  const problem = record.at('question', 'problem').passage;
  if (!problem || rated.type !== 'list') return null;
  const written = record.at('question', 'pre_generated_steps').items;
  const steps =
    written.length > 0
      ? written.map((text, index) => ({ text, label: ratingOf(text, rated.at(index, 'completions')) }))
      : rated.items.map(takenStep);
  const found = steps.flatMap(({ text, label }) => text.passages.map((text) => ({ text, label })));
  const parts = found.map(({ text }): Part => ({ kind: 'step', text }));
  const labels = found.map(({ label }) => label);
  // A labeller who gave up before any error has not shown the solution to be clean.
  const settled = labels.includes('incorrect') || !labels.includes(null);
  const references = record.at('question', 'ground_truth_answer').passages;
  return [{ problem, parts, references, labels: settled ? labelsOfSteps(labels) : null }];
}

function ratingOf({ text }: Value, completions: Value): StepLabel | null {
  const same = completions.items.find((each) => each.at('text').text === text);
  return ratingLabel((same ?? completions.at(0)).at('rating'));
}

/** The chosen completion, else the labeller's own, else the first of those that were all turned down. */
function takenStep(step: Value): { text: Value; label: StepLabel | null } {
  const chosen = step.at('chosen_completion').number;
  const human = step.at('human_completion');
  if (chosen === undefined && human.exists) return { text: human.at('text').or(human), label: 'correct' };
  const completion = step.at('completions', chosen ?? 0);
  return { text: completion.at('text'), label: ratingLabel(completion.at('rating')) };
}
