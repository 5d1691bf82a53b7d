import assert from 'node:assert/strict';
import fc from 'fast-check';
import { assess } from '../../server/src/core/verdict/assess';
import { compareWithLabels, measure } from '../../server/src/features/labels/measures';
import { areaUnderCurve, brierScore, calibrationError } from '../../server/src/core/statistics/statistics';
import type { Finding } from '../../server/src/core/trace/finding';
import { reasoningOf } from '../support/reasoning';

function compared(id: string, firstError: number | null, scores: (number | null)[], proved?: number) {
  const span = { start: 0, end: 1 };
  const findings: Finding[] =
    proved === undefined
      ? []
      : [{ rule: 'r', severity: 'error', place: proved, span, message: '', directive: '', fix: null }];
  const steps = scores.map((score) => ({ score, reasons: [], note: null }));
  const assessment = assess(
    reasoningOf(
      null,
      scores.map(() => 'x'),
    ),
    { findings, signals: [], steps: [] },
    { steps, sound: null },
  );
  return compareWithLabels(id, { firstError }, assessment);
}

describe('measures', () => {
  const verdicts = (first: string, second: string) => [
    compared(`${first}-0`, 1, [0.9, 0.1]),
    compared(`${first}-1`, null, [0.9, 0.9]),
    compared(`${second}-0`, 1, [0.1, 0.1]),
    compared(`${second}-1`, null, [0.9]),
  ];

  it("average F1 over ProcessBench's subsets where the ids name them", () => {
    const { f1, subsets } = measure(verdicts('gsm8k', 'math'));
    assert.deepEqual([f1, subsets.gsm8k?.f1, subsets.math?.f1], [50, 100, 0]);
  });

  it('pool F1 otherwise', () => {
    const { f1, errorAccuracy, cleanAccuracy, subsets } = measure(verdicts('mine', 'yours'));
    assert.deepEqual([f1?.toFixed(1), errorAccuracy, cleanAccuracy, subsets], ['66.7', 0.5, 1, {}]);
  });

  it('count only scored steps up to the first error', () => {
    const { labelledSteps, stepAuc } = measure([compared('a', 2, [0.9, null, 0.6, 0.01])]);
    assert.deepEqual([labelledSteps, stepAuc], [2, 1]);
  });

  it('measure errors and warnings apart', () => {
    const { errors, warnings } = measure([
      compared('proved', 0, [0.9], 0),
      compared('warned', 1, [0.9, 0.1]),
      compared('proved too late', 0, [0.9, 0.9], 1),
      compared('missed', 0, [0.9]),
      compared('false alarm', null, [0.9], 0),
      compared('clean', null, [0.9]),
    ]);
    assert.deepEqual(errors, { recall: 0.25, precision: 0.5, cleanFlagged: 0.5 });
    assert.deepEqual(warnings, { recall: 0.25, precision: 1, cleanFlagged: 0 });
  });

  it('are null where there is nothing to measure', () => {
    const { f1, stepAuc, errors } = measure([compared('clean', null, [0.9])]);
    assert.deepEqual([f1, stepAuc, errors.precision, measure([]).ece], [null, null, null, null]);
  });
});

describe('statistics', () => {
  it('give the AUC that counting every pair gives', () => {
    const prediction = fc.record({ score: fc.constantFrom(0, 0.25, 0.5, 1), isSound: fc.boolean() });
    const agrees = fc.property(fc.array(prediction, { maxLength: 30 }), (predictions) => {
      const wrong = predictions.filter(({ isSound }) => !isSound);
      const wins = predictions
        .filter(({ isSound }) => isSound)
        .flatMap((a) => wrong.map((b) => (Math.sign(a.score - b.score) + 1) / 2));
      assert.equal(
        areaUnderCurve(predictions),
        wins.length ? wins.reduce((a, b) => a + b) / wins.length : null,
      );
    });
    fc.assert(agrees, { seed: 1 });
  });

  it('give the Brier score and the calibration error', () => {
    const calibrated = [true, true, true, false].map((isSound) => ({ score: 0.75, isSound }));
    assert.deepEqual([brierScore(calibrated), calibrationError(calibrated)], [0.1875, 0]);
    assert.equal(calibrationError([...calibrated, { score: 1, isSound: false }]), 0.2);
  });
});
