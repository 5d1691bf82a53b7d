import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { mock } from 'node:test';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { ModelClient } from '../../server/src/models/onnx/model-client';
import { useScratch } from '../support/scratch';
import { doublingModel } from './doubling-model';

const inputs = { x: { data: Float32Array.of(1, 2.5), dims: [2] } };
const doubled = { y: { data: Float32Array.of(2, 5), dims: [2] } };

describe('the model process', () => {
  const scratch = useScratch();
  let client: ModelClient;
  let model: string;
  const kill = () => process.kill(client.pid!, 'SIGKILL');

  /** Kills each process that the client starts, until the run has ended. */
  async function killUntilSettled(run: Promise<unknown>) {
    let settled = false;
    let killed: number | null = null;
    run.catch(() => undefined).finally(() => (settled = true));
    while (!settled) {
      if (client.pid !== null && client.pid !== killed) [killed] = [client.pid, kill()];
      await setImmediate();
    }
    return run;
  }

  beforeEach(() => {
    client = new ModelClient();
    model = scratch.write('double.onnx', doublingModel());
  });
  afterEach(() => client.stop());

  it('starts on first use and runs a model on named tensors', async () => {
    assert.equal(client.pid, null);
    assert.deepEqual(await client.run(model, inputs), doubled);
  });

  it('gives the reason for a bad model or bad inputs, and carries on', async () => {
    await assert.rejects(client.run(scratch.write('bad.onnx', 'not a model'), inputs), /bad\.onnx/);
    const { pid } = client;
    await assert.rejects(client.run(model, { z: inputs.x }), /'x' is missing/);
    assert.deepEqual(await client.run(model, inputs), doubled);
    assert.equal(client.pid, pid);
  });

  it('restarts and repeats a run that a death interrupted', async () => {
    const run = client.run(model, inputs);
    const first = client.pid;
    kill();
    assert.deepEqual(await run, doubled);
    assert.notEqual(client.pid, first);
  });

  it('gives up on a run after two deaths, and stops restarting after three', async () => {
    await assert.rejects(killUntilSettled(client.run(model, inputs)), /died \(SIGKILL\)/);
    await assert.rejects(killUntilSettled(client.run(model, inputs)), /keeps dying/);
    await assert.rejects(client.run(model, inputs), /keeps dying/);
    assert.equal(client.pid, null);
  });

  it('replaces a process that hangs', async function () {
    if (process.platform === 'win32') this.skip();
    await client.run(model, inputs);
    process.kill(client.pid!, 'SIGSTOP');
    mock.timers.enable({ apis: ['setTimeout'] });
    const run = client.run(model, inputs);
    mock.timers.tick(60_000);
    mock.timers.reset();
    assert.deepEqual(await run, doubled);
  });

  it('drops a cancelled run and serves the next', async () => {
    const controller = new AbortController();
    const run = client.run(model, inputs, controller.signal);
    controller.abort();
    await assert.rejects(run, { name: 'AbortError' });
    assert.deepEqual(await client.run(model, inputs), doubled);
  });

  it('fails the runs under way when it is stopped, and starts again for the next', async () => {
    const run = client.run(model, inputs);
    client.stop();
    await assert.rejects(run, /^Error: The model process was stopped\.$/);
    assert.equal(client.pid, null);
    assert.deepEqual(await client.run(model, inputs), doubled);
  });

  it('neither holds its parent open nor outlives it', async () => {
    const parent = `
      const { ModelClient } = require(${JSON.stringify(require.resolve('../../server/src/models/onnx/model-client'))});
      const client = new ModelClient();
      client.run(${JSON.stringify(model)}, { x: { data: Float32Array.of(1), dims: [1] } })
        .then(() => process.stdout.write(String(client.pid)));`;
    const pid = Number(execFileSync(process.execPath, ['-r', 'tsx/cjs', '-e', parent], { timeout: 50_000 }));
    assert.ok(pid > 0);
    while (isRunning(pid)) await setTimeout(20);
  });
});

function isRunning(pid: number) {
  try {
    // A container may have nobody to collect an orphan that has ended.
    if (process.platform === 'linux') return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
