import assert from 'node:assert/strict';
import { areaUnderCurve } from '../../server/src/core/statistics/statistics';
import {
  f1Interval,
  f1LeadInterval,
  firstErrorF1,
  type Guess,
} from '../../server/src/features/labels/first-error-f1';
import { fitCurve } from '../../server/src/features/labels/fit-curve';
import { reliabilityOf } from '../../server/src/features/labels/measures';
import recorded from '../fixtures/labels/sklearn.json';
import { seededRandom } from './support';

function assertNear(ours: readonly (number | null)[], theirs: readonly number[], within = 1e-12): void {
  assert.equal(ours.length, theirs.length);
  theirs.forEach((value, at) =>
    assert.ok(Math.abs((ours[at] ?? NaN) - value) < within, `${ours[at]} is not ${value}`),
  );
}

describe(`measures, against scikit-learn ${recorded.version}`, () => {
  for (const { name, scores, sound, ...theirs } of recorded.predictions) {
    it(`agree on scores that are ${name}`, () => {
      const predictions = scores.map((score, at) => ({ score, isSound: sound[at] === 1 }));
      const { brier, ece, reliability } = reliabilityOf(predictions);
      assertNear([areaUnderCurve(predictions), brier, ece], [theirs.auc, theirs.brier, theirs.ece]);
      assertNear(
        reliability.flatMap(({ observed, predicted }) => [observed, predicted]),
        theirs.observed.flatMap((observed, at) => [observed, theirs.predicted[at]!]),
      );
      const { slope, intercept } = fitCurve(predictions);
      assertNear([slope, intercept], [theirs.curve.slope, theirs.curve.intercept], 1e-5);
    });
  }

  it('agree on first-error F1', () => {
    const indexOf = (label: number): number | null => (label < 0 ? null : label);
    for (const { truth, guess, f1 } of recorded.firstErrors) {
      const guesses = truth.map((label, at) => ({
        problem: String(at),
        subset: null,
        firstError: indexOf(label),
        guess: indexOf(guess[at]!),
      }));
      assertNear([firstErrorF1(guesses)], [f1]);
    }
  });
});

describe("F1's interval", () => {
  const TRUE_F1 = (200 * 0.4 * 0.8) / (0.4 + 0.8);
  /** Right on 4 in 10 traces with an error and 8 in 10 clean ones. The samples of a problem are all alike. */
  const draw = (random: () => number, problems: number, samples = 1): Guess[] =>
    Array.from({ length: problems }, (_, problem) => {
      const firstError = problem % 2 === 0 ? 0 : null;
      const guess = random() < (firstError === null ? 0.8 : 0.4) ? firstError : 1;
      return Array<Guess>(samples).fill({ problem: String(problem), subset: null, firstError, guess });
    }).flat();

  for (const [problems, samples] of [
    [10, 1],
    [100, 1],
    [40, 8],
  ] as const) {
    it(`holds the true F1 about 19 times in 20, with ${samples} of each of ${problems} problems`, () => {
      const random = seededRandom(problems);
      const held = Array.from({ length: 400 }, () => f1Interval(draw(random, problems, samples))!).filter(
        ({ low, high }) => low <= TRUE_F1 && TRUE_F1 <= high,
      );
      assert.ok(held.length >= 368 && held.length < 400, `${held.length} of 400`);
    });
  }

  it('is not certain of a few hits, nor of a tie', () => {
    const perfect = draw(() => 0, 6);
    assert.ok(f1Interval(perfect)!.low < 60);
    const { low, high } = f1LeadInterval(perfect, perfect)!;
    assert.ok(low < -10 && high > 10);
  });
});
