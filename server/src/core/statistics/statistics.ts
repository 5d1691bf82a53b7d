import { groupBy } from '../text/group-by';

/** A predicted probability that something is sound, and whether it was. */
export interface Prediction {
  readonly score: number;
  readonly isSound: boolean;
}

const CALIBRATION_BINS = 10;

/** The chance that a sound item outscores a wrong one, ties counting half. Null unless there are both. */
export function areaUnderCurve(predictions: readonly Prediction[]): number | null {
  const ascending = predictions.toSorted((a, b) => a.score - b.score);
  let wrongBelow = 0;
  let wins = 0;
  for (const tied of groupBy(ascending, ({ score }) => score).values()) {
    const wrong = tied.filter(({ isSound }) => !isSound).length;
    wins += (tied.length - wrong) * (wrongBelow + wrong / 2);
    wrongBelow += wrong;
  }
  const pairs = wrongBelow * (predictions.length - wrongBelow);
  return pairs === 0 ? null : wins / pairs;
}

export function brierScore(predictions: readonly Prediction[]): number | null {
  return mean(predictions.map(({ score, isSound }) => (score - Number(isSound)) ** 2));
}

/** The gap between score and outcome, averaged over ten bins of equal width by their size. */
export function calibrationError(predictions: readonly Prediction[]): number | null {
  if (predictions.length === 0) return null;
  const gaps = binsOf(predictions).map((bin) =>
    Math.abs(sum(bin.map(({ score, isSound }) => score - Number(isSound)))),
  );
  return sum(gaps) / predictions.length;
}

/** Those of ten bins of equal width that hold anything, in rising order. */
export function binsOf(predictions: readonly Prediction[]): Prediction[][] {
  // As in scikit-learn, a score on an edge falls in the lower bin.
  const bins = groupBy(predictions, ({ score }) => Math.max(1, Math.ceil(score * CALIBRATION_BINS)));
  return [...bins].sort(([a], [b]) => a - b).map(([, bin]) => bin);
}

export function share<Item>(items: readonly Item[], holds: (item: Item) => boolean): number | null {
  return mean(items.map((item) => Number(holds(item))));
}

export function mean(values: readonly number[]): number | null {
  return values.length === 0 ? null : sum(values) / values.length;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
