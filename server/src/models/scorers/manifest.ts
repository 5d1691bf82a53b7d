import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { DOMAINS } from './features/domain';

const line = z.object({ slope: z.number(), intercept: z.number() });

/** How one domain's raw outputs become probabilities, and the limits chosen for those. */
const calibration = z.object({
  /** From a step's output to the log-odds that it is wrong. */
  step: line,
  /** Weights on the logarithms of a trace's expected errors and of its rate of hesitation. */
  trace: z.object({
    /** How many of its lowest scores count; all, if null. */
    weakest: z.int().positive().nullable(),
    errors: z.number(),
    hesitation: z.number(),
    intercept: z.number(),
  }),
  thresholds: z.object({ guess: z.number(), soundWeight: z.number(), warning: z.number(), tick: z.number() }),
});

const network = z.object({
  file: z.string(),
  features: z.array(z.string()),
  /** For each feature, the values that the trees compare it with, in rising order. */
  splits: z.array(z.array(z.number().transform(Math.fround))),
  domains: z.record(z.enum(DOMAINS), calibration),
});

const manifest = z.object({ version: z.literal(2), builtin: network, blind: network });

export type Calibration = z.infer<typeof calibration>;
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
