import { builtinModelFolder } from '../runtime/installation';
import { builtinScorer } from '../scorers/builtin';
import type { ModelRunner } from '../scorers/model-runner';
import type { Scorer } from '../scorers/scorer';

/** The scorer that `--model` names. */
export function scorerNamed(model: string, runner: ModelRunner): Scorer {
  if (model === 'builtin') return builtinScorer(runner, builtinModelFolder);
  throw new Error(`The model "${model}" is not available. This version has only "builtin".`);
}
