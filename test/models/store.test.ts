import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { LocalModels } from '../../server/src/adapters/library/index';
import { obtainModel } from '../../server/src/models/store/obtain';
import { storeFolder } from '../../server/src/models/store/cache-folder';
import { CLI, startCli } from '../cli/run-cli';
import { eventually } from '../support/eventually';
import { gate } from '../support/loopback-vllm';
import { onWeights } from '../support/loopback-hub';
import { PRM, useHub, withConfig } from './support';

describe('the model store', () => {
  const setting = useHub();
  const models = new LocalModels();
  const listed = async () => (await models.list()).models.map(({ name }) => name);

  it('converts a folder once, and again when its files change', async () => {
    const folder = setting.folderOf('mine', setting.files);
    const first = await obtainModel(folder);
    assert.deepEqual(
      await obtainModel(path.relative('.', folder), {}, { approve: () => assert.fail() }),
      first,
    );
    setting.folderOf('mine', withConfig(setting.files, { rms_norm_eps: 0.001 }));
    assert.notEqual((await obtainModel(folder)).fingerprint, first.fingerprint);
    assert.ok(!existsSync(first.folder));
    assert.deepEqual(readdirSync(folder).sort(), Object.keys(setting.files).sort());
  });

  it('makes a model again that has lost part of a file', async () => {
    const { folder } = await obtainModel(PRM);
    const file = path.join(folder, 'tokenizer.json');
    truncateSync(file, 10);
    assert.deepEqual(await listed(), []);
    await obtainModel(PRM);
    assert.deepEqual(readFileSync(file), setting.files['tokenizer.json']);
  });

  it('refuses what a later version wrote, and leaves it as it is', async () => {
    const entry = path.join((await obtainModel(PRM)).folder, 'entry.json');
    writeFileSync(entry, '{"version":2}');
    await assert.rejects(obtainModel(PRM), /from a later version of steplint/);
    assert.equal(readFileSync(entry, 'utf8'), '{"version":2}');
  });

  it('leaves nothing of a conversion that fails or is cancelled', async () => {
    const cutOff = setting.files['model.safetensors']!.subarray(0, -100);
    await assert.rejects(
      obtainModel(setting.folderOf('cut', { ...setting.files, 'model.safetensors': cutOff })),
      /model.safetensors/,
    );
    const cancel = new AbortController();
    const onProgress = ({ fraction }: { fraction: number }) => void (fraction > 0.3 && cancel.abort());
    await assert.rejects(
      obtainModel(setting.folderOf('mine', setting.files), {}, { signal: cancel.signal, onProgress }),
      { name: 'AbortError' },
    );
    assert.deepEqual(setting.stored(), []);
  });

  it('shows no model after a killed conversion, and clears up at the next try', async () => {
    const folder = setting.folderOf('mine', setting.files);
    const script = `new (require(process.argv[1]).LocalModels)().add(process.argv[2], {
      onProgress: ({ fraction }) => fraction > 0.3 && process.kill(process.pid, 'SIGKILL') })`;
    assert.equal(
      spawnSync(process.execPath, ['-e', script, path.join(CLI, '../index.js'), folder]).signal,
      'SIGKILL',
    );
    const left = readdirSync(storeFolder());
    assert.ok(left.some((name) => name.startsWith('.scratch')));
    assert.deepEqual(await listed(), []);
    // As old as it would be after the wait for a dead process's lock.
    utimesSync(
      path.join(
        storeFolder(),
        left.find((name) => name.endsWith('.lock'))!,
      ),
      0,
      0,
    );
    await obtainModel(folder);
    assert.equal(readdirSync(storeFolder()).length, 1);
  });

  it('says that the disk is full, exits 2 and leaves nothing', function () {
    if (process.platform === 'win32') this.skip();
    const folder = setting.folderOf('mine', setting.files);
    const limited = [
      '-c',
      'ulimit -f 8; trap "" XFSZ; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'model',
      'add',
      folder,
    ];
    const { status, stderr } = spawnSync('sh', limited, { encoding: 'utf8' });
    assert.match(stderr, /The disk has no space left/);
    assert.deepEqual([status, setting.stored()], [2, []]);
  });

  it('has a second process wait for the first, so that a model is downloaded once', async () => {
    const weights = gate();
    setting.hub.fault = onWeights((response, body) => weights.wait().then(() => response.end(body)));
    const other = startCli(['model', 'add', PRM]);
    await eventually(() => assert.equal(setting.hub.weightCalls.length, 1));
    const phases = new Set<string>();
    await obtainModel(PRM, {}, { onProgress: ({ phase }) => void (phases.add(phase) && weights.open()) });
    assert.deepEqual(
      [(await other.ended).status, [...phases], setting.hub.weightCalls.length],
      [0, ['waiting'], 1],
    );
  });

  it("removes its own copy, even of a folder that is gone, and never the user's", async () => {
    const [kept, gone] = [setting.folderOf('kept', setting.files), setting.folderOf('gone', setting.files)];
    for (const name of [kept, gone, PRM]) await models.add(name);
    rmSync(gone, { recursive: true });
    for (const name of [kept, gone, PRM]) assert.ok((await models.remove(name)) > 0);
    assert.deepEqual([setting.stored(), readdirSync(kept).length], [[], Object.keys(setting.files).length]);
    await assert.rejects(models.remove(PRM), /is not in the store/);
  });

  it('names the cause when a name is no model', async () => {
    const file = setting.scratch.write('empty/notes.txt', '');
    await assert.rejects(models.add(file), /is a file/);
    await assert.rejects(models.add(path.dirname(file)), /has no config.json/);
    await assert.rejects(models.add('./absent'), /folder .\/absent does not exist/);
    await assert.rejects(models.add('builtin'), /always there/);
    assert.deepEqual(setting.hub.calls, []);
  });
});
