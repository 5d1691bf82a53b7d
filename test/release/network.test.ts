import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { checkAsJson, runCli } from '../cli/run-cli';
import { connect } from '../lsp/connection';
import { listen } from '../support/loopback';
import { SLIPPED_DOCUMENT } from '../support/plums';
import { useScratch } from '../support/scratch';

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

  it('opens no connection on the command line, where a judge would', async () => {
    const { env, noted } = watched();
    const file = scratch.write('a.trace', SLIPPED_DOCUMENT);
    assert.equal(checkAsJson([path.join(__dirname, '../../examples')], { env }).status, 1);
    assert.deepEqual(noted(), ['cli.js', 'model-process.js']);
    const judge = await listen(() => {});
    runCli(['critique', file, '--judge-url', judge.url], { env });
    await judge.close();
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
