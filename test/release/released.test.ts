import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { readLabels } from '../../server/src/adapters/library/index';
import { checkAsJson, runCli } from '../cli/run-cli';
import { useScratch } from '../support/scratch';
import { describeWithShared, sharedPath } from '../support/shared';

const ROOT = path.resolve(__dirname, '../..');
const RELEASE = sharedPath('released', '863fd1f');
const MAY_BE_GONE = ['wrong-stack', 'wrong-place', 'wrong-swap'];

/** As that commit's docs/command-line.md gives them. */
const COMMANDS =
  'check,explain,dismiss,critique,compare,rank,credit,rollout,audit,eval,calibrate,labels export,model add,model list,model remove,lsp';
const KEYS = {
  report: 'schema scorer aggregate traces problems',
  trace:
    'file id range hasOwnId place field problem answer reference problemRange answerRange answerUnit contextDigest gates outcome confidence confidenceReward score firstError weakest severity summary notes steps findings dismissed',
  step: 'text range channel score label severity buildsOn correctedBy note reasons directive',
  finding:
    'rule severity fingerprint step quote range span message directive fix fixTitle fixOutcome slipFix',
};

describeWithShared('the workspace and the program of release 863fd1f', () => {
  const scratch = useScratch();
  const expected = () => JSON.parse(readFileSync(path.join(RELEASE, 'expected.json'), 'utf8'));
  const check = (...flags: string[]) => checkAsJson(['traces', 'logs', ...flags], { cwd: scratch.folder });
  const stepsIn = (traces, file: string, text: string) =>
    traces
      .filter((trace) => trace.file === file)
      .flatMap((trace) => trace.steps.flatMap((step, index) => (step.text === text ? { trace, index } : [])));
  const findingsOn = (traces, list: 'findings' | 'dismissed', { file, step, rule }) =>
    stepsIn(traces, file, step).flatMap(({ trace, index }) =>
      trace[list].filter((finding) => finding.step === index && finding.rule === rule),
    );

  beforeEach(() => {
    cpSync(RELEASE, scratch.folder, { recursive: true });
    for (const entry of ['', ...readdirSync(scratch.folder, { recursive: true, encoding: 'utf8' })])
      chmodSync(path.join(scratch.folder, entry), 0o755);
  });

  it('loads the config, with its rule levels, field maps and gates', () => {
    const { status, problems, traces } = check();
    assert.deepEqual([status, problems], [1, []]);
    for (const { gates } of traces)
      assert.deepEqual(
        gates.map(({ name }) => name),
        expected().gates,
      );
    for (const shown of expected().shown)
      assert.deepEqual(
        findingsOn(traces, 'findings', shown).map(({ severity }) => severity),
        [shown.severity],
      );
    assert.deepEqual(
      traces
        .filter(({ file }) => file.startsWith('logs'))
        .map(({ hasOwnId, reference }) => hasOwnId && !!reference),
      [true, true],
    );
  });

  it('hides each dismissed finding, and still lists it', () => {
    const { traces } = check();
    for (const each of expected().dismissed.filter(({ rule }) => !MAY_BE_GONE.includes(rule))) {
      const counts = (['findings', 'dismissed'] as const).map(
        (list) => findingsOn(traces, list, each).length,
      );
      assert.deepEqual(counts, [0, 1], each.step);
    }
  });

  it('gives each label back on the same text', async () => {
    const { traces } = check();
    for (const { file, step, ...label } of expected().labels) {
      const book = await readLabels(path.join(scratch.folder, file));
      const found = stepsIn(traces, file, step).map(
        ({ trace, index }) => book.labelsOf(trace, [label.by])[index],
      );
      assert.deepEqual(found, [label], step);
    }
  });

  it('applies the calibration, or keeps it and says to calibrate again', () => {
    const { scorer, trace: id, raw, calibrated } = expected().calibration;
    const { traces, stderr, scorer: ours } = check();
    const name = '.steplint-calibration';
    assert.deepEqual(readFileSync(path.join(scratch.folder, name)), readFileSync(path.join(RELEASE, name)));
    if (ours !== scorer) {
      const said = [...stderr.split('\n'), ...traces.flatMap(({ notes }) => notes)];
      assert.ok(said.some((line) => line.includes(name) && /calibrate again|refit/.test(line)));
      return;
    }
    assert.ok(traces.every(({ isUserCalibrated }) => isUserCalibrated));
    const rounded = (scores: number[]) => scores.map((score) => score.toFixed(5));
    const scoresIn = (all) => rounded(all.find((trace) => trace.id === id).steps.map(({ score }) => score));
    assert.deepEqual(
      [scoresIn(check('--raw-scores').traces), scoresIn(traces)],
      [rounded(raw), rounded(calibrated)],
    );
  });

  it('runs the program', () => {
    mkdirSync(path.join(scratch.folder, 'node_modules'));
    symlinkSync(ROOT, path.join(scratch.folder, 'node_modules/steplint'));
    const { stdout, stderr } = spawnSync(process.execPath, ['program.mjs'], {
      cwd: scratch.folder,
      encoding: 'utf8',
    });
    assert.equal(stdout, 'The program passes.\n', stderr);
  });

  it('has the commands and the JSON keys', () => {
    for (const command of COMMANDS.split(','))
      assert.match(
        runCli([...command.split(' '), '--help']).stdout,
        new RegExp(`^Usage: steplint ${command}\\b`),
      );
    const report = check();
    const trace = report.traces.find(({ findings }) => findings.length > 0);
    const parts = { report, trace, step: trace.steps[0], finding: trace.findings[0] };
    for (const [part, keys] of Object.entries(KEYS))
      assert.deepEqual(
        keys.split(' ').filter((key) => !(key in parts[part])),
        [],
      );
  });
});
