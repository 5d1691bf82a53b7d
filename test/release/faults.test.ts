import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { checkAsJson, CLI, runCli } from '../cli/run-cli';
import { connect } from '../lsp/connection';
import { recordOf, SLIPPED_DOCUMENT, SLIPPED_STEPS, SOUND_STEPS } from '../support/plums';
import { useScratch } from '../support/scratch';

const runOf = (steps: string[]) =>
  Array.from({ length: 40 }, (_, id) => recordOf(`t${id}`, steps)).join('\n');
const [BEFORE, AFTER] = [runOf(SLIPPED_STEPS), runOf(SOUND_STEPS)];

describe('--fix, when it cannot finish', () => {
  const scratch = useScratch();

  /** Loaded into the command: it kills itself on its n-th call that changes the disk, halfway through a write. */
  const DYING = `const fs = require('fs');
    let left = Number(process.env.CALLS_LEFT);
    for (const name of ['write', 'fsync', 'chown', 'chmod', 'rename', 'unlink']) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (left-- > 0) return real(...args);
        if (name === 'write') fs.writeSync(args[0], args[1].slice(0, args[1].length / 2));
        process.kill(process.pid, 'SIGKILL');
      };
    }`;

  it('leaves the old file or the new one, wherever it is killed', () => {
    const preload = scratch.write('dying.cjs', DYING);
    const seen = new Set<string>();
    for (let calls = 0, signal: string | null = 'SIGKILL'; signal !== null; calls++) {
      const file = scratch.write('run.jsonl', BEFORE);
      const env = { ...process.env, CALLS_LEFT: String(calls) };
      ({ signal } = spawnSync(process.execPath, ['--require', preload, CLI, 'check', file, '--fix'], {
        env,
      }));
      const text = readFileSync(file, 'utf8');
      seen.add(`${signal ?? 'ended'} ${text === BEFORE ? 'old' : text === AFTER ? 'new' : 'torn'}`);
    }
    seen.delete('SIGKILL new');
    assert.deepEqual([...seen], ['SIGKILL old', 'ended new']);
  });

  it('says so on a full disk, and leaves the file whole and nothing beside it', function () {
    if (process.platform === 'win32') this.skip();
    const file = scratch.write('run.jsonl', BEFORE);
    // Without its signal, a limit on the size of files cuts a write short as a full disk does.
    const preload = scratch.write('limit.cjs', "process.on('SIGXFSZ', () => {});");
    const limited = ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, '--require', preload, CLI];
    const { status, stderr } = spawnSync('sh', [...limited, 'check', file, '--fix'], { encoding: 'utf8' });
    assert.equal(readFileSync(file, 'utf8'), BEFORE);
    assert.deepEqual([status, readdirSync(scratch.folder)], [2, ['limit.cjs', 'run.jsonl']]);
    assert.match(stderr, /Not fixed\./);
  });
});

describe('the default path', () => {
  const scratch = useScratch();

  /** Loaded into every process and thread: it notes each one, and each attempt to reach a network. */
  function watched() {
    const log = scratch.write('network.log', '');
    const preload = scratch.write(
      'watch.cjs',
      `const note = (what) => require('fs').appendFileSync(${JSON.stringify(log)}, what + '\\n');
       note(require('path').basename(process.argv[1] ?? ''));
       const { Socket, Server } = require('net'), dns = require('dns');
       const doors = [[Socket.prototype, 'connect'], [Server.prototype, 'listen'], [dns, 'lookup'],
         [dns.promises, 'lookup'], [require('dgram'), 'createSocket'], [globalThis, 'fetch']];
       for (const [owner, name] of doors) owner[name] = () => { note('NETWORK ' + name); throw new Error('offline'); };`,
    );
    return {
      env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
      noted: () => [...new Set(readFileSync(log, 'utf8').trim().split('\n'))].sort(),
    };
  }

  it('opens no connection on the command line, where a judge would', () => {
    const { env, noted } = watched();
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    assert.equal(checkAsJson([path.join(__dirname, '../../examples')], { env }).status, 1);
    assert.deepEqual(noted(), ['cli.js', 'model-process.js']);
    runCli(['critique', file, '--judge-url', 'http://127.0.0.1:9'], { env });
    assert.match(noted().join(), /NETWORK/);
  });

  it('opens no connection in the language server', async () => {
    const { env, noted } = watched();
    const client = await connect(undefined, env);
    const file = await client.open(SLIPPED_DOCUMENT);
    assert.equal((await file.diagnostics()).length, 1);
    await file.ask('hover', { position: file.at('88') });
    await client.stop();
    assert.deepEqual(noted(), ['cli.js', 'model-process.js']);
  });
});
