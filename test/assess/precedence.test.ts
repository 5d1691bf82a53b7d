import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LONGEST_TEXT } from '../../server/src/core/maths/read/statements';
import type { JudgeVerdict } from '../../server/src/core/verdict/judge-verdict';
import { asShown } from '../../server/src/core/verdict/shown';
import { assessed, finding, labelsOf, placesOf, THRESHOLDS } from './support';

const says = (verdict: JudgeVerdict['verdict'], probability = verdict === 'incorrect' ? 0.25 : 0.75) => ({
  verdict,
  probability,
  span: { start: 0, end: 2 },
  reason: 'Because.',
  directive: 'Redo it.',
});
const [PASS, FAIL] = [says('correct'), says('incorrect')];

describe('the strongest evidence', () => {
  it("gives a step that the judge fails the judge's number, and makes it the first error", () => {
    const result = assessed([0.1, 0.9, 0.99], { sound: 0.9, judged: [null, null, FAIL] });
    const { score, label, decidedBy } = result.steps[2]!;
    assert.deepEqual([score, label, decidedBy], [0.25, 'incorrect', 'judge']);
    assert.deepEqual([result.firstError, result.score, result.decidedBy], [2, 0.25, 'judge']);
  });

  it("takes the scorer's warning from a step that the judge passes", () => {
    const result = assessed([0.9, 0.1], { sound: 0.05, judged: [PASS, PASS] });
    assert.deepEqual([labelsOf(result), placesOf(result)], [['correct', 'correct'], []]);
    assert.deepEqual([result.firstError, result.score], [null, 0.75]);
  });

  it('is the majority, however narrow', () => {
    for (const probability of [0.4, 0.5]) {
      const result = assessed([0.99], { judged: [says('incorrect', probability)] });
      assert.deepEqual([labelsOf(result), result.steps[0]?.score], [['incorrect'], 0.4]);
    }
  });

  it('leaves a harmless slip a note, with neither a tick nor a warning from the scorer', () => {
    const findings = [0, 1].map((place) => ({ ...finding('info', place), rule: 'false-equation' }));
    const result = assessed([0.1, 0.99], { findings });
    assert.deepEqual([labelsOf(result), result.findings], [['uncertain', 'uncertain'], findings]);
  });

  it('suspects no step that the judge has passed, unless the answer is wrong and no other is left', () => {
    const passed = assessed([0.2, 0.9], { judged: [PASS, PASS] });
    assert.deepEqual(asShown(passed, [], 'unknown').suspects, []);
    assert.equal(asShown(passed, [], 'incorrect').firstError, 0);
    const inPart = assessed([null, null], { judged: [PASS, 'failed'] });
    assert.equal(asShown(inPart, [], 'incorrect').firstError, 1);
  });

  it('underlines each sentence that the judge finds unsupported', () => {
    assert.deepEqual(
      placesOf(assessed([0.9, 0.9], { judged: [FAIL, FAIL], scoring: { isSupport: true } })),
      [0, 1],
    );
  });

  it('is a proof before a judge', () => {
    const result = assessed([0.9], { findings: [finding('error', 0)], judged: [PASS] });
    assert.deepEqual([labelsOf(result), result.score, result.decidedBy], [['incorrect'], 0, 'check']);
  });

  it('names the first step that a proof or a judge rules wrong, whatever the scorer says', () => {
    const step = fc.record({
      score: fc.double({ min: 0, max: 1, noNaN: true }),
      isProved: fc.boolean(),
      verdict: fc.constantFrom(PASS, FAIL),
    });
    const holds = fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), (steps) => {
      const result = assessed(
        steps.map(({ score }) => score),
        {
          sound: 0.3,
          findings: steps.flatMap(({ isProved }, place) => (isProved ? [finding('error', place)] : [])),
          judged: steps.map(({ verdict }) => verdict),
        },
      );
      const first = steps.findIndex(({ isProved, verdict }) => isProved || verdict === FAIL);
      assert.equal(result.firstError ?? -1, first);
      if (first >= 0) assert.equal(result.suspects[0]?.step, first);
    });
    fc.assert(holds, { seed: 1 });
  });
});

describe('a tick', () => {
  it("needs the scorer's own threshold", () => {
    const scoring = { thresholds: { ...THRESHOLDS, tick: 0.95 } };
    assert.deepEqual(labelsOf(assessed([0.96, 0.94], { sound: 0.9, scoring })), ['correct', 'uncertain']);
  });

  it('is withheld where the judge failed', () => {
    const result = assessed([0.99, 0.99], { judged: ['failed', PASS] });
    assert.deepEqual([labelsOf(result), result.unjudged], [['uncertain', 'correct'], 1]);
  });

  it('is withheld from a step that was too long to check, and the trace has no score', () => {
    const result = assessed([0.99, 0.99], { sound: 0.9, texts: ['x = 1', 'x'.repeat(LONGEST_TEXT + 1)] });
    assert.deepEqual([labelsOf(result), result.score], [['correct', 'unscored'], null]);
    assert.match(result.steps[1]?.note ?? '', /was not checked/);
  });

  it('does not come from dismissing a finding', () => {
    const shown = asShown(assessed([0.99], { findings: [finding('error', 0)] }), [], 'unknown');
    assert.deepEqual([labelsOf(shown), shown.label, shown.firstFault], [['uncertain'], 'uncertain', null]);
  });
});

describe('the outcome', () => {
  const quiet = assessed([0.99, 0.95, 0.999, 0.9, 0.98], { sound: 0.9 });
  const doubted = assessed([0.95, 0.6], { sound: 0.3 });

  it('when wrong, names the three likeliest steps and moves no score', () => {
    const shown = asShown(quiet, quiet.findings, 'incorrect');
    assert.deepEqual([quiet.firstError, shown.firstError], [null, 3]);
    assert.deepEqual(
      shown.suspects.map(({ step }) => step),
      [3, 1, 4],
    );
    assert.deepEqual([shown.score, shown.steps], [quiet.score, quiet.steps]);
  });

  it('when right, drops a mere guess', () => {
    const shown = asShown(doubted, doubted.findings, 'correct');
    assert.deepEqual([doubted.firstError, shown.firstError, shown.suspects], [1, null, []]);
  });
});

describe('a scorer that declines the whole trace', () => {
  const scoring = { noTraceScore: 'Not for this kind of trace.' };

  it('leaves it with the reason and no score', () => {
    const { score, scoreNote, steps } = assessed([0.95], { scoring });
    assert.deepEqual([score, scoreNote, steps[0]?.score], [null, scoring.noTraceScore, 0.95]);
  });

  it('leaves a proof to sink it', () => {
    assert.equal(assessed([0.95], { scoring, findings: [finding('error', 0)] }).score, 0);
  });
});

describe('the suspects of a long trace', () => {
  it('include a late step, if the trace scores higher than its many doubts together', () => {
    const scores = new Array<number>(200).fill(0.95).with(180, 0.7);
    const { suspects } = assessed(scores, {
      sound: 0.7,
      scoring: { thresholds: { ...THRESHOLDS, guess: 1 } },
    });
    assert.equal(suspects[0]?.step, 180);
  });
});
