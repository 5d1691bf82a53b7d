import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const line = z.object({ slope: z.number(), intercept: z.number() });

/** How one domain's raw outputs become probabilities, and the limits chosen for those. */
const calibration = z.object({
  /** From a step's output to the log-odds that it is wrong. */
  step: line,
  /** From the log-odds that the weakest steps are all sound to the log-odds that the trace is. */
  trace: line,
  thresholds: z.object({ guess: z.number(), soundWeight: z.number(), warning: z.number() }),
});

const network = z.object({
  file: z.string(),
  features: z.array(z.string()),
  /** For each feature, the values that the trees compare it with, in rising order. */
  splits: z.array(z.array(z.number().transform(Math.fround))),
  /** How many of a trace's lowest scores its own score rests on. */
  weakestSteps: z.int().positive(),
  domains: z.object({ maths: calibration, other: calibration }),
});

const manifest = z.object({ version: z.literal(1), builtin: network, blind: network });

export type Line = z.infer<typeof line>;
export type Network = z.infer<typeof network>;
export type Manifest = z.infer<typeof manifest>;

export async function readManifest(folder: string): Promise<Manifest> {
  const file = path.join(folder, 'manifest.json');
  const parsed = manifest.safeParse(JSON.parse(await readFile(file, 'utf8')));
  if (parsed.success) return parsed.data;
  throw new Error(
    `${file} is not a model manifest that this version can read: ${z.prettifyError(parsed.error)}`,
  );
}
