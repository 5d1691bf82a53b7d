import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { SURPRISE_FEATURES, surpriseFeatures, type WrittenNumber } from './surprise';

/** Weights on the log-odds that a step is wrong. */
const headSchema = z.object({
  version: z.literal(1),
  intercept: z.number(),
  /** On the built-in model's log-odds, which bring in the checks' evidence. */
  builtin: z.number(),
  surprise: z.record(z.enum(SURPRISE_FEATURES), z.number()),
  probe: z.array(z.number()),
});

export type Head = z.infer<typeof headSchema>;

export async function readHead(modelFolder: string): Promise<Head> {
  return headSchema.parse(JSON.parse(await readFile(path.join(modelFolder, 'reader.json'), 'utf8')));
}

/** Makes the step's score as a function of its numbers, so that each number's part can be measured. */
export function scoreBy(
  head: Head,
  builtinScore: number,
  state: Float32Array,
): (numbers: readonly WrittenNumber[]) => number {
  if (state.length !== head.probe.length) throw new RangeError("The reader's head does not fit this model.");
  const rest =
    head.intercept + head.builtin * Math.log((1 - builtinScore) / builtinScore) + dot(head.probe, state);
  const weights = SURPRISE_FEATURES.map((name) => head.surprise[name] ?? 0);
  return (numbers) => 1 / (1 + Math.exp(rest + dot(weights, surpriseFeatures(numbers))));
}

function dot(weights: readonly number[], values: ArrayLike<number>): number {
  return weights.reduce((sum, weight, at) => sum + weight * (values[at] ?? 0), 0);
}
