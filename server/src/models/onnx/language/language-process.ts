// The entry of a language model's process. It does one job at a time, and looks for a cancellation between runs.
import { freemem } from 'node:os';
import type { StepScore } from '../../../core/verdict/scorer';
import type { Activations, Segment } from '../activations';
import { convertModel, type ConvertOptions } from '../convert/convert';
import { readModelManifest } from '../convert/manifest';
import type { StepsToScore } from '../convert/recipes';
import { loadTokenizer, type TextTokenizer } from '../convert/tokenizer';
import { serve, type JobOptions } from '../jobs';
import { Decoder } from './decoder';
import { generate, type GenerationRequest } from './generate';
import { StepScorer } from './step-scorer';

/** The folder is the converted model's. */
const [folder = '', threads] = process.argv.slice(2);

let decoder: Decoder | undefined;
let tokenizer: TextTokenizer | undefined;
let scorer: StepScorer | undefined;

const jobs = {
  convert: ({ source, ...options }: ConvertOptions & { source: string }, job: JobOptions<number>) =>
    convertModel(source, folder, { ...options, ...job }),
  async read(segments: readonly Segment[], { signal, onProgress }: JobOptions<Activations>) {
    decoder ??= await openDecoder();
    for await (const activations of decoder.read(segments, signal)) onProgress(activations);
  },
  async score(steps: StepsToScore, { signal, onProgress }: JobOptions<StepScore>) {
    scorer ??= new StepScorer((decoder ??= await openDecoder()), await loadTokenizer(folder));
    for await (const score of scorer.score(steps, signal)) onProgress(score);
  },
  async generate(request: GenerationRequest, { signal, onProgress }: JobOptions<string>) {
    tokenizer ??= await loadTokenizer(folder);
    return generate((decoder ??= await openDecoder()), tokenizer, request, { signal, onText: onProgress });
  },
};

export type LanguageJobs = typeof jobs;

serve(jobs);

async function openDecoder(): Promise<Decoder> {
  const [needed, free] = [(await readModelManifest(folder)).memoryBytes, freemem()];
  const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  // Elsewhere, what is free leaves out the memory that the system would give up.
  if (process.platform === 'linux' && needed > free)
    throw new Error(`The model needs about ${gigabytes(needed)} of memory, and ${gigabytes(free)} is free.`);
  return Decoder.open(folder, { threads: Number(threads) });
}
