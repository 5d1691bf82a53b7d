import { z } from 'zod';

const positive = z.number().positive();

/** `rope_parameters`, or `rope_scaling` as transformers called it before version 5. */
export const ropeSettings = z.object({
  rope_type: z.string().nullish(),
  type: z.string().nullish(),
  rope_theta: positive.nullish(),
  partial_rotary_factor: positive.nullish(),
  factor: positive.nullish(),
  original_max_position_embeddings: positive.nullish(),
  low_freq_factor: positive.nullish(),
  high_freq_factor: positive.nullish(),
  attention_factor: positive.nullish(),
  beta_fast: positive.nullish(),
  beta_slow: positive.nullish(),
  mscale: z.number().nullish(),
  mscale_all_dim: z.number().nullish(),
  truncate: z.boolean().nullish(),
});

type Settings = z.infer<typeof ropeSettings> & { readonly rope_theta: number };

/** How positions turn queries and keys. */
export interface Rope {
  /** Radians a token, for each pair of a head's dimensions. */
  readonly frequencies: number[];
  /** Multiplies the sines and cosines. */
  readonly amplitude: number;
}

export function ropeOf(settings: Settings, headSize: number, contextTokens: number): Rope {
  if ((settings.partial_rotary_factor ?? 1) !== 1) {
    throw new Error('The option partial_rotary_factor is not supported.');
  }
  const plain = Array.from({ length: headSize / 2 }, (_, i) => settings.rope_theta ** ((-2 * i) / headSize));
  const trainedTokens = settings.original_max_position_embeddings ?? contextTokens;
  const factor = settings.factor ?? contextTokens / trainedTokens;
  /** Slows each frequency by the factor, to the degree from 0 to 1 that `share` gives. */
  const slowed = (share: (frequency: number, pair: number) => number): number[] =>
    plain.map((frequency, pair) => {
      const slow = Math.min(1, Math.max(0, share(frequency, pair)));
      return frequency * (1 - slow + slow / factor);
    });

  const type = settings.rope_type ?? settings.type ?? 'default';
  switch (type) {
    case 'default':
      return { frequencies: plain, amplitude: 1 };
    case 'linear':
      return { frequencies: slowed(() => 1), amplitude: 1 };
    case 'llama3': {
      const [low, high] = [settings.low_freq_factor ?? 1, settings.high_freq_factor ?? 4];
      const turns = (frequency: number): number => (trainedTokens * frequency) / (2 * Math.PI);
      return { frequencies: slowed((frequency) => (high - turns(frequency)) / (high - low)), amplitude: 1 };
    }
    case 'yarn': {
      const [first, last] = yarnRamp(settings, headSize, trainedTokens);
      const frequencies = slowed((_, pair) => (pair - first) / (last - first || 0.001));
      return { frequencies, amplitude: settings.attention_factor ?? yarnAmplitude(settings, factor) };
    }
    default:
      throw new Error(`The rope type "${type}" is not supported; default, linear, llama3 and yarn are.`);
  }
}

/** The pairs between which YaRN goes from the plain frequency to the slowed one. */
function yarnRamp(settings: Settings, headSize: number, trainedTokens: number): [number, number] {
  const pairThatTurns = (turns: number): number =>
    (headSize * Math.log(trainedTokens / (turns * 2 * Math.PI))) / (2 * Math.log(settings.rope_theta));
  const [first, last] = [pairThatTurns(settings.beta_fast ?? 32), pairThatTurns(settings.beta_slow ?? 1)];
  const isWhole = settings.truncate ?? true;
  return [
    Math.max(0, isWhole ? Math.floor(first) : first),
    Math.min(headSize - 1, isWhole ? Math.ceil(last) : last),
  ];
}

function yarnAmplitude({ mscale, mscale_all_dim: divisor }: Settings, factor: number): number {
  const gain = (weight: number): number => 1 + 0.1 * weight * Math.log(Math.max(1, factor));
  return mscale && divisor ? gain(mscale) / gain(divisor) : gain(1);
}
