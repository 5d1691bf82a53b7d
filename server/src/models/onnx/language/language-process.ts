// The entry of a language model's process. It does one job at a time, and looks for a cancellation between runs.
import { freemem } from 'node:os';
import { convertModel } from '../convert/convert';
import { readModelManifest } from '../convert/manifest';
import { loadTokenizer, type TextTokenizer } from '../convert/tokenizer';
import { reasonOf } from '../../../core/errors';
import { Decoder } from './decoder';
import { generate } from './generate';
import type { FromProcess, JobListener, JobRequest, Jobs, ToProcess } from './jobs';
import { StepScorer } from './step-scorer';

const OUT_OF_MEMORY = /bad_alloc|failed to allocate|allocation failed/i;

let decoder: Decoder | undefined;
let tokenizer: TextTokenizer | undefined;
let scorer: StepScorer | undefined;
let current: AbortController | undefined;

const WORK: {
  [Kind in keyof Jobs]: (
    request: JobRequest<Kind>,
    listener: JobListener<Kind>,
  ) => Promise<Jobs[Kind]['result']>;
} = {
  convert: ({ input, folder }, { signal, onNews }) =>
    convertModel(input.source, folder, { ...input.options, signal, onProgress: onNews }),
  async read(request, { signal, onNews }) {
    for await (const reading of (await decoderFor(request)).read(request.input, signal)) onNews(reading);
    return null;
  },
  async score(request, { signal, onNews }) {
    scorer ??= new StepScorer(await decoderFor(request), await loadTokenizer(request.folder));
    for await (const score of scorer.score(request.input, signal)) onNews(score);
    return null;
  },
  async generate(request, { signal, onNews }) {
    tokenizer ??= await loadTokenizer(request.folder);
    return generate(await decoderFor(request), tokenizer, request.input, { signal, onText: onNews });
  },
};

process.on('disconnect', () => process.exit());
process.on('message', (message: ToProcess) => {
  if (message === 'cancel') current?.abort();
  else void serve(message);
});

async function serve<Kind extends keyof Jobs>(request: JobRequest<Kind>): Promise<void> {
  const send = (message: FromProcess<Kind>): void => void process.send?.(message);
  current = new AbortController();
  try {
    const result = await WORK[request.kind](request, {
      signal: current.signal,
      onNews: (news) => send({ news }),
    });
    send({ result });
  } catch (error) {
    const reason = reasonOf(error);
    const message = OUT_OF_MEMORY.test(reason) ? 'There is too little memory for the model.' : reason;
    const { code, path } = error as NodeJS.ErrnoException;
    send({ failure: { message, code, path } });
  }
}

async function decoderFor({ folder, threads }: JobRequest): Promise<Decoder> {
  // Elsewhere, what is free leaves out the memory that the system would give up.
  if (!decoder && process.platform === 'linux') {
    const [needed, free] = [(await readModelManifest(folder)).memoryBytes, freemem()];
    const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
    if (needed > free) {
      throw new Error(
        `The model needs about ${gigabytes(needed)} of memory, and ${gigabytes(free)} is free.`,
      );
    }
  }
  return (decoder ??= await Decoder.open(folder, { threads }));
}
