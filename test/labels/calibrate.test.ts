import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { calibrationText } from '../../server/src/protocol/trust-text';
import { Engine, type CheckOptions, type TraceReport } from '../../server/src/adapters/library/index';
import { fakeScorer } from '../service/fake-scorer';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { chanceIn, recordsWithKnownChances } from './support';

/** Twenty times too sure that a step is sound, by the odds. */
const rosy = (text: string): number => {
  const chance = Math.max(0.01, chanceIn(text));
  return (20 * chance) / (20 * chance + 1 - chance);
};

describe('calibration', () => {
  const scratch = useScratch();
  const engines: Engine[] = [];
  afterEach(() => engines.splice(0).forEach((engine) => engine.dispose()));
  const engineWith = (scoreOf: (text: string) => number, id = 'fake'): Engine => {
    engines.push(new Engine({ model: { ...fakeScorer(scoreOf), id } }));
    return engines.at(-1)!;
  };
  const labelled = (count = 100, seed = 1): string =>
    scratch.write(`labelled-${seed}.jsonl`, recordsWithKnownChances(count, seed).join('\n'));
  const saved = (): string => path.join(scratch.folder, '.steplint-calibration');
  async function check(engine: Engine, file: string, options?: CheckOptions): Promise<TraceReport[]> {
    const traces: TraceReport[] = [];
    for await (const item of engine.checkFile(file, options)) if ('trace' in item) traces.push(item.trace);
    return traces;
  }

  it("recovers a rosy scorer's true chances, and does as well on new problems as it said", async () => {
    const engine = engineWith(rosy);
    const { refusal, savedIn, before, after } = await engine.labels.calibrate(labelled(200));
    assert.deepEqual([refusal, savedIn], [null, saved()]);
    assert.ok(after!.f1! > before.f1! + 30 && after!.ece! < before.ece! / 3);
    const fresh = labelled(200, 2);
    const evaluation = await engine.evaluate(fresh);
    assert.equal(evaluation.isCalibrated, true);
    assert.ok(evaluation.f1Interval!.high > after!.f1Interval!.low && evaluation.warnings.precision! > 0.6);
    for (const { text, score } of (await check(engine, fresh)).flatMap(({ steps }) => steps))
      assert.ok(Math.abs(score! - chanceIn(text)) < 0.1, `${text}: ${score}`);
    assert.equal((await engine.evaluate(fresh, { rawScores: true })).warnings.recall! < 0.1, true);
  });

  it('starts from the raw scores each time, and keeps each scorer apart', async () => {
    const [engine, other, file] = [engineWith(rosy), engineWith(rosy, 'other'), labelled()];
    await engine.labels.calibrate(file);
    const first = readFileSync(saved(), 'utf8');
    assert.equal((await other.evaluate(file)).isCalibrated, false);
    await other.labels.calibrate(file);
    await engine.labels.calibrate(file);
    assert.equal(await other.labels.removeCalibration(file), saved());
    assert.equal(readFileSync(saved(), 'utf8'), first);
  });

  it("knows a model's folder however its path is typed", async () => {
    const [folder, file] = [path.dirname(scratch.write('models/prm/config.json', '{}')), labelled()];
    await engineWith(rosy, `${path.relative('', folder)}/`).labels.calibrate(file);
    assert.equal((await engineWith(rosy, folder).evaluate(file)).isCalibrated, true);
  });

  it('applies to open documents and to subfolders, and never lifts a proved error', async () => {
    const engine = engineWith((text) => (text.includes('plums') ? 0.999 : rosy(text)));
    const file = scratch.write('deep/run.jsonl', recordOf('a', SLIPPED_STEPS));
    const document = engine.openDocument('record.trace', file);
    const inEditor = async () => (await document.check(SLIPPED_DOCUMENT))!.traces[0]!;
    assert.equal((await inEditor()).steps[0]!.score, 0.999);
    await engine.labels.calibrate(labelled());
    for (const trace of [await inEditor(), ...(await check(engine, file))]) {
      assert.ok(trace.steps[0]!.score! < 0.99 && trace.isUserCalibrated);
      assert.deepEqual(
        [trace.steps[1]!.score, trace.score, trace.firstError, trace.severity],
        [0, 0, 1, 'error'],
      );
    }
  });

  const refusals: [name: string, scoreOf: (text: string) => number, count: number, reason: RegExp][] = [
    ['too few labels', rosy, 15, /too few labels\. It takes 20 problems \(found: 15\)/],
    [
      'a scorer that is calibrated already',
      chanceIn,
      100,
      /would not help: on problems that it has not seen/,
    ],
    ['a scorer that is upside down', (text) => 1 - chanceIn(text), 100, /higher scores do not mean/],
    ['a scorer that says the same of every step', () => 0.7, 100, /higher scores do not mean/],
    ['a scorer that fails', () => NaN, 100, /Not everything could be read and scored/],
  ];
  for (const [name, scoreOf, count, reason] of refusals) {
    it(`refuses ${name}`, async () => {
      const { refusal, savedIn } = await engineWith(scoreOf).labels.calibrate(labelled(count));
      assert.match(refusal ?? '', reason);
      assert.deepEqual([savedIn, existsSync(saved())], [null, false]);
    });
  }

  it('counts many samples of a few problems as few', async () => {
    const records = recordsWithKnownChances(100).map((record, at) =>
      record.replace(/riddle \d+/, `riddle ${at % 4}`),
    );
    const { refusal } = await engineWith(rosy).labels.calibrate(
      scratch.write('few.jsonl', records.join('\n')),
    );
    assert.match(refusal ?? '', /20 problems \(found: 4\)/);
  });

  it('warns when it raises false alarms, and only then', async () => {
    const result = await engineWith(rosy).labels.calibrate(labelled(), { dryRun: true });
    const textFor = (was: number, now: number) =>
      calibrationText({
        ...result,
        before: { ...result.before, falseAlarms: was },
        after: { ...result.after!, falseAlarms: now },
      });
    assert.match(textFor(0.03, 0.43), /raises false alarms from 3% to 43%/);
    assert.doesNotMatch(textFor(0.4, 0.43), /false alarms/);
  });

  it('tells how far it has come over all its files', async () => {
    const [path, counts, shares] = [labelled(), [] as number[], [] as number[]];
    await engineWith(rosy).evaluate([{ path }, { path }], {
      onProgress: (count) => counts.push(count),
      onRead: (share) => shares.push(share),
    });
    assert.deepEqual(
      [counts, shares],
      [
        [64, 100, 164, 200],
        [0.5, 1],
      ],
    );
  });

  it('saves nothing on a dry run', async () => {
    const { refusal, savedIn } = await engineWith(rosy).labels.calibrate(labelled(), { dryRun: true });
    assert.deepEqual([refusal, savedIn, existsSync(saved())], [null, null, false]);
  });

  it("reports a later version's file, scores without it, and does not overwrite it", async () => {
    const [engine, file, later] = [engineWith(rosy), labelled(), '{"steplint":"calibration","version":2}\n'];
    writeFileSync(saved(), later);
    const { problems, traces } = await engine.evaluate(file);
    assert.match(problems[0]!.message, /has version 2/);
    assert.equal(traces, 100);
    await assert.rejects(engine.labels.calibrate(file), /has version 2/);
    assert.equal(readFileSync(saved(), 'utf8'), later);
  });
});
