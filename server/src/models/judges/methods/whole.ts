import { allStepsTogether, type Method } from './method';
import { traceMaterial } from '../prompts/material';
import { verdictQuestion } from './verdict-question';

export const IN_ORDER =
  'Go through them in order and leave none out. Verify each against the problem and the steps before it. A right final answer does not excuse a wrong step.';

/** After ThinkPRM: one chain of thought judges every step. */
export const whole: Method = {
  groups: allStepsTogether,
  question: (inquiry) =>
    verdictQuestion(inquiry, { material: traceMaterial(inquiry.reasoning, inquiry), approach: IN_ORDER }),
};
