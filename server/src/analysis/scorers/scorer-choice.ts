import { version } from '../../../../package.json';
import { unlessAborted } from '../../core/signals';
import type { Scorer } from '../../core/verdict/scorer';
import { modelNamed, type NamedModel } from '../../models/catalog/details';
import { obtainFor, type ModelOptions } from '../../models/catalog/local-models';
import type { ScorerRuntime } from '../../models/catalog/own-model';
import { publicModel } from '../../models/catalog/public-models';
import { withCircuitBreaker } from '../../models/catalog/with-circuit-breaker';
import { builtinModelFolder } from '../../models/onnx/installation';
import { rewardModelScorer } from '../../models/scorers/reward-scorer';
import { vllmScorer } from '../../models/scorers/vllm';
import { folderFingerprint } from '../../models/store/source';
import type { Endpoint } from '../../protocol/endpoints';
import { BUILTIN_MODEL } from '../../protocol/models';
import { withScoreCache } from './score-cache';

export interface ScorerOptions extends ModelOptions {
  /** A vLLM server. The model's name is then the one that the server gives it. */
  readonly endpoint?: Endpoint;
  /** What follows each step for a TRL model. The default is what it is known to be trained with, else a line break. */
  readonly stepSeparator?: string;
  /** Is told of each trace that a local model has finished, and whether more of the same call are to come. */
  readonly onScored?: (isBusy: boolean) => void;
}

export interface ChosenScorer extends Scorer {
  /** Gets the model now, not at the first trace. Rejects with the reason if it cannot be had. */
  readonly prepare?: () => Promise<unknown>;
}

/** The scorer that `--model` names. Throws if the name can be no model's. */
export function scorerNamed(
  name: string,
  runtime: ScorerRuntime & { readonly builtin: Scorer },
  options: ScorerOptions,
): ChosenScorer {
  if (options.endpoint) return vllmScorer({ ...options.endpoint, model: name });
  if (name === BUILTIN_MODEL) return runtime.builtin;
  const model = modelNamed(name, options.precision);
  // A calibration goes by this name, and a shell's completion ends a folder's with a slash.
  const id = model.own?.id ?? name.replace(/(?<=.)[\\/]$/, '');
  // A failure is kept too, or each trace would start the download again.
  let loaded: Promise<Scorer> | undefined;
  const prepare = (): Promise<Scorer> => (loaded ??= load(id, model, runtime, options));
  return {
    id,
    prepare,
    score: async (inputs, signal, onSteps) =>
      (await unlessAborted(prepare(), signal)).score(inputs, signal, onSteps),
  };
}

async function load(
  id: string,
  model: NamedModel,
  runtime: ScorerRuntime,
  options: ScorerOptions,
): Promise<Scorer> {
  const { folder, fingerprint } = await obtainFor('scorer', model, options);
  const separator = options.stepSeparator ?? publicModel(model.name)?.stepSeparator;
  const [scorer, alsoReads] = model.own
    ? [await model.own.scorer(folder, runtime), await folderFingerprint(builtinModelFolder)]
    : [rewardModelScorer(runtime.languageModels, { id, folder, separator }), separator];
  const maker = JSON.stringify([version, fingerprint, alsoReads]);
  return withScoreCache(withCircuitBreaker(scorer), maker, options.onScored);
}
