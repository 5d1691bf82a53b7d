import type { SuggestedModel } from '../../protocol/models';
import { OWN_MODELS } from './own-models';

interface PublicModel extends SuggestedModel {
  /** What followed each step in training, where that is not a line break. */
  readonly stepSeparator?: string;
}

const published = (f1: number, by: string): string => `ProcessBench F1 ${f1}, as published by ${by}`;

const PUBLIC_MODELS: readonly PublicModel[] = [
  {
    name: 'Qwen/Qwen2.5-Math-PRM-7B',
    use: 'scorer',
    summary: 'strong at maths; needs a workstation',
    accuracy: published(73.5, 'Qwen'),
  },
  {
    name: 'HuggingFaceH4/Qwen2.5-Math-1.5B-Instruct-PRM-0.2',
    use: 'scorer',
    summary: 'small; for maths',
    accuracy: published(39.8, 'Hugging Face (the mean of four subsets)'),
    stepSeparator: '\n\n',
  },
  {
    name: 'GenPRM/GenPRM-1.5B',
    use: 'judge',
    summary: 'small; analyses each step of maths',
    accuracy: published(57.3, 'its authors, who also let it run code'),
    method: 'genprm',
  },
  {
    name: 'launch/ThinkPRM-1.5B',
    use: 'judge',
    summary: 'small; thinks through the whole trace',
    accuracy: null,
    method: 'thinkprm',
  },
];

export const SUGGESTED_MODELS: readonly SuggestedModel[] = [
  ...Array.from(OWN_MODELS, ([name, own]): PublicModel => ({ ...own, name, use: 'scorer' })),
  ...PUBLIC_MODELS,
].map(({ name, use, summary, accuracy, method }) => ({ name, use, summary, accuracy, method }));

/** At any revision. */
export function publicModel(name: string): PublicModel | undefined {
  return PUBLIC_MODELS.find((model) => model.name.toLowerCase() === name.split('@')[0]?.toLowerCase());
}
