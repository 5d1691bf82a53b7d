import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { readLabels, saveLabels } from '../../server/src/adapters/library/index';
import { jsonLines } from '../support/figs';
import { startHub } from '../support/loopback-hub';
import { PROBLEM, recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';
import { checkAsJson, runCli, startCli } from './run-cli';

const SOUND = `${recordOf('a', SOUND_STEPS)}\n`;
const SLIPPED = `${recordOf('a', SLIPPED_STEPS)}\n`;

describe('a bad run', () => {
  const scratch = useScratch();
  const run = (...args: string[]) => runCli(args, { cwd: scratch.folder });
  const assertFails = ({ status, stderr }, expected: number, cause: RegExp) => {
    assert.match(stderr, cause);
    assert.equal(status, expected);
  };
  const problems = (count: number, response = 'That is 2 + 3 = 5.\n\nThe answer is 5.') =>
    jsonLines(
      Array.from({ length: count }, (_, id) => ({ id: `p${id}`, problem: `Add 2 and 3 (${id}).`, response })),
    );

  it('fails a comparison if the new run lacks problems, but not if it gains some or has fewer samples', () => {
    scratch.write('all.jsonl', problems(20));
    scratch.write('few.jsonl', problems(2));
    scratch.write('twice.jsonl', problems(2) + problems(2).replaceAll('"id":"p', '"id":"q'));
    for (const flags of [[], ['--beyond-noise']])
      assertFails(
        run('compare', 'all.jsonl', 'few.jsonl', '--fail-on-regression', ...flags),
        1,
        /lacks 18 problems/,
      );
    assert.equal(run('compare', 'few.jsonl', 'all.jsonl', '--fail-on-regression').status, 0);
    assert.equal(run('compare', 'twice.jsonl', 'few.jsonl', '--fail-on-regression').status, 0);
  });

  it('fails if every response is empty, even without references', () => {
    scratch.write('old.jsonl', problems(20));
    scratch.write('empty.jsonl', problems(20, ''));
    assertFails(run('check', 'empty.jsonl'), 2, /None of the 20 traces has a step or an answer/);
    for (const flags of [[], ['--beyond-noise']])
      assert.equal(run('compare', 'old.jsonl', 'empty.jsonl', '--fail-on-regression', ...flags).status, 1);
  });

  it('fails a ranking whose gates reject every sample, and names them', () => {
    scratch.write('steplint.jsonc', '{ "gates": [{ "kind": "no-proved-error" }] }');
    scratch.write('bad.jsonl', SLIPPED);
    scratch.write('mixed.jsonl', SLIPPED + problems(1));
    assertFails(run('rank', 'bad.jsonl'), 1, /every sample of 1 of 1 problem: "no-proved-error" failed/);
    assertFails(run('rank', 'mixed.jsonl'), 0, /every sample of 1 of 2 problems/);
  });

  it('fails if no record has the mapped reference', () => {
    scratch.write('run.jsonl', `${recordOf('a', SOUND_STEPS, { want: '79' })}\n${SOUND}`);
    assertFails(
      run('check', 'run.jsonl', '--map', 'reference=wnat'),
      2,
      /No record has a reference at "wnat"/,
    );
    assert.equal(run('check', 'run.jsonl', '--map', 'reference=want').status, 0);
  });

  it('fails on a folder with a file that is cut short, or a link that leads nowhere', function () {
    if (process.platform === 'win32') this.skip();
    for (const folder of ['cut', 'linked']) scratch.write(`${folder}/good.jsonl`, SOUND);
    scratch.write('cut/bad.json', `[${SLIPPED.slice(0, -20)}`);
    symlinkSync('gone.jsonl', path.join(scratch.folder, 'linked/bad.jsonl'));
    assertFails(run('check', 'cut'), 2, /bad\.json:1/);
    assertFails(run('check', 'linked'), 2, /bad\.jsonl.*no such file/);
  });

  it("gives standard input the working folder's config, not that of the temporary folder", () => {
    scratch.write('tmp/steplint.jsonc', '{ "rules": { "false-equation": "off" } }');
    const env = { TMPDIR: path.join(scratch.folder, 'tmp') };
    assert.equal(runCli(['check', '-'], { cwd: scratch.folder, input: SLIPPED, env }).status, 1);
  });

  it('never sends a mistyped folder to the hub', async () => {
    const hub = await startHub();
    const file = scratch.write('run.jsonl', SOUND);
    mkdirSync(path.join(scratch.folder, 'models'));
    const home = process.cwd();
    process.chdir(scratch.folder);
    const env = { HF_ENDPOINT: hub.url, STEPLINT_CACHE_DIR: path.join(scratch.folder, 'cache') };
    const runs = [
      ['check', file, '--model'],
      ['critique', file, '--judge'],
      ['model', 'add'],
    ].map((args) => startCli([...args, 'models/my-prn'], env).ended);
    process.chdir(home);
    const results = await Promise.all(runs);
    await hub.close();
    for (const result of results) assertFails(result, 2, /folder models\/my-prn does not exist/);
    assert.deepEqual(hub.calls, []);
  });

  it('removes the calibration of the folder that is named, and none for a path that does not exist', () => {
    const [curve, thresholds] = [
      { slope: 1, intercept: 0 },
      { guess: 0.5, soundWeight: 0.5, warning: 0.5 },
    ];
    const { scorer } = checkAsJson([scratch.write('sub/run.jsonl', SOUND)]);
    const stored = jsonLines([
      { steplint: 'calibration', version: 1 },
      { scorer, step: curve, trace: curve, thresholds, traces: 1 },
    ]);
    const files = ['.', 'sub'].map((folder) => scratch.write(`${folder}/.steplint-calibration`, stored));
    assertFails(run('calibrate', '--remove', 'sbu'), 2, /no such file/);
    run('calibrate', '--remove', 'sub');
    assert.deepEqual(files.map(existsSync), [true, false]);
  });
});

(process.platform === 'win32' ? describe.skip : describe)('what is written from a run', () => {
  const scratch = useScratch();
  const run = (...args: string[]) => runCli(args, { cwd: scratch.folder });
  const at = (name: string) => path.join(scratch.folder, name);
  const modeOf = (name: string) => statSync(at(name)).mode & 0o777;

  it('leaves an earlier export alone if the ranking fails', () => {
    scratch.write('run.jsonl', `${SOUND}{"id": oops}\n`);
    scratch.write('picks.jsonl', 'Earlier.');
    assert.equal(run('rank', 'run.jsonl', '--export', 'picks.jsonl').status, 2);
    assert.equal(readFileSync(at('picks.jsonl'), 'utf8'), 'Earlier.');
  });

  it("keeps a target's mode and link, makes a missing folder, and replaces no device", () => {
    scratch.write('run.jsonl', SOUND);
    chmodSync(scratch.write('real.jsonl', 'Earlier.'), 0o600);
    symlinkSync('real.jsonl', at('link.jsonl'));
    symlinkSync('new/later.jsonl', at('ahead.jsonl'));
    for (const target of ['link.jsonl', 'ahead.jsonl', 'a/b/picks.jsonl']) {
      assert.equal(run('rank', 'run.jsonl', '--export', target).status, 0);
      assert.equal(readFileSync(at(target), 'utf8'), SOUND);
    }
    assert.deepEqual(
      [
        modeOf('real.jsonl'),
        ...['link.jsonl', 'ahead.jsonl'].map((name) => lstatSync(at(name)).isSymbolicLink()),
      ],
      [0o600, true, true],
    );
    assert.match(run('rank', 'run.jsonl', '--export', 'a').stderr, /a is not a regular file/);
  });

  it('is as private as the log that it quotes', async () => {
    const file = scratch.write('run.jsonl', SLIPPED);
    const [trace] = checkAsJson([file]).traces;
    await saveLabels(file, [{ trace, step: 0, label: 'correct', by: 'person' }]);
    chmodSync(file, 0o600);
    await saveLabels(file, [{ trace, step: 1, label: 'incorrect', by: 'person' }]);
    run('rank', 'run.jsonl', '--export', 'picks.jsonl');
    run('check', 'run.jsonl', '--fix', '--output', 'fixed.jsonl');
    assert.deepEqual(
      ['run.jsonl.steplint-labels', 'picks.jsonl', 'fixed.jsonl'].map(modeOf),
      [0o600, 0o600, 0o600],
    );
    run('dismiss', 'run.jsonl', '--all');
    assert.match(readFileSync(at('steplint.dismissed'), 'utf8'), /"rule":"false-equation","quote":""/);
  });

  it('keeps apart the labels and the credit of one question under two passages', async () => {
    const records = ['Plums are red.', 'Plums are blue.'].map((passage, id) => ({
      id: `t${id}`,
      messages: [passage, 'Noted.', PROBLEM, SOUND_STEPS.join('\n\n')].map((content, turn) => ({
        role: turn % 2 ? 'assistant' : 'user',
        content,
      })),
    }));
    const file = scratch.write('run.jsonl', jsonLines(records));
    const { traces } = checkAsJson([file]);
    const labels = ['correct', 'incorrect'] as const;
    for (const [index, trace] of traces.entries())
      await saveLabels(file, [{ trace, step: 0, label: labels[index], by: 'person' }]);
    const book = await readLabels(file);
    assert.deepEqual(
      traces.map((trace) => book.labelsOf(trace)[0]?.label),
      labels,
    );
    assert.equal(JSON.parse(run('credit', file, '--format', 'json').stdout).groups.length, 2);
  });
});
