/** Below even odds a step is not called correct, and a scorer without thresholds of its own takes it for wrong. */
export const EVEN_ODDS = 0.5;

/** A calibrated score below this is a doubt that is right 3 times in 5. */
export const DEFAULT_WARNING_THRESHOLD = 0.4;

/** Public models put their own verdict at even odds, and small ones are often wrong there, so a warning takes more. */
export const UNCALIBRATED_WARNING_THRESHOLD = 0.2;

export const MAX_WARNINGS = 3;
