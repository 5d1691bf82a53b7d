import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gatherEvidence } from '../../server/src/core/checks/evidence';
import { Memo } from '../../server/src/core/text/memo';
import { installationFolder } from '../../server/src/models/onnx/installation';
import { ModelClient } from '../../server/src/models/onnx/model-client';
import type { ModelRunner } from '../../server/src/models/onnx/model-runner';
import { blindScorer, builtinScorer } from '../../server/src/models/scorers/builtin';
import type { Scorer, ScorerInput } from '../../server/src/core/verdict/scorer';
import { PROBLEM, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { reasoningOf } from '../support/reasoning';

const folder = path.join(installationFolder, 'server/model');

function inputOf(steps: readonly string[], problem = PROBLEM): ScorerInput {
  const reasoning = reasoningOf(problem, steps);
  return { reasoning, evidence: gatherEvidence(reasoning) };
}

describe('the built-in model', () => {
  const runner = new ModelClient();
  const builtin = builtinScorer(runner, folder);
  after(() => runner.stop());

  const scored = async (steps: readonly string[], problem?: string, scorer: Scorer = builtin) =>
    (await scorer.score([inputOf(steps, problem)]))[0]!;
  const scoresOf = async (...given: Parameters<typeof scored>) =>
    (await scored(...given)).steps.map(({ score }) => score!);

  it('trusts a sound trace and singles out a slip', async () => {
    const [sound, slipped] = [await scored(SOUND_STEPS), await scored(SLIPPED_STEPS)];
    assert.ok(sound.steps.every(({ score, note }) => score! > 0.7 && note === null));
    assert.ok(sound.sound! > 0.5 && slipped.sound! < 0.5);
    assert.ok(slipped.steps[1]!.score! < 0.5);
  });

  it('names the evidence that moved a score', async () => {
    const { steps } = await scored(SLIPPED_STEPS);
    assert.match(steps[1]!.reasons[0]!, /7 \* 12 is 84, not 88\. This lowers the score by \d+\./);
  });

  it('scores a trace alike alone and among others', async () => {
    const together = await builtin.score([inputOf(SLIPPED_STEPS), inputOf([]), inputOf(SOUND_STEPS)]);
    assert.deepEqual(together, [
      await scored(SLIPPED_STEPS),
      { ...together[1], steps: [], sound: null },
      await scored(SOUND_STEPS),
    ]);
  });

  describe('on a trace that is edited', () => {
    const problem = 'A hen lays 3 eggs a day. How many eggs does she lay in 100 days?';
    const days = Array.from(
      { length: 100 },
      (_, day) => `Day ${day + 1} brings the count to ${3 * day} + 3 = ${3 * day + 3}.`,
    );
    let rows = 0;
    const counting: ModelRunner = {
      run(file, inputs, signal) {
        rows += inputs.features.dims[0];
        return runner.run(file, inputs, signal);
      },
    };

    function editor() {
      const [scorer, memo] = [builtinScorer(counting, folder), new Memo()];
      return async (steps: readonly string[], signal?: AbortSignal) => {
        memo.turn();
        rows = 0;
        return (await scorer.score([{ ...inputOf(steps, problem), memo }], signal))[0];
      };
    }

    it('gives what it gives for each version alone', async () => {
      const edit = editor();
      const slipped = days.with(50, 'Day 51 probably brings the count to 150 + 3 = 154.');
      for (const steps of [
        days,
        slipped,
        slipped.toSpliced(3, 1),
        [...days, days[7]],
        days.slice(0, 9),
        days,
      ])
        assert.deepEqual(await edit(steps), await scored(steps, problem));
    });

    it('runs the trees on few of the steps while a word is typed', async () => {
      const edit = editor();
      await edit(days);
      const atFirst = rows;
      const word = 'beautifully';
      let typing = 0;
      for (let length = 1; length <= word.length; length++) {
        await edit(days.with(50, days[50].replace('brings', `${word.slice(0, length)} brings`)));
        typing += rows;
      }
      assert.ok(typing / word.length < atFirst / 2, `${typing} rows for the word, and ${atFirst} at first`);
    });

    it('keeps nothing from a run that was given up', async () => {
      const edit = editor();
      await assert.rejects(edit(days, AbortSignal.abort()));
      assert.deepEqual(await edit(days), await scored(days, problem));
    });
  });

  it('passes over an empty step without moving the others', async () => {
    const [first, ...rest] = await scoresOf(SOUND_STEPS);
    assert.deepEqual(await scoresOf(SOUND_STEPS.toSpliced(1, 0, ' ')), [first, null, ...rest]);
  });

  it('is not swayed by confidence, bold or headings', async () => {
    const steps = [
      'There are 7 rows of 12 plums.',
      'Some rows are short, so 80 plums are there.',
      'So 75 are left.',
    ];
    const dressed = steps.with(
      1,
      `### The key insight\nClearly, **${steps[1]}** I am sure that this is correct.`,
    );
    const [plain, fancy] = [await scoresOf(steps), await scoresOf(dressed)];
    assert.ok(Math.abs(fancy[1]! - plain[1]!) < 0.02, `${plain[1]} became ${fancy[1]}`);
  });

  it('does not punish a sound trace for its length', async () => {
    const steps = Array.from(
      { length: 400 },
      (_, day) => `Day ${day + 1} brings the count to ${3 * day} + 3 = ${3 * day + 3}.`,
    );
    const { steps: results, sound } = await scored(
      steps,
      'A hen lays 3 eggs a day. How many eggs does she lay in 400 days?',
    );
    assert.ok(results.length === 400 && results.every(({ score }) => score! > 0.7));
    assert.ok(sound! > 0.6, `The trace scores ${sound}`);
  });

  it('gives no score outside its domain, and says why', async () => {
    const { steps, sound, noTraceScore } = await scored(
      ['The lease bars pets.', 'A guide dog is not a pet.', 'So the tenant may stay.'],
      'May the landlord evict?',
    );
    assert.match(noTraceScore!, /only maths and worked calculations/);
    assert.deepEqual([sound, steps], [null, Array(3).fill({ score: null, reasons: [], note: noTraceScore })]);
  });

  describe('on a solution that no check confirms', () => {
    const problem =
      'In how many ways can 5 red and 4 blue flags be flown on 2 poles, if no blue flags touch?';
    const steps = [
      'First we place the 5 red flags, which leaves 6 gaps for the blue ones, counting both ends.',
      'By symmetry the poles can be swapped, so we may assume that there are 37 arrangements for each.',
      'Each arrangement must be split between the poles, and there are probably 11 places to do so.',
      'Some splits leave a pole empty, which seems to happen in 58 of the cases that we have counted.',
      'Taking those away from all of the splits, the number of ways to fly the flags is 349.',
    ];

    it('gives about the same score when its steps are joined', async () => {
      const [apart, joined] = [await scored(steps, problem), await scored([steps.join(' ')], problem)];
      assert.ok(apart.sound! < 0.4 && Math.abs(joined.sound! - apart.sound!) < 0.08, `${joined.sound}`);
    });

    it('still singles it out in the midst of long thinking, but warns of nothing there', async () => {
      const musing = (from: number) =>
        Array.from({ length: 60 }, (_, at) => `Wait, let me check: ${from + at} + 2 = ${from + at + 2}.`);
      const { steps: all, thresholds } = await scored([...musing(400), ...steps, ...musing(600)], problem);
      assert.ok(all[61]!.score! < thresholds!.tick! && all[30]!.score! >= thresholds!.tick!);
      assert.equal(thresholds!.warning, 0);
    });
  });

  it('says so when it reads only the start of a step', async () => {
    const { steps } = await scored(['There are 7 rows.', '1+'.repeat(150_000)]);
    assert.equal(steps[0]!.note, null);
    assert.match(steps[1]!.note!, /first 4000 words and symbols/);
  });

  it('has a blind baseline that cannot tell a slip from a sound step', async () => {
    const blind = blindScorer(runner, folder);
    assert.deepEqual(
      await scoresOf(SLIPPED_STEPS, PROBLEM, blind),
      await scoresOf(SOUND_STEPS, PROBLEM, blind),
    );
  });

  it('refuses a manifest of another version', async () => {
    const other = await mkdtemp(path.join(tmpdir(), 'steplint-model-'));
    await writeFile(path.join(other, 'manifest.json'), '{"version": 1}');
    await assert.rejects(
      scored(SOUND_STEPS, PROBLEM, builtinScorer(runner, other)),
      /not a model manifest that this version can read/,
    );
    await rm(other, { recursive: true });
  });
});
