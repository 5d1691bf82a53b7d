import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ModelList, Report } from '../../server/src/adapters/library/index';
import { obtainModel } from '../../server/src/models/store/obtain';
import { startCli } from '../cli/run-cli';
import { recordOf, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { tinyModelFiles } from '../support/tiny-model-files';
import { PRM, useHub, withConfig } from './support';

describe('models on the command line', () => {
  const setting = useHub();
  const run = (...args: string[]) => startCli(args).ended;
  const traces = () =>
    setting.scratch.write(
      'run.jsonl',
      `${recordOf('sound', SOUND_STEPS)}\n${recordOf('slipped', SLIPPED_STEPS)}\n`,
    );
  const check = async (...args: string[]) => {
    const { status, stdout, stderr } = await run('check', traces(), '--format', 'json', ...args);
    const report = JSON.parse(stdout) as Report;
    return {
      status,
      stderr,
      report,
      scores: report.traces.map(({ steps }) => steps.map(({ score }) => score)),
    };
  };

  it('adds, lists and removes a model, and shows what it takes first', async () => {
    const dry = await run('model', 'add', PRM, '--dry-run');
    assert.match(
      dry.stdout,
      /Download +\d.*\n.*Disk.*\n.*Memory +about.*\n.*Licence +apache-2.0\n.*Accuracy +no published/,
    );
    assert.deepEqual(setting.hub.weightCalls, []);
    const added = await run('model', 'add', PRM);
    assert.match(added.stderr, /Licence[^]*Downloading[^]*Converting[^]*is ready.*--model plums\/tiny-prm/);
    const { models, suggested } = JSON.parse(
      (await run('model', 'list', '--format', 'json')).stdout,
    ) as ModelList;
    assert.deepEqual(
      models.map(({ name, use, revision }) => [name, use, revision]),
      [[PRM, 'scorer', setting.commit]],
    );
    assert.match(
      suggested.find(({ name }) => name.startsWith('Qwen/'))!.accuracy!,
      /73.5, as published by Qwen/,
    );
    assert.deepEqual(
      [(await run('model', 'remove', PRM)).status, (await run('model', 'remove', PRM)).status],
      [0, 2],
    );
  });

  it('scores with a hub id as with its folder, and a proof still decides', async () => {
    const { status, report, scores } = await check('--model', PRM);
    const slipped = report.traces[1]!;
    assert.deepEqual([status, report.scorer, slipped.isUncalibrated], [1, PRM, true]);
    assert.deepEqual(
      [slipped.severity, slipped.score, slipped.steps[1]!.label, scores[1]![1]],
      ['error', 0, 'incorrect', 0],
    );
    assert.ok(scores[0]!.every((score) => score !== null && score > 0 && score < 1));
    assert.deepEqual((await check('--model', setting.folderOf('mine', setting.files))).scores, scores);
    assert.notDeepEqual((await check('--model', PRM, '--step-separator', '\\n\\n')).scores, scores);
  });

  it('takes a second run from the cache, and scores again where an entry is damaged', async () => {
    const { scores } = await check('--model', PRM);
    const cache = path.join(setting.scratch.folder, 'cache/scores');
    const entries = readdirSync(cache, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.json'))
      .map((name) => path.join(cache, name));
    assert.equal(entries.length, 2);
    writeFileSync(entries[0]!, '{"version":1,');
    writeFileSync(entries[1]!, readFileSync(entries[1]!, 'utf8').replace(/"score":[\d.]+/, '"score":0.123'));
    assert.deepEqual((await check('--model', PRM)).scores, scores);

    const { folder } = await obtainModel(PRM);
    for (const name of readdirSync(folder).filter((each) => each.endsWith('.onnx'))) {
      writeFileSync(path.join(folder, name), Buffer.alloc(statSync(path.join(folder, name)).size));
    }
    assert.deepEqual((await check('--model', PRM)).scores, scores);
    assert.equal((await check('--model', PRM, '--step-separator', ' ')).status, 2);
  });

  it('exits 2 when the model cannot be had, asks once, and still reports the checks', async () => {
    setting.hub.fault = (_, response) => response.writeHead(403).end();
    const { status, stderr, report, scores } = await check('--model', PRM);
    assert.match(stderr, /The scorer failed: The hub refuses access/);
    assert.deepEqual([status, setting.hub.calls.length, scores[0]], [2, 1, [null, null, null]]);
    assert.equal(report.traces[1]!.findings[0]!.rule, 'false-equation');
  });

  it('downloads a judge only when it has calls to make', async () => {
    setting.hub.publish(
      'plums/chat',
      withConfig(tinyModelFiles('causal'), { max_position_embeddings: 8192 }),
    );
    const [file, judge] = [traces(), ['--judge', 'plums/chat']];
    const idle = await Promise.all([
      run('rollout', file, '--dry-run', ...judge),
      run('rank', file, ...judge),
      run('compare', file, file, ...judge),
    ]);
    assert.deepEqual([idle.map(({ status }) => status), setting.hub.calls], [[0, 0, 0], []]);
    setting.scratch.write(
      'steplint.jsonc',
      JSON.stringify({ version: 1, gates: [{ kind: 'question', question: 'Is it polite?' }] }),
    );
    const { stderr } = await run('rank', file, '--max-tokens', '4', ...judge);
    assert.match(stderr, /Downloading[^]*The judge took [1-9]/);
  });

  it('critiques with a local model, which cannot be the scorer', async () => {
    const judge = setting.folderOf(
      'chat',
      withConfig(tinyModelFiles('causal'), { max_position_embeddings: 8192 }),
    );
    const { stdout } = await run(
      'critique',
      traces(),
      '--judge',
      judge,
      '--max-tokens',
      '4',
      '--format',
      'json',
    );
    const { usage } = JSON.parse(stdout) as { usage: { calls: number; outputTokens: number } };
    assert.ok(usage.calls > 0 && usage.outputTokens > 0, stdout);
    assert.match((await check('--model', judge)).stderr, /has no reward head.*can be a judge/);
  });
});
