import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { answers, FOLDER, MODEL, programAt, WEIGHTS, type Program } from './install';

export interface RealServer {
  readonly url: string;
  /** Without warning, as a crash would. */
  kill(): Promise<void>;
}

export interface ServerKind {
  readonly name: string;
  readonly program: Program;
  start(): Promise<RealServer>;
}

export const CONTEXT_TOKENS = 2048;

const HOST = '127.0.0.1';

// A signal would otherwise end this process without its servers.
process.once('SIGTERM', () => process.exit(1));

export const llamaCpp: ServerKind = {
  name: 'llama.cpp',
  program: programAt(
    process.env.STEPLINT_LLAMA ?? path.join(FOLDER, 'llama'),
    'llama-server',
    'llama.cpp=9222=cpu*',
  ),
  async start() {
    const port = await freePort();
    return serve(this.program, port, [
      ...['--model', WEIGHTS, '--alias', MODEL, '--ctx-size', String(CONTEXT_TOKENS), '--parallel', '1'],
      ...['--threads', '1', '--host', HOST, '--port', String(port), '--offline', '--no-webui'],
    ]);
  },
};

export const ollama: ServerKind = {
  name: 'Ollama',
  program: programAt(
    process.env.STEPLINT_OLLAMA ?? path.join(FOLDER, 'ollama'),
    'ollama',
    'ollama=0.24.0=cpu*',
  ),
  async start() {
    const [port, home] = [await freePort(), mkdtempSync(path.join(tmpdir(), 'steplint-ollama-'))];
    // It shares nothing with an Ollama of the user's own, and calls no one.
    const env = {
      HOME: home,
      OLLAMA_HOST: `${HOST}:${port}`,
      OLLAMA_MODELS: path.join(home, 'models'),
      OLLAMA_NO_CLOUD: '1',
    };
    process.once('exit', () => rmSync(home, { recursive: true, force: true }));
    const server = await serve(this.program, port, ['serve'], env);
    const recipe = path.join(home, 'Modelfile');
    writeFileSync(recipe, `FROM ${WEIGHTS}\nPARAMETER num_thread 1\n`);
    await promisify(execFile)(this.program.executable, ['create', MODEL, '--file', recipe], { env });
    return server;
  },
};

async function serve({ executable }: Program, port: number, args: string[], env = {}): Promise<RealServer> {
  // In a group of its own, since Ollama runs the model in a child that would outlive it.
  const server = spawn(executable, args, { env, stdio: 'ignore', detached: true });
  const exited = once(server, 'exit');
  const isRunning = () => server.exitCode === null && server.signalCode === null;
  const kill = () => isRunning() && process.kill(-server.pid!, 'SIGKILL');
  process.prependOnceListener('exit', kill);
  const url = `http://${HOST}:${port}/v1`;
  while (!(await answers(`${url}/models`))) {
    if (!isRunning()) throw new Error(`${executable} did not start.`);
    await setTimeout(100);
  }
  return {
    url,
    async kill() {
      kill();
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
