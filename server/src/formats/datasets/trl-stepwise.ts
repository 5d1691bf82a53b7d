import { partsOf, type Draft } from '../draft';
import { referenceIn } from '../fields/guess';
import { flagLabel, labelsOfSteps } from '../fields/labels';
import type { Value } from '../tree/value';

/** TRL's stepwise supervision. Its `completions` are the steps of one solution, not alternatives. */
export function readTrlStepwise(record: Value): Draft[] | null {
  const parts =
    record.at('labels').items.length > 0 ? partsOf('step', record.at('completions').passages) : [];
  if (parts.length === 0) return null;
  const labels = labelsOfSteps(parts.map((_, index) => flagLabel(record.at('labels', index))));
  return [{ problem: record.at('prompt').passage, parts, references: referenceIn(record).passages, labels }];
}
