export interface Benchmark {
  readonly name: string;
  /** It installs or downloads something large, so it runs only when named. */
  readonly isOnRequest?: boolean;
  run(setup: Setup): Promise<Figure[]>;
}

export interface Setup {
  /** An empty folder, removed afterwards. */
  readonly folder: string;
  /** Multiplies every size. Targets hold only at 1. */
  readonly scale: number;
  /** ProcessBench as JSONL, if the user has it. */
  readonly processBench: string | undefined;
}

export interface Figure {
  readonly label: string;
  readonly value: number;
  readonly unit: string;
  readonly target?: { readonly atMost: number } | { readonly atLeast: number };
}

export const MEGABYTE = 1_000_000;

export function memoryFigure(label: string, peakBytes: number): Figure {
  return { label: `${label}, peak memory`, value: peakBytes / MEGABYTE, unit: 'MB', target: { atMost: 600 } };
}
