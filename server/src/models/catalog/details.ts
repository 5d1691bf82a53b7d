import type { ModelDetails, ModelUse } from '../../protocol/models';
import type { Precision } from '../onnx/convert/describe';
import type { Inspection } from '../store/inspect';
import type { Conversion } from '../store/obtain';
import type { Entry } from '../store/model-directory';
import { hubSourceNamed, sourceNamed, type ModelSource } from '../store/source';
import type { OwnModel } from './own-model';
import { OWN_MODELS } from './own-models';
import { publicModel } from './public-models';

/** What a name stands for. */
export interface NamedModel {
  readonly name: string;
  readonly source: ModelSource;
  readonly conversion: Conversion;
  readonly own: OwnModel | null;
}

const MOST_CARD_RESULTS = 3;

/** Throws if the name can be no model's. */
export function modelNamed(name: string, precision?: Precision): NamedModel {
  const own = OWN_MODELS.get(name) ?? null;
  const source = (own && hubSourceNamed(own.source)) ?? sourceNamed(name);
  return { name: own ? name : source.name, source, conversion: own?.conversion ?? { precision }, own };
}

export function useOf(recipe: string, own: OwnModel | null): ModelUse {
  return recipe === 'causal' && !own ? 'judge' : 'scorer';
}

/** Of a model in the store, or of one that is yet to be downloaded or converted. */
export function detailsOf({ name, source, own }: NamedModel, found: Entry | Inspection): ModelDetails {
  const isReady = 'fingerprint' in found;
  const { recipe, parameters, memoryBytes, origin, licence, results } = found;
  const onCard = `${results.slice(0, MOST_CARD_RESULTS).join(', ')}, as its publisher reports`;
  return {
    name,
    use: useOf(recipe, own),
    source: source.kind === 'hub' ? source.id : source.name,
    revision: source.kind === 'hub' ? origin : null,
    licence,
    accuracy: own?.accuracy ?? publicModel(name)?.accuracy ?? (results.length > 0 ? onCard : null),
    parameters,
    downloadBytes: isReady ? 0 : found.downloadBytes,
    diskBytes: isReady ? found.diskBytes : found.convertedBytes,
    memoryBytes,
    isReady,
  };
}
