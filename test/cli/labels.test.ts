import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { readRecord, splitText } from '../../server/src/formats/read';
import type { Evaluation, Labeller } from '../../server/src/adapters/library/index';
import type { StepLabel } from '../../server/src/protocol/labels';
import { readLabels, saveLabels } from '../../server/src/workspace/labels/label-file';
import { recordsWithKnownChances } from '../labels/support';
import { PROBLEM, recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { faulting, SCRIPTED_MODEL, startScriptedJudge } from '../support/scripted-judge';
import { checkAsJson, runCli, startCli, longEnoughForThreads } from './run-cli';

const [GOOD, BAD, NEUTRAL] = ['correct', 'incorrect', 'neutral'] as const;
const HALF_DONE = ['Count the rows.', 'Then the plums.', 'Then subtract.'];
const GAPPED = ['Guess.', 'Guess again.'];

const textOf = (id: string, steps: string[]) => ({
  id,
  problem: PROBLEM,
  steps: steps.map((text) => ({ text })),
});

function label(
  file: string,
  id: string,
  steps: string[],
  labels: (StepLabel | null)[],
  by: Labeller = 'person',
) {
  const trace = textOf(id, steps);
  return saveLabels(
    file,
    labels.map((label, step) => ({ trace, step, label, by })),
  );
}

describe("the user's labels on the command line", () => {
  const scratch = useScratch();
  const evaluate = (...args: string[]) => {
    const { status, stdout } = runCli(['eval', ...args, '--format', 'json']);
    return { status, ...(JSON.parse(stdout) as Evaluation) };
  };
  async function labelledRun(): Promise<string> {
    const traces = {
      sound: SOUND_STEPS,
      slipped: SLIPPED_STEPS,
      half: HALF_DONE,
      gapped: GAPPED,
      none: ['Hm.'],
    };
    const records = Object.entries(traces).map(([id, steps]) => recordOf(id, steps, { reference: '79' }));
    const file = scratch.write('run.jsonl', records.join('\n'));
    await label(file, 'sound', SOUND_STEPS, [NEUTRAL, GOOD, GOOD]);
    await label(file, 'slipped', SLIPPED_STEPS, [GOOD, BAD, GOOD]);
    await label(file, 'half', HALF_DONE, [GOOD]);
    await label(file, 'gapped', GAPPED, [null, BAD]);
    await label(file, 'none', ['Hm.'], [BAD], 'rollouts');
    return file;
  }

  const readBack = {
    trl: [
      ['sound', SOUND_STEPS, [GOOD, GOOD, GOOD]],
      ['slipped', SLIPPED_STEPS, [GOOD, BAD, GOOD]],
      ['half', HALF_DONE.slice(0, 1), [GOOD]],
    ],
    prm800k: [
      ['sound', SOUND_STEPS, [NEUTRAL, GOOD, GOOD]],
      ['slipped', SLIPPED_STEPS, [GOOD, BAD, null]],
      ['half', HALF_DONE, undefined],
    ],
    processbench: [
      ['sound', SOUND_STEPS, [GOOD, GOOD, GOOD]],
      ['slipped', SLIPPED_STEPS, [GOOD, BAD, null]],
    ],
  };
  for (const [format, expected] of Object.entries(readBack)) {
    it(`exports ${format} that our own reader reads back, and says what it left out`, async () => {
      const { status, stdout, stderr } = runCli([
        'labels',
        'export',
        await labelledRun(),
        '--format',
        format,
      ]);
      const traces = splitText(stdout, 'out.jsonl').flatMap((record) => readRecord(record).traces);
      assert.deepEqual(
        traces.map(({ id, steps, labels }) => [id, steps.map(({ text }) => text), labels?.steps]),
        expected,
      );
      assert.deepEqual([status, traces[0]?.problem?.text], [0, PROBLEM]);
      assert.match(
        stderr,
        new RegExp(`Exported ${expected.length} traces. Left out ${4 - expected.length} with`),
      );
    });
  }

  it('measures steps wherever they are labelled, and F1 only where the first error is settled', async () => {
    const { status, traces, partlyLabelled, unlabelled, labelledSteps, f1, labelsBy } = evaluate(
      await labelledRun(),
    );
    assert.deepEqual(
      { status, traces, partlyLabelled, unlabelled, labelledSteps, f1, labelsBy },
      {
        status: 0,
        traces: 4,
        partlyLabelled: 2,
        unlabelled: 1,
        labelledSteps: 7,
        f1: 100,
        labelsBy: { person: 8 },
      },
    );
    assert.deepEqual(evaluate(scratch.folder, '--labels', 'rollouts').labelsBy, { rollouts: 1 });
  });

  it("puts a person's label before the dataset's, across files of any format", async () => {
    const dataset = scratch.write('set.jsonl', recordOf('a', SLIPPED_STEPS, { label: 2 }));
    await label(dataset, 'a', SLIPPED_STEPS, [null, BAD]);
    const document = scratch.write('one.trace', `\ufeff${SLIPPED_DOCUMENT.replaceAll('\n', '\r\n')}`);
    await label(document, '0', SLIPPED_STEPS, [GOOD, BAD]);
    const { errorAccuracy, labelsBy } = evaluate(scratch.folder);
    assert.deepEqual([errorAccuracy, labelsBy], [1, { dataset: 2, person: 3 }]);
  });

  it("names a damaged sidecar, and still measures the dataset's labels", () => {
    const file = scratch.write('set.jsonl', recordOf('a', SLIPPED_STEPS, { label: 1 }));
    scratch.write('set.jsonl.steplint-labels', '<<<<<<< HEAD\n');
    const { status, traces, problems } = evaluate(file);
    assert.deepEqual([status, traces], [2, 1]);
    assert.match(problems[0]!.message, /steplint-labels:1 holds a merge conflict/);
  });

  it('exports nothing from an unlabelled file, with status 2', () => {
    const file = scratch.write('run.jsonl', recordOf('a', SOUND_STEPS));
    const { status, stdout, stderr } = runCli(['labels', 'export', file, '--format', 'trl']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, /No trace here has step labels/);
  });

  it("keeps a judge's verdicts as its own labels, and sends it only labelled traces to be measured", async () => {
    const server = await startScriptedJudge(faulting({ 3: {} }));
    try {
      const file = scratch.write(
        'run.jsonl',
        [recordOf('a', SOUND_STEPS), recordOf('b', HALF_DONE)].join('\n'),
      );
      await label(file, 'a', SOUND_STEPS, [NEUTRAL]);
      const judge = ['--judge-url', server.url, '--judge', SCRIPTED_MODEL, '--no-cache'];
      assert.match((await startCli(['eval', file, ...judge]).ended).stderr, /call 1 of about 1\n/);
      assert.equal(server.calls.length, 1);
      await startCli(['critique', file, '--save-labels', ...judge]).ended;
      const labels = (await readLabels(file)).labelsOf(textOf('a', SOUND_STEPS));
      assert.deepEqual(
        labels.map((saved) => [saved?.label, saved?.by, saved?.model]),
        [
          [NEUTRAL, 'person', undefined],
          [GOOD, 'judge', SCRIPTED_MODEL],
          [BAD, 'judge', SCRIPTED_MODEL],
        ],
      );
    } finally {
      await server.close();
    }
  });

  it("reports a run's stated confidence with no label at all", () => {
    const sample = (answer: number, confidence: number): string =>
      JSON.stringify({
        problem: PROBLEM,
        response: `<think>${SOUND_STEPS[1]}</think><answer>${answer}</answer><confidence>${confidence}</confidence>`,
        reference: '79',
      });
    const file = scratch.write(
      'run.jsonl',
      [sample(79, 1), sample(79, 0.5), sample(84, 1), sample(84, 0)].join('\n'),
    );
    const { status, statedConfidence } = evaluate(file);
    const { traces, accuracy, brier, ece, reward, confidentlyWrong } = statedConfidence!;
    assert.deepEqual(
      [status, traces, accuracy, brier, ece, reward, confidentlyWrong],
      [0, 4, 0.5, 0.3125, 0.375, 0.1875, 1],
    );
    assert.match(runCli(['eval', file]).stdout, /^Stated confidence\n[^]*Confidently wrong +1\n/);
  });

  it('refuses to calibrate on a few labels, with status 2', async () => {
    const { status, stderr } = runCli(['calibrate', await labelledRun()], { cwd: scratch.folder });
    assert.match(stderr, /too few labels.*Nothing was saved/);
    assert.deepEqual([status, existsSync(path.join(scratch.folder, '.steplint-calibration'))], [2, false]);
  });

  it('applies a calibration alike in worker threads and to standard input, until it is removed', () => {
    const entry = {
      scorer: 'builtin-3',
      step: { slope: 1, intercept: -2 },
      trace: { slope: 1, intercept: 0 },
      thresholds: { guess: 0.2, soundWeight: 0.25, warning: 0.4 },
      traces: 50,
    };
    scratch.write(
      '.steplint-calibration',
      `{"steplint":"calibration","version":1}\n${JSON.stringify(entry)}\n`,
    );
    const [input = ''] = recordsWithKnownChances(1);
    const options = { cwd: scratch.folder, input };
    const scoresOf = (...args: string[]) =>
      checkAsJson(args, options).traces.map(({ steps }) => steps[0]!.score!);
    const [raw = NaN] = scoresOf('-', '--raw-scores');
    const [calibrated = NaN] = scoresOf('-');
    assert.equal((calibrated / (1 - calibrated)).toFixed(6), ((raw / (1 - raw)) * Math.exp(-2)).toFixed(6));
    const large = scratch.write('large.jsonl', longEnoughForThreads(Array(600).fill(input)));
    assert.deepEqual(scoresOf(large), Array(600).fill(calibrated));
    assert.match(runCli(['calibrate', '--remove'], options).stderr, /Removed the calibration of builtin-3/);
    assert.deepEqual(scoresOf('-'), [raw]);
  });
});
