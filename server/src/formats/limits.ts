const MEGABYTE = 1024 * 1024;

/** A million tokens of text take about 4 MB, so real records are far below these. */
export const LIMITS = {
  recordBytes: 64 * MEGABYTE,
  nesting: 200,
  /** Of one trace, whose steps are checked together and take about 200 times their size. */
  steps: 25_000,
  reasoningCharacters: 2_000_000,
  decompressedBytes: 16 * 1024 * MEGABYTE,
  /** Of Parquet, decompressed. A row group is held in memory whole. */
  rowGroupBytes: 1024 * MEGABYTE,
  /** Logs shrink by a factor of 5 to 50. */
  compressionRatio: 500,
} as const;

export const TOO_LARGE = `This record is larger than the limit of ${LIMITS.recordBytes / MEGABYTE} MB.`;
export const RUN_IN_PARTS = `The runs here are larger than the limit of ${LIMITS.recordBytes / MEGABYTE} MB, so what follows is read apart from what came before.`;
export const TOO_DEEP = `This record is nested deeper than the limit of ${LIMITS.nesting} levels.`;
export const TOO_LONG = `This trace is longer than the limit of ${LIMITS.steps} steps or ${LIMITS.reasoningCharacters / 1e6} million characters.`;
