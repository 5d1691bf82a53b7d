import { loadTokenizer } from '../onnx/convert/tokenizer';
import { builtinModelFolder } from '../onnx/installation';
import type { LanguageModelClient } from '../onnx/language/client';
import { builtinScorer } from '../scorers/builtin';
import { READER_CONVERSION, readerOver, type ReadSteps } from '../scorers/reader/impressions';
import { READER_ID, readerScorer } from '../scorers/reader/reader';
import type { OwnModel } from './own-model';

export const READER: OwnModel = {
  id: READER_ID,
  source: 'HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951',
  conversion: READER_CONVERSION,
  summary: 'The built-in model, corrected by a small language model that reads the steps.',
  accuracy: 'By our own measure, step AUC 0.872 against the built-in 0.858 on 437 ProcessBench traces.',
  async scorer(folder, { runner, languageModels }) {
    const builtin = builtinScorer(runner, builtinModelFolder);
    return readerScorer(builtin, await readerIn(folder, languageModels), builtinModelFolder);
  },
};

export async function readerIn(folder: string, client: LanguageModelClient): Promise<ReadSteps> {
  return readerOver({
    tokenizer: await loadTokenizer(folder),
    read: (segments, options) => client.read(folder, segments, options),
  });
}
