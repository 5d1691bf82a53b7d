/** A scorer without thresholds of its own takes a step below this for wrong. */
export const EVEN_ODDS = 0.5;

/** A calibrated score below this is a doubt that is right 3 times in 5. */
export const DEFAULT_WARNING_THRESHOLD = 0.4;

/** Public models put their own verdict at even odds, and small ones are often wrong there, so a warning takes more. */
export const UNCALIBRATED_WARNING_THRESHOLD = 0.2;

/** For a scorer whose first errors nobody has counted. It is a cautious choice, not a fitted one. */
export const DEFAULT_TICK_THRESHOLD = 0.9;

export const MAX_WARNINGS = 3;

export const MAX_SUSPECTS = 3;

/** A wrong answer within this share of its reference may only have been rounded on the way. */
export const NEAR_MISS = 0.01;
