import type { Draft } from '../draft';
import type { Value } from '../tree/value';

/** One try at a task is called `7@2`, as a later epoch of an Inspect sample is. */
export function trialOf(
  task: Value,
  trial: Value,
  scope: Value,
): Pick<Draft, 'id' | 'taskId' | 'taskScope' | 'trial'> {
  const id =
    task.text === undefined || trial.number === undefined ? task.text : `${task.text}@${trial.number}`;
  return { id, taskId: task.text, taskScope: scope.text, trial: trial.number };
}
