import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { availableParallelism } from 'node:os';
import { dismiss, Engine } from '../../server/src/adapters/library/index';
import { Exploration } from '../../server/src/features/explore/exploration';
import { saveCalibration } from '../../server/src/workspace/calibration';
import { longEnoughForThreads } from '../cli/run-cli';
import { useJudge } from '../judges/support';
import { EVERY_FLAW, stockRecord, stockRun } from '../support/made-up-runs';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS } from '../support/plums';
import { faulting } from '../support/scripted-judge';
import { fakeScorer } from './fake-scorer';

/** V8 does the counting, so no way of reaching the checks goes unseen. */
async function runsOfTheChecks(work: () => Promise<unknown>) {
  const inspector = new Session();
  inspector.connect();
  try {
    await inspector.post('Profiler.enable');
    await inspector.post('Profiler.startPreciseCoverage', { callCount: true });
    await work();
    const { result } = await inspector.post('Profiler.takePreciseCoverage');
    const functions = result.flatMap((script) => script.functions);
    return functions.find(({ functionName }) => functionName === 'gatherEvidence')?.ranges[0].count ?? 0;
  } finally {
    inspector.disconnect();
  }
}

async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

describe('the one analysis', () => {
  const judge = useJudge();
  const { scratch } = judge;

  it('runs the checks once for an edit, with a critique open', async () => {
    const critic = judge.critic(faulting());
    const file = scratch.write('draft.trace', '');
    const document = judge.engine.openDocument(file);
    const show = async (text: string) => {
      const [trace] = (await document.check(text))!.traces;
      await critic.known({ file, text, trace });
      await critic.estimate({ file, text, trace }, { steps: 'suspects' });
    };
    await critic.critique({ file, text: SLIPPED_DOCUMENT });
    await show(SLIPPED_DOCUMENT);
    const edited = SLIPPED_DOCUMENT.replace('= 88', '= 89');
    assert.equal(await runsOfTheChecks(() => show(edited)), 1);
    assert.equal(await runsOfTheChecks(() => show(edited)), 0);
  });

  it('asks the scorer nothing for a ranking or a comparison of a run that was explored', async () => {
    const model = fakeScorer();
    const engine = new Engine({ model });
    const run = scratch.write('run.jsonl', stockRun(6, EVERY_FLAW));
    await new Exploration(engine.analysis, run).update({ onUpdate: () => {} });
    assert.equal(model.seen.length, 6);
    const ranking = await engine.runs.rank(run, { aggregate: 'min' });
    await engine.runs.compare(run, run);
    assert.equal(model.seen.length, 6);
    assert.deepEqual(ranking, await new Engine({ model }).runs.rank(run, { aggregate: 'min' }));
  });

  it('gives a record that has moved its new place, and scores only the new one', async () => {
    const model = fakeScorer();
    const engine = new Engine({ model });
    const withoutIds = (run: string) => run.replace(/"id":"[^"]*",/g, '');
    const run = scratch.write('run.jsonl', withoutIds(stockRun(3)));
    await engine.runs.rank(run);
    scratch.write('run.jsonl', withoutIds(stockRecord(9, 'slip') + stockRun(3)));
    const ranking = await engine.runs.rank(run);
    assert.equal(model.seen.length, 4);
    assert.deepEqual(ranking, await new Engine({ model }).runs.rank(run));
  });

  it('shares a long source with threads, and a short one not', async function () {
    if (availableParallelism() === 1) this.skip();
    const engine = new Engine();
    const lines = [1, 2, 3].map((number) => stockRecord(number, 'slip'));
    const reports: unknown[] = [];
    const runsHere = (text: string) =>
      runsOfTheChecks(async () => reports.push((await engine.checkText(text, { name: 'a.jsonl' })).traces));
    assert.equal(await runsHere(lines.join('')), 3);
    assert.ok((await runsHere(longEnoughForThreads(lines))) <= 1);
    engine.dispose();
    assert.deepEqual(reports[1], reports[0]);
  });

  it('keeps no result past a change of the config', async () => {
    const run = scratch.write('run.jsonl', stockRecord(1, 'slip'));
    const rules = async () => (await judge.engine.runs.rank(run)).groups[0].samples[0].rules;
    assert.deepEqual(await rules(), ['false-equation']);
    scratch.write('steplint.jsonc', '{"rules": {"false-equation": "off"}}');
    assert.deepEqual(await rules(), []);
  });

  it('names the file of a trace that is no longer there', async () => {
    const run = scratch.write('run.jsonl', stockRun(2));
    for (const place of [
      { record: 2, trace: 0 },
      { record: 0, trace: 1 },
    ])
      await assert.rejects(judge.engine.runs.trace(run, place), /run\.jsonl: The file has changed/);
  });

  it("rejects a file's critique that is cancelled during its last trace", async () => {
    const run = scratch.write('run.jsonl', recordOf('a', SLIPPED_STEPS));
    const stop = new AbortController();
    const onEvent = ({ kind }: { kind: string }) => void (kind === 'text' && stop.abort(new Error('enough')));
    const items = judge.critic(faulting()).critiqueFile(run, { signal: stop.signal, onEvent });
    await assert.rejects(all(items), /enough/);
  });

  it('takes one path, a list of paths or named files wherever it takes files', async () => {
    const { engine } = judge;
    const critic = judge.critic(faulting());
    const path = scratch.write('run.jsonl', recordOf('a', SLIPPED_STEPS, { label: 1, reference: '79' }));
    const results = async (files: Parameters<Engine['evaluate']>[0]) => ({
      exported: await all(engine.labels.export(files, 'trl')),
      evaluated: await engine.evaluate(files),
      calibrated: await engine.labels.calibrate(files, { dryRun: true }),
      checked: await all(engine.checkFile(files)),
      ranked: await engine.runs.rank(files),
      compared: await engine.runs.compare(files, files),
      credit: (await engine.credit(files)).toJSON(),
      audited: await engine.audit(files),
      estimates: [
        await critic.estimateFile(files),
        await critic.estimateEvaluation(files),
        await critic.rollouts.estimateFiles(files),
      ],
      critiqued: (await all(critic.critiqueFiles(files))).map((item) => 'trace' in item && item.trace.id),
    });
    const expected = await results(path);
    assert.deepEqual([Object.keys(expected.exported[0]), expected.critiqued], [['record'], ['a']]);
    for (const files of [[path], [{ path }]]) assert.deepEqual(await results(files), expected);
  });

  describe('with stored settings that have no effect', () => {
    const checked = async () => {
      const notices: string[] = [];
      const engine = new Engine({
        model: { ...fakeScorer(), id: 'builtin-99' },
        onNotice: (each) => notices.push(each),
      });
      const run = scratch.write('run.jsonl', stockRecord(1, 'slip'));
      const items = await all(engine.checkFile([run, run]));
      return {
        notices,
        traces: items.map((item) => ('trace' in item ? item.trace : assert.fail(item.problem.message))),
      };
    };

    it('names an unknown rule once, and applies the rest of the config', async () => {
      scratch.write('steplint.jsonc', '{"rules": {"no-such-rule": "off", "false-equation": "info"}}');
      const { notices, traces } = await checked();
      assert.equal(traces[0].severity, 'info');
      assert.equal(notices.length, 1);
      assert.match(notices[0], /steplint\.jsonc names an unknown rule, which has no effect: "no-such-rule"/);
    });

    it('names a dismissal of an unknown rule, and keeps it', async () => {
      const gone = { fingerprint: 'a', rule: 'no-such-rule', quote: '' };
      const list = await dismiss(scratch.write('run.jsonl', ''), [gone]);
      const [finding] = (await checked()).traces[0].findings;
      await dismiss(scratch.write('run.jsonl', ''), [finding]);
      const { notices, traces } = await checked();
      assert.match(notices.join(), /steplint\.dismissed names an unknown rule/);
      assert.deepEqual(
        [traces[0].dismissed.length, readFileSync(list, 'utf8').includes(gone.rule)],
        [1, true],
      );
    });

    it('keeps a calibration of an earlier model, unused, and says to calibrate again', async () => {
      const curve = { slope: 2, intercept: -1 };
      const thresholds = { guess: 0.4, soundWeight: 0.25, warning: 0.5 };
      const entry = { scorer: 'builtin-1', step: curve, trace: curve, thresholds, traces: 50 };
      const saved = await saveCalibration(scratch.write('run.jsonl', ''), entry);
      const before = readFileSync(saved);
      const { notices, traces } = await checked();
      assert.deepEqual(
        [notices.length, traces[0].isUserCalibrated, readFileSync(saved)],
        [1, undefined, before],
      );
      assert.match(notices[0], /\.steplint-calibration was fitted to builtin-1.*calibrate again/);
    });
  });
});
