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

export function detailsOfEntry(model: NamedModel, entry: Entry): ModelDetails {
  const { parameters, diskBytes, memoryBytes } = entry;
  const sizes = { parameters, downloadBytes: 0, diskBytes, memoryBytes };
  return { ...identity(model, entry.recipe, entry), ...sizes, isReady: true };
}

export function detailsOfInspection(model: NamedModel, inspection: Inspection): ModelDetails {
  const { recipe, parameters, convertedBytes, memoryBytes } = inspection.description;
  const sizes = {
    parameters,
    downloadBytes: inspection.downloadBytes,
    diskBytes: convertedBytes,
    memoryBytes,
  };
  return { ...identity(model, recipe, inspection), ...sizes, isReady: false };
}

function identity(
  { name, source, own }: NamedModel,
  recipe: string,
  { origin, licence, results }: Pick<Inspection, 'origin' | 'licence' | 'results'>,
): Pick<ModelDetails, 'name' | 'use' | 'source' | 'revision' | 'licence' | 'accuracy'> {
  const onCard = `${results.slice(0, MOST_CARD_RESULTS).join(', ')}, as its publisher reports`;
  return {
    name,
    use: useOf(recipe, own),
    source: source.kind === 'hub' ? source.id : source.name,
    revision: source.kind === 'hub' ? origin : null,
    licence,
    accuracy: own?.accuracy ?? publicModel(name)?.accuracy ?? (results.length > 0 ? onCard : null),
  };
}
