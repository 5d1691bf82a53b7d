import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import type {
  Audit,
  CreditReport,
  PreferencePair,
  RolloutTrace,
} from '../../server/src/adapters/library/index';
import { readLabels, saveLabels } from '../../server/src/workspace/labels/label-file';
import { FIG_RUNS, jsonLines, STEP } from '../support/figs';
import { useScratch } from '../support/scratch';
import { SCRIPTED_MODEL, startScriptedJudge, type ScriptedJudge } from '../support/scripted-judge';
import { policyWith, walk } from '../support/scripted-policy';
import { describeWithShared, sharedPath } from '../support/shared';
import { runCli, startCli } from './run-cli';

describe('steplint credit', () => {
  const scratch = useScratch();

  it('prints values and advantages, also beside a record that it cannot read', () => {
    const file = scratch.write(
      'run.jsonl.gz',
      gzipSync(`\ufeff${jsonLines(FIG_RUNS).replaceAll('\n', '\r\n')}{"id":`),
    );
    const { status, stdout } = runCli(['credit', file, '--format', 'json']);
    const { traces, problems } = JSON.parse(stdout) as CreditReport;
    assert.deepEqual([status, traces.length, problems.map(({ line }) => line)], [2, 6, [6]]);
    assert.deepEqual(
      [traces[1]!.id, traces[1]!.steps[1]!.value, traces[1]!.steps[1]!.advantage],
      ['b', 0, -0.4],
    );
  });

  it("draws a lone problem's tree, with its fork and without its control characters", () => {
    const input = jsonLines(FIG_RUNS.filter(({ id }) => id !== 'e')).replaceAll('usually', '\\u001b[2J');
    const { status, stdout } = runCli(['credit', '-'], { input });
    assert.equal(status, 0);
    assert.match(stdout, /│ {2}└─ 0\/2 −0\.50 {2}steps 2–3 ◀ fork {2}That makes 6 \+ 14/);
    assert.ok(!stdout.includes('\x1b'));
  });

  it('exports preference pairs', () => {
    const { stdout } = runCli(['credit', '-', '--format', 'pairs', '--min-count', '2'], {
      input: jsonLines(FIG_RUNS),
    });
    const { chosen, rejected } = JSON.parse(stdout) as PreferencePair;
    assert.deepEqual([chosen, rejected], [STEP.times, STEP.plus]);
  });
});

describe('steplint rollout', () => {
  const scratch = useScratch();
  const planted = policyWith((length) => (length <= 2 ? 0.8 : 0));
  let policy: ScriptedJudge;
  let file: string;
  beforeEach(async () => {
    policy = await startScriptedJudge(planted);
    file = scratch.write('run.jsonl', jsonLines([walk(7), { ...walk(3), id: 'other' }]));
  });
  afterEach(() => policy.close());
  const rollout = (...args: string[]) =>
    startCli(['rollout', file, '--judge-url', policy.url, '--judge', SCRIPTED_MODEL, ...args], {
      STEPLINT_CACHE_DIR: scratch.folder,
      STEPLINT_JUDGE_KEY: '',
    });

  it('states its cost before any call', async () => {
    const { status, stderr } = await rollout('--dry-run', '--id', 'walk', '--id', 'lost').ended;
    assert.deepEqual([status, policy.calls.length], [2, 0]);
    assert.match(stderr, /takes 24 to 32 calls[^]*No trace has the id "lost"/);
  });

  it("shows the step that leads nowhere, and saves labels beside a person's", async () => {
    const trace = { ...walk(7), steps: walk(7).steps.map((text) => ({ text })) };
    await saveLabels(file, [{ trace, step: 0, label: 'neutral', by: 'person' }]);
    const { status, stdout } = await rollout('--id', 'walk', '--save-labels').ended;
    assert.equal(status, 0);
    assert.match(stdout, /Step 3 leads nowhere[^]*⊘ 0 of 8 right \(0–32%\).*3\. Take stride 3/);
    const labels = (await readLabels(file))
      .labelsOf(trace)
      .map((saved) => saved && `${saved.label} ${saved.by}`);
    assert.deepEqual(labels.slice(0, 4), ['neutral person', 'correct rollouts', 'incorrect rollouts', null]);
  });

  it('reports what it has when interrupted, and then resumes', async () => {
    const running = rollout('--format', 'json', '--concurrency', '1');
    policy.script = (call) =>
      call.index === 12 && running.child.kill('SIGINT') ? { manner: 'hang' } : planted(call);
    const tracesOf = (stdout: string) => (JSON.parse(stdout) as { traces: RolloutTrace[] }).traces;
    const { status, stdout } = await running.ended;
    assert.deepEqual([status, tracesOf(stdout).map(({ failure }) => failure)], [2, ['Cancelled.']]);
    const resumed = tracesOf((await rollout('--format', 'json').ended).stdout);
    assert.deepEqual([resumed.map(({ deadEnd }) => deadEnd), resumed[0]!.usage.cached], [[2, 2], 12]);
  });
});

describe('steplint audit', () => {
  it('prints a table for the built-in scorer', () => {
    const { status, stdout } = runCli(['audit', '-'], { input: jsonLines(FIG_RUNS.slice(0, 1)) });
    assert.equal(status, 0);
    assert.match(stdout, /on 1 of 1 trace[^]*confident +1 [^]*Meaning broken[^]*other-question +0 /);
  });
});

describeWithShared('credit and the audit on the development data', () => {
  it('values 32 samples of each problem, with advantages that add up', () => {
    const { status, stdout } = runCli([
      'credit',
      sharedPath('data/dev/best-of-32-gsm8k.jsonl.gz'),
      '--format',
      'json',
    ]);
    const { traces, groups } = JSON.parse(stdout) as CreditReport;
    assert.deepEqual([status, traces.length, groups.length], [0, 149 * 32, 149]);
    for (const { steps, group } of traces.filter(({ outcome }) => outcome !== 'unknown')) {
      const gained = steps.reduce((sum, { advantage }) => sum + advantage!, 0);
      assert.ok(Math.abs(groups[group]!.value! + gained - steps.at(-1)!.value!) < 1e-9);
    }
  }).timeout(120_000);

  it('gives every harmless change an interval', () => {
    const { status, stdout } = runCli([
      'audit',
      sharedPath('data/dev/processbench.jsonl'),
      '--sample',
      '12',
      '--format',
      'json',
    ]);
    const { traces, changes } = JSON.parse(stdout) as Audit;
    assert.deepEqual([status, traces], [0, 12]);
    assert.ok(changes.every(({ meaning, scorer }) => meaning === 'broken' || scorer.interval !== null));
  }).timeout(120_000);
});
