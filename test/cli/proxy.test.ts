import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import path from 'node:path';
import { targetOf } from '../judges/support';
import { useScratch } from '../support/scratch';
import { completion, PASS } from '../support/vendor-server';
import { startCli } from './run-cli';

const [HOST, LOOPBACK, KEY] = ['judge.invalid', '127.0.0.1', 'sk-for-the-judge'];

describe('a judge at an https address, with a proxy set', () => {
  const scratch = useScratch();

  /** Both servers are on this machine, and the judge's name is made to lead there. */
  async function critique(noProxy: string) {
    const [key, cert] = [path.join(scratch.folder, 'key.pem'), path.join(scratch.folder, 'cert.pem')];
    const request = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${HOST} -addext subjectAltName=DNS:${HOST}`;
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
    const [keys, tunnels] = [new Set<string | undefined>(), new Set<string>()];
    const judge = createServer(
      { key: readFileSync(key), cert: readFileSync(cert) },
      ({ headers }, response) => {
        keys.add(headers.authorization);
        response.setHeader('content-type', 'application/json').end(JSON.stringify(completion(PASS)));
      },
    );
    const proxy = createProxy().on('connect', ({ url, headers }, socket) => {
      tunnels.add(`${url?.split(':')[0]} ${headers.authorization ?? 'without a key'}`);
      const onward = connect(portOf(judge), LOOPBACK).on('error', () => socket.destroy());
      socket.on('error', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    await Promise.all([judge, proxy].map((server) => once(server.listen(0, LOOPBACK), 'listening')));
    const resolver = scratch.write(
      'resolver.cjs',
      `const dns = require('dns'), { lookup } = dns; dns.lookup = (_, ...rest) => lookup('${LOOPBACK}', ...rest);`,
    );
    const file = scratch.write('run.jsonl', targetOf(['Ada counts.']).text);
    const { status } = await startCli(
      ['critique', file, '--judge', 'plum', '--judge-url', `https://${HOST}:${portOf(judge)}`, '--no-cache'],
      {
        ...{ https_proxy: `http://${LOOPBACK}:${portOf(proxy)}`, no_proxy: noProxy, STEPLINT_JUDGE_KEY: KEY },
        ...{ NODE_EXTRA_CA_CERTS: cert, NODE_OPTIONS: `--require ${JSON.stringify(resolver)}` },
      },
    ).ended;
    for (const server of [judge, proxy]) server.close();
    return [status, [...keys], [...tunnels]];
  }

  it('is reached through a tunnel, which sees no key', async () =>
    assert.deepEqual(await critique('other.invalid'), [0, [`Bearer ${KEY}`], [`${HOST} without a key`]]));

  it('is reached directly if NO_PROXY names it', async () =>
    assert.deepEqual(await critique(`other.invalid,${HOST}`), [0, [`Bearer ${KEY}`], []]));
});

function portOf(server: { address(): unknown }): number {
  return (server.address() as AddressInfo).port;
}
