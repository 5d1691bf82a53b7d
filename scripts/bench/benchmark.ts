export interface Benchmark {
  readonly name: string;
  /** It runs only when named. */
  readonly isOnRequest?: boolean;
  /** It runs this checkout's source, so there is no baseline to put beside it. */
  readonly usesSource?: boolean;
  run(setup: Setup): Promise<Figure[]>;
}

export interface Setup {
  /** The dist/ of the build to measure. */
  readonly dist: string;
  /** An empty folder, removed afterwards. */
  readonly folder: string;
  /** Multiplies every size. */
  readonly scale: number;
  /** The public data sets, as JSONL files. */
  readonly data: Readonly<Record<'processbench' | 'contest', string>>;
}

export interface Figure {
  /** The same for every build, since it pairs their figures. */
  readonly label: string;
  /** A word or two says why there is no number. */
  readonly value: number | string;
  readonly unit: string;
}

export const MEGABYTE = 1_000_000;

export function memoryFigure(label: string, peakBytes: number): Figure {
  return { label: `${label}, peak memory`, value: peakBytes / MEGABYTE, unit: 'MB' };
}
