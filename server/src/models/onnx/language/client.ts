import { availableParallelism } from 'node:os';
import type { ChatReply } from '../../../protocol/chat';
import type { StepScore } from '../../../core/verdict/scorer';
import type { ConvertOptions } from '../convert/convert';
import type { ConvertedModel } from '../convert/describe';
import type { StepsToScore } from '../convert/recipes';
import type { Activations, Segment } from '../activations';
import { Subprocess } from '../subprocess';
import type { GenerationRequest } from './generate';
import type { LanguageJobs } from './language-process';

type ReadOptions = { signal?: AbortSignal; onSegment?: (activations: Activations, index: number) => void };

/** More gain little, since the weights have to come from memory. */
const MAX_THREADS = 8;
/** A model that nobody has used for this long gives its memory back. */
const IDLE_MS = 15 * 60_000;

/** Runs converted models, each in a process of its own, so that none waits for another or for the built-in one. */
export class LanguageModelClient {
  readonly #threads: number;
  readonly #processes = new Map<string, Subprocess<LanguageJobs>>();

  /** `threads` is about the number of physical cores by default. */
  constructor({ threads }: { readonly threads?: number } = {}) {
    const cores = availableParallelism();
    this.#threads = threads ?? Math.min(MAX_THREADS, cores <= 4 ? cores : Math.max(4, Math.floor(cores / 2)));
  }

  /** Null while no process runs that model. */
  pidOf(folder: string): number | null {
    return this.#processes.get(folder)?.pid ?? null;
  }

  /** `Decoder.read`: the activations of each segment, with the cached start of the last call reused. */
  async read(
    folder: string,
    segments: readonly Segment[],
    options: ReadOptions = {},
  ): Promise<Activations[]> {
    const all: Activations[] = [];
    const onProgress = (each: Activations): void => {
      all.push(each);
      options.onSegment?.(each, all.length - 1);
    };
    await this.#processFor(folder).run('read', segments, { signal: options.signal, onProgress });
    return all;
  }

  /** A reward model's score for each step. `onSteps` gets those so far whenever there is one more. */
  async score(
    folder: string,
    steps: StepsToScore,
    { signal, onSteps }: { signal?: AbortSignal; onSteps?: (soFar: StepScore[]) => void } = {},
  ): Promise<StepScore[]> {
    const scores: StepScore[] = [];
    const onProgress = (score: StepScore): void => {
      scores.push(score);
      onSteps?.([...scores]);
    };
    await this.#processFor(folder).run('score', steps, { signal, onProgress });
    return scores;
  }

  /** A causal model's reply. `onText` gets each piece as it is written, and at times an empty one as a sign of life. */
  generate(
    folder: string,
    request: GenerationRequest,
    { signal, onText }: { signal?: AbortSignal; onText?: (piece: string) => void } = {},
  ): Promise<ChatReply> {
    return this.#processFor(folder).run('generate', request, { signal, onProgress: onText });
  }

  /** Ends every process. A later call starts another. */
  stop(): void {
    for (const each of this.#processes.values()) each.stop();
  }

  #processFor(folder: string): Subprocess<LanguageJobs> {
    const found = this.#processes.get(folder) ?? languageProcess(folder, this.#threads);
    this.#processes.set(folder, found);
    return found;
  }
}

/** `convertModel` in a process of its own, which leaves this one responsive and takes its memory with it. */
export function convertInSubprocess(
  source: string,
  target: string,
  { signal, onProgress, ...options }: ConvertOptions = {},
): Promise<ConvertedModel> {
  const converter = languageProcess(target, 1);
  return converter
    .run('convert', { source, ...options }, { signal, onProgress })
    .finally(() => converter.stop());
}

function languageProcess(folder: string, threads: number): Subprocess<LanguageJobs> {
  return new Subprocess({
    entry: 'models/onnx/language/language-process',
    name: "The language model's process",
    args: [folder, String(threads)],
    concurrency: 1,
    idleMs: IDLE_MS,
  });
}
