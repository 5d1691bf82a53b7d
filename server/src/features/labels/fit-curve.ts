import { logOdds, type Curve } from '../../core/verdict/calibration';
import type { Prediction } from '../../core/statistics/statistics';

interface Point {
  readonly x: number;
  readonly target: number;
}

const MOST_ROUNDS = 100;
const SMALLEST_STRIDE = 1e-10;
/** Keeps a round solvable when all the scores are equal. */
const RIDGE = 1e-9;

/** Platt's method: logistic regression on softened targets, so that labels that the scores part cleanly still give a finite slope. */
export function fitCurve(predictions: readonly Prediction[]): Curve {
  const sound = predictions.filter(({ isSound }) => isSound).length;
  const wrong = predictions.length - sound;
  const points = predictions.map(({ score, isSound }) => ({
    x: logOdds(score),
    target: isSound ? (sound + 1) / (sound + 2) : 1 / (wrong + 2),
  }));
  let curve: Curve = { slope: 0, intercept: Math.log((sound + 1) / (wrong + 1)) };
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const better = improved(curve, points);
    if (!better) break;
    curve = better;
  }
  return curve;
}

/** Newton's step, halved until it lowers the loss. Null once none does. */
function improved(curve: Curve, points: readonly Point[]): Curve | null {
  let [bySlope, byIntercept, xx, x1, ones] = [0, 0, RIDGE, 0, RIDGE];
  for (const { x, target } of points) {
    const chance = 1 / (1 + Math.exp(-(curve.slope * x + curve.intercept)));
    const weight = chance * (1 - chance);
    bySlope += (chance - target) * x;
    byIntercept += chance - target;
    xx += weight * x * x;
    x1 += weight * x;
    ones += weight;
  }
  const determinant = xx * ones - x1 * x1;
  const loss = lossOf(curve, points);
  for (let stride = 1; stride > SMALLEST_STRIDE; stride /= 2) {
    const next = {
      slope: curve.slope - (stride * (ones * bySlope - x1 * byIntercept)) / determinant,
      intercept: curve.intercept - (stride * (xx * byIntercept - x1 * bySlope)) / determinant,
    };
    if (lossOf(next, points) < loss) return next;
  }
  return null;
}

function lossOf({ slope, intercept }: Curve, points: readonly Point[]): number {
  return points.reduce((loss, { x, target }) => {
    const odds = slope * x + intercept;
    return loss + Math.max(odds, 0) + Math.log1p(Math.exp(-Math.abs(odds))) - target * odds;
  }, 0);
}
