import type { LanguageModelClient } from '../onnx/language/client';
import type { Conversion } from '../store/obtain';
import type { ModelRunner } from '../onnx/model-runner';
import type { Scorer } from '../../core/verdict/scorer';

/** A scorer that we ship the head of, over a language model that is downloaded on request. */
export interface OwnModel {
  /** What reports call the scorer. */
  readonly id: string;
  /** A hub id, pinned as `id@commit`. */
  readonly source: string;
  readonly conversion: Conversion;
  readonly summary: string;
  /** A sentence that also says whose figure it is. */
  readonly accuracy: string;
  scorer(folder: string, runtime: ScorerRuntime): Scorer | Promise<Scorer>;
}

export interface ScorerRuntime {
  readonly runner: ModelRunner;
  readonly languageModels: LanguageModelClient;
}
