import assert from 'node:assert/strict';
import fc from 'fast-check';
import { assess } from '../../server/src/core/verdict/assess';
import { reasoningOf } from '../support/reasoning';
import { assessed, evidenceOf, finding, labelsOf, placesOf } from './support';

describe('assess', () => {
  describe('a proof', () => {
    it('outvotes the scorer on the step and on the trace', () => {
      const result = assessed([0.9, 0.99, 0.9], { findings: [finding('error', 1)], sound: 0.95 });
      assert.deepEqual(labelsOf(result), ['correct', 'incorrect', 'correct']);
      assert.deepEqual([result.steps[1]?.score, result.score, result.firstError], [0, 0, 1]);
      assert.equal(result.steps[1]?.directive, 'Mend the error.');
    });

    it('against the closing answer sinks the trace and blames no step', () => {
      const result = assessed([0.95, 0.95], { findings: [finding('error', 'answer')], sound: 0.9 });
      assert.deepEqual(
        [result.score, result.firstError, labelsOf(result)],
        [0, null, ['correct', 'correct']],
      );
    });

    it('stands when the scorer gave nothing', () => {
      const evidence = evidenceOf(2, { findings: [finding('error', 1)] });
      const result = assess(reasoningOf(null, ['a', 'b']), evidence, { unscored: 'The model died.' });
      assert.deepEqual(labelsOf(result), ['unscored', 'incorrect']);
      assert.deepEqual(
        result.steps.map(({ score, note }) => [score, note]),
        [
          [null, 'The model died.'],
          [0, null],
        ],
      );
      assert.deepEqual([result.score, result.firstError], [0, 1]);
    });
  });

  describe('a doubt', () => {
    it('becomes a warning below the threshold, and only then makes a step incorrect', () => {
      const result = assessed([0.45, 0.9, 0.3], { sound: 0.1 });
      assert.deepEqual(labelsOf(result), ['uncertain', 'correct', 'incorrect']);
      assert.deepEqual(
        result.findings.map(({ rule, severity, place }) => [rule, severity, place]),
        [['doubtful-step', 'warning', 2]],
      );
      assert.ok(result.steps[0]?.directive);
      assert.equal(result.steps[1]?.directive, null);
    });

    it('is raised once for a run of low scores, and not after a proof', () => {
      assert.deepEqual(placesOf(assessed([0.9, 0.1, 0.1, 0.1])), [1]);
      assert.deepEqual(placesOf(assessed([0.9, 0.9, 0.1], { findings: [finding('error', 0)] })), [0]);
    });

    it('shares a limit of three warnings with the checks', () => {
      const result = assessed([0.1, 0.9, 0.1, 0.9, 0.1, 0.9, 0.1], { findings: [finding('warning', 1)] });
      assert.deepEqual(placesOf(result), [0, 1, 2]);
      assert.equal(result.steps[4]?.label, 'uncertain');
    });

    it('is still the best guess when it is too weak to show', () => {
      const result = assessed([0.95, 0.6, 0.55], { sound: 0.3 });
      assert.deepEqual(
        [result.firstError, result.firstFault, result.weakest, result.findings],
        [1, null, 2, []],
      );
      assert.equal(assessed([0.95, 0.9, 0.95], { sound: 0.8 }).firstError, null);
    });

    it('from a scorer with no thresholds names the first step below even odds', () => {
      assert.equal(assessed([0.9, 0.48, 0.42]).firstError, 1);
      assert.equal(assessed([0.9, 0.6]).firstError, null);
    });
  });

  describe('a step with no verdict of its own', () => {
    it('points at the error that it builds on', () => {
      const result = assessed([0.9, 0.1], {
        findings: [finding('error', 0)],
        relations: { 1: { buildsOn: 0 } },
      });
      assert.deepEqual([labelsOf(result), placesOf(result)], [['incorrect', 'uncertain'], [0]]);
      assert.match(result.steps[1]?.directive ?? '', /step 1/);
    });

    it('is false once it is corrected, but costs the trace nothing', () => {
      const result = assessed([0.91, 0.9], {
        findings: [finding('info', 0)],
        relations: { 0: { correctedBy: 1 } },
      });
      assert.deepEqual([labelsOf(result), result.steps[0]?.score], [['incorrect', 'correct'], 0]);
      assert.deepEqual([result.firstError, result.score, result.weakest], [null, 0.9, 1]);
    });

    it('is neutral if it only plans, pauses or tries', () => {
      const texts = [
        '1. First, we need to find the area.',
        '**Step 2:** Let me think.',
        'Wait, that seems off.',
        'Suppose x = 3.',
        "Let's add: 2 + 2 = 4.",
      ];
      assert.deepEqual(
        labelsOf(
          assessed(
            texts.map(() => 0.9),
            { texts },
          ),
        ),
        ['neutral', 'neutral', 'neutral', 'neutral', 'correct'],
      );
    });

    it('is unscored, with the reason, if it is empty or the scorer passed over it', () => {
      const result = assessed([0.9, 0.01, null], { texts: ['x = 1', ' \n', 'x = 2'] });
      assert.deepEqual(
        result.steps.map(({ label, note }) => [label, note]),
        [
          ['correct', null],
          ['unscored', 'The step is empty.'],
          ['unscored', 'Too long.'],
        ],
      );
      assert.equal(result.score, 0.9);
    });
  });

  it('scores the trace by the chosen aggregate', () => {
    const scoreBy = (aggregate: Aggregate) =>
      assessed([0.8, 0.5, null, 0.75], { sound: 0.42, aggregate }).score?.toFixed(2);
    assert.deepEqual((['calibrated', 'product', 'min', 'last'] as const).map(scoreBy), [
      '0.42',
      '0.30',
      '0.50',
      '0.75',
    ]);
  });

  it('fails on scores that are not one probability for each step', () => {
    for (const score of [NaN, Infinity, -0.1, 1.1])
      assert.throws(() => assessed([0.9, score]), /step 2 .* not a probability/);
    assert.throws(() => assessed([0.9], { sound: NaN }), /the trace/);
    assert.throws(() => assessed([0.9], { texts: ['a', 'b'] }), /1 scores for 2 steps/);
    assert.throws(() => assessed([0.9], { texts: [] }), /1 scores for 0 steps/);
  });

  it('calls a step incorrect exactly when it has an error or a warning', () => {
    const step = fc.record({
      score: fc.double({ min: 0, max: 1, noNaN: true }),
      severity: fc.constantFrom(null, 'error', 'warning', 'info'),
    });
    const holds = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const findings = steps.flatMap(({ severity }, place) => (severity ? [finding(severity, place)] : []));
      const result = assessed(
        steps.map(({ score }) => score),
        { findings, sound: 0.5 },
      );
      const flagged = result.findings.filter(({ severity }) => severity !== 'info').map(({ place }) => place);
      assert.deepEqual(
        labelsOf(result).flatMap((label, place) => (label === 'incorrect' ? [place] : [])),
        flagged,
      );
      assert.ok(result.findings.filter(({ severity }) => severity === 'warning').length <= 3);
    });
    fc.assert(holds, { seed: 1 });
  });
});
