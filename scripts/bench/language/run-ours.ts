import { readFileSync } from 'node:fs';
import { loadTokenizer } from '../../../server/src/models/onnx/convert/tokenizer';
import { Decoder } from '../../../server/src/models/onnx/language/decoder';
import type { Segment } from '../../../server/src/models/onnx/activations';
import { likeliest, logSumExp } from '../../../server/src/models/onnx/language/sampling';
import { bestSeconds, enter, peakBytes, type OurResult } from './contest';

enter(async ({ threads, rounds, prompt, newTokens, converted, reference }): Promise<OurResult> => {
  const tokenizer = await loadTokenizer(converted);
  const decoder = await Decoder.open(converted, { threads });
  const { hiddenSize, vocabularySize } = decoder.manifest;
  let states: Float32Array = new Float32Array();
  const read = async (...segments: Segment[]): Promise<void> => {
    for await (const reading of decoder.read(segments)) states = reading.states.at(-1) ?? states;
  };
  const nextToken = async (): Promise<number[]> =>
    likeliest(await decoder.vocabularyLogits(states.subarray(-hiddenSize)), 1);
  const forget = (): Promise<void> => read();

  const prefillSeconds = await bestSeconds(rounds, forget, () => read(prompt).then(nextToken));
  const decodeSeconds = await bestSeconds(
    rounds,
    () => read(prompt),
    async () => {
      for (let token = 0; token < newTokens; token++) {
        states = (await decoder.append(await nextToken())).states.at(-1) ?? states;
      }
    },
  );
  const peak = peakBytes();

  const size = Math.floor(prompt.length / 11);
  const problemAndSteps = Array.from({ length: 11 }, (_, part) =>
    prompt.slice(part * size, (part + 1) * size),
  );
  const edited = problemAndSteps.with(
    -1,
    [...tokenizer.encode('No.'), ...prompt.slice(0, size)].slice(0, size),
  );
  const tenStepsSeconds = await bestSeconds(rounds, forget, () => read(...edited));
  const rescoreSeconds = await bestSeconds(
    rounds,
    () => read(...problemAndSteps),
    () => read(...edited),
  );

  await read(prompt);
  const expected = new Float32Array(new Uint8Array(readFileSync(reference)).buffer);
  const divergences: number[] = [];
  for (const at of prompt.keys()) {
    const logits = await decoder.vocabularyLogits(states.subarray(at * hiddenSize, (at + 1) * hiddenSize));
    divergences.push(divergence(expected.subarray(at * vocabularySize, (at + 1) * vocabularySize), logits));
  }
  return { prefillSeconds, decodeSeconds, peakBytes: peak, tenStepsSeconds, rescoreSeconds, divergences };
});

function divergence(logprobs: Float32Array, logits: Float32Array): number {
  const total = logSumExp(logits);
  return logprobs.reduce(
    (sum, logprob, token) => sum + Math.exp(logprob) * (logprob - (logits[token] ?? 0) + total),
    0,
  );
}
