import { availableParallelism } from 'node:os';
import type { ChatReply } from '../../../protocol/chat';
import type { StepScore } from '../../../core/verdict/scorer';
import type { ConvertOptions } from '../convert/convert';
import type { ConvertedModel } from '../convert/manifest';
import { JobQueue } from './job-queue';
import type { GenerationRequest, JobListener, Jobs } from './jobs';
import type { Activations, Segment } from '../activations';
import type { StepsToScore } from '../recipes';

/** More gain little, since the weights have to come from memory. */
const MAX_THREADS = 8;

/** Runs converted models, each in a process of its own, so that none waits for another or for the built-in one. */
export class LanguageModelClient {
  readonly #threads: number;
  readonly #queues = new Map<string, JobQueue>();

  /** `threads` is about the number of physical cores by default. */
  constructor({ threads }: { readonly threads?: number } = {}) {
    const cores = availableParallelism();
    this.#threads = threads ?? Math.min(MAX_THREADS, cores <= 4 ? cores : Math.max(4, Math.floor(cores / 2)));
  }

  /** Null while no process runs that model. */
  pidOf(folder: string): number | null {
    return this.#queues.get(folder)?.pid ?? null;
  }

  /** `Decoder.read`: a reading for each segment, with the cached start of the last call reused. */
  async read(
    folder: string,
    segments: readonly Segment[],
    {
      signal,
      onSegment,
    }: { signal?: AbortSignal; onSegment?: (reading: Activations, index: number) => void } = {},
  ): Promise<Activations[]> {
    const readings: Activations[] = [];
    const onNews = (reading: Activations): void => {
      readings.push(reading);
      onSegment?.(reading, readings.length - 1);
    };
    await this.#run('read', folder, segments, { signal, onNews });
    return readings;
  }

  /** A reward model's score for each step. `onSteps` gets those so far whenever there is one more. */
  async score(
    folder: string,
    steps: StepsToScore,
    { signal, onSteps }: { signal?: AbortSignal; onSteps?: (soFar: StepScore[]) => void } = {},
  ): Promise<StepScore[]> {
    const scores: StepScore[] = [];
    const onNews = (score: StepScore): void => {
      scores.push(score);
      onSteps?.([...scores]);
    };
    await this.#run('score', folder, steps, { signal, onNews });
    return scores;
  }

  /** A causal model's reply. `onText` gets each piece as it is written, and at times an empty one as a sign of life. */
  generate(
    folder: string,
    request: GenerationRequest,
    { signal, onText }: { signal?: AbortSignal; onText?: (piece: string) => void } = {},
  ): Promise<ChatReply> {
    return this.#run('generate', folder, request, { signal, onNews: (piece) => onText?.(piece) });
  }

  /** Ends every process. A later call starts another. */
  stop(): void {
    for (const queue of this.#queues.values()) queue.stop();
  }

  #run<Kind extends keyof Jobs>(
    kind: Kind,
    folder: string,
    input: Jobs[Kind]['input'],
    listener: JobListener<Kind>,
  ): Promise<Jobs[Kind]['result']> {
    const queue = this.#queues.get(folder) ?? new JobQueue();
    this.#queues.set(folder, queue);
    return queue.run({ kind, folder, input, threads: this.#threads }, listener);
  }
}

/** `convertModel` in a process of its own, which leaves this one responsive and takes its memory with it. */
export async function convertInSubprocess(
  source: string,
  target: string,
  { signal, onProgress, ...options }: ConvertOptions = {},
): Promise<ConvertedModel> {
  const queue = new JobQueue();
  try {
    const request = { kind: 'convert', folder: target, input: { source, options }, threads: 1 } as const;
    return await queue.run(request, { signal, onNews: (fraction) => onProgress?.(fraction) });
  } finally {
    queue.stop();
  }
}
