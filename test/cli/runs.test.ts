import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Comparison, Ranking } from '../../server/src/adapters/library/index';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { SCRIPTED_MODEL, startScriptedJudge } from '../support/scripted-judge';
import { describeWithShared, sharedPath } from '../support/shared';
import { runCli, startCli } from './run-cli';

const sound = (id: string) => `${recordOf(id, SOUND_STEPS, { reference: '79' })}\n`;
const slipped = (id: string) => `${recordOf(id, SLIPPED_STEPS, { reference: '79' })}\n`;

describe('steplint compare', () => {
  const scratch = useScratch();
  const compare = (before: string, after: string, ...args: string[]) =>
    runCli(['compare', scratch.write('old.jsonl', before), scratch.write('new.jsonl', after), ...args]);

  it('fails on a regression only when asked', () => {
    const plain = compare(sound('a'), slipped('a'));
    assert.equal(plain.status, 0);
    assert.match(
      plain.stdout,
      /79 → 83 · expected 79 · first error in step 2 \(false-equation\) · they part at step 2/,
    );
    assert.equal(compare(sound('a'), slipped('a'), '--fail-on-regression').status, 1);
    assert.equal(compare(sound('a'), slipped('a'), '--fail-on-regression', '--beyond-noise').status, 0);
  });

  it('shows a pair side by side from where it parts, and keeps its text from steering the terminal', () => {
    const { stdout } = compare(sound('a'), slipped('a').replace('Eating', '\\u001b[2JEating'), '--show', 'a');
    assert.match(stdout, /2 │ That is 7 \* 12 = 84 plums\. +✗ +0 +2 │ That is 7 \* 12 = 88 plums\./);
    assert.ok(!stdout.includes('There are 7 rows') && !stdout.includes('\u001b'));
  });

  it('still reports what it could read', () => {
    const { status, stdout } = compare(sound('a'), `${slipped('a')}{"id": }\n`, '--format', 'json');
    const { worse, problems } = JSON.parse(stdout) as Comparison;
    assert.deepEqual([status, worse, problems.map(({ line }) => line)], [2, ['a'], [1]]);
  });
});

describeWithShared('steplint compare on two real prompts', () => {
  it('finds the four that got worse and the three that got better', () => {
    const files = ['gsm8k-v1.jsonl', 'gsm8k-v2.jsonl'].map((name) => sharedPath('samples/prompt-ab', name));
    const { stdout } = runCli(['compare', ...files, '--map', 'response=cot.generation', '--format', 'json']);
    const { worse, better, unmatched } = JSON.parse(stdout) as Comparison;
    assert.deepEqual([worse, better, unmatched], [['40', '20', '73', '159'], ['87', '122', '182'], []]);
  });
});

describe('steplint rank', () => {
  const scratch = useScratch();
  const run = () => scratch.write('run.jsonl', slipped('a') + slipped('b') + sound('c'));

  it('lets no vote outweigh a proof, plots accuracy and exports the pick', () => {
    const picks = path.join(scratch.folder, 'picks.jsonl');
    const { status, stdout } = runCli(['rank', run(), '--by', 'weighted-vote', '--export', picks]);
    assert.deepEqual([status, readFileSync(picks, 'utf8')], [0, sound('c')]);
    assert.match(stdout, /✓ c {2}79 · score \d+ · 1 of 3 give it/);
    assert.match(stdout, /100% ┤ +OWB/);
    assert.match(stdout, /V Majority vote +33\.3% +\S+ +0\.0%/);
  });

  it('shows the gate that failed, as check does, unless told to ignore gates', () => {
    scratch.write(
      'steplint.jsonc',
      '{ "version": 1, "gates": [{ "name": "exact", "kind": "no-proved-error" }] }',
    );
    assert.match(runCli(['rank', run(), '--by', 'vote']).stdout, /✓ c .*\n.*\n +Gate exact rejects 2: a, b/);
    assert.match(runCli(['check', run()]).stdout, /Gate exact: Step 2: 7 \* 12 is 84, not 88\./);
    const { stdout } = runCli(['rank', run(), '--by', 'vote', '--no-gates', '--format', 'json']);
    assert.equal((JSON.parse(stdout) as Ranking).groups[0]?.answer, '83');
  });

  it('states the cost of a knockout first', async () => {
    const judge = await startScriptedJudge(
      () => '{"basis": "79", "comparison": "A is first.", "winner": "A"}',
    );
    const args = [
      '--by',
      'knockout',
      '--samples',
      '--no-cache',
      '--judge-url',
      judge.url,
      '--judge',
      SCRIPTED_MODEL,
    ];
    const { status, stdout, stderr } = await startCli(['rank', run(), ...args], { STEPLINT_JUDGE_KEY: '' })
      .ended;
    await judge.close();
    assert.equal(status, 0);
    assert.match(stderr, /^This takes about 4 calls[^]*The judge took 4 calls/);
    assert.match(stdout, /Round 2: c 1–1 a; c goes on by score/);
  });
});
