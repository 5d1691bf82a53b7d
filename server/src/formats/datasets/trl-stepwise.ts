import type { JsonFormat } from '../format';
import { referenceIn } from '../home-made/guess-fields';
import { at, itemsOf, passageOf, passagesOf } from '../tree/value';
import { flagLabel, labelsOfSteps } from './labels';

/** TRL's stepwise supervision. Its `completions` are the steps of one solution, not alternatives. */
export const trlStepwise: JsonFormat = {
  read: (record) => {
    const steps = passagesOf(at(record, 'completions'));
    const labels = itemsOf(at(record, 'labels'));
    if (steps.length === 0 || labels.length === 0) return null;
    return [
      {
        problem: passageOf(at(record, 'prompt')),
        parts: steps.map((text) => ({ kind: 'step', text })),
        references: passagesOf(referenceIn(record)),
        labels: labelsOfSteps(steps.map((_, index) => flagLabel(labels[index]))),
      },
    ];
  },
};
