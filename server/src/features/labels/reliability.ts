import { confidenceReward, isConfidentlyWrong } from '../../core/verdict/confidence';
import type { ConfidenceMeasures, Reliability } from '../../protocol/trust';
import { shareInterval } from '../../core/statistics/intervals';
import {
  areaUnderCurve,
  binsOf,
  brierScore,
  calibrationError,
  mean,
  share,
  type Prediction,
} from '../../core/statistics/statistics';

export function reliabilityOf(predictions: readonly Prediction[]): Reliability {
  const reliability = binsOf(predictions).map((bin) => {
    const observed = share(bin, ({ isSound }) => isSound) ?? 0;
    const predicted = mean(bin.map(({ score }) => score)) ?? 0;
    return { count: bin.length, predicted, observed, interval: shareInterval(observed, bin.length) };
  });
  return { brier: brierScore(predictions), ece: calibrationError(predictions), reliability };
}

/** Each prediction is a trace's stated confidence, and whether its answer was right. */
export function confidenceMeasures(stated: readonly Prediction[]): ConfidenceMeasures | null {
  if (stated.length === 0) return null;
  const outcomes = stated.map(({ score, isSound }) => [score, isSound ? 'correct' : 'incorrect'] as const);
  return {
    traces: stated.length,
    accuracy: share(stated, ({ isSound }) => isSound),
    meanConfidence: mean(stated.map(({ score }) => score)),
    auc: areaUnderCurve(stated),
    reward: mean(outcomes.flatMap((each) => confidenceReward(...each) ?? [])),
    confidentlyWrong: outcomes.filter((each) => isConfidentlyWrong(...each)).length,
    ...reliabilityOf(stated),
  };
}
