import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

export interface LlamaServer {
  readonly url: string;
  stop(): Promise<void>;
}

export const MODEL = 'SmolLM2-135M-Instruct';
export const CONTEXT_TOKENS = 2048;

const FOLDER = path.join(homedir(), '.cache/steplint');
const INSTALLATION = process.env.STEPLINT_LLAMA ?? path.join(FOLDER, 'llama');
const SERVER = path.join(INSTALLATION, 'bin/llama-server');
const WEIGHTS = path.join(FOLDER, `${MODEL}.gguf`);
const HUB = `https://huggingface.co/HuggingFaceTB/${MODEL}/resolve/main`;
const MODEL_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

/** Installs llama.cpp and converts the model, unless that is done. Says what is lacking if it cannot. */
export async function prepare(): Promise<string | null> {
  if (!existsSync(SERVER) && !runs('micromamba')) return 'micromamba is not installed';
  if (!existsSync(WEIGHTS)) {
    if (!runs('python3')) return 'Python is not installed';
    if (!(await answers(`${HUB}/config.json`))) return 'the model cannot be downloaded';
    await convertModel();
  }
  if (!existsSync(SERVER)) {
    run('micromamba', 'create', '-y', '-q', '-p', INSTALLATION, '-c', 'conda-forge', 'llama.cpp=9222=cpu*');
  }
  return null;
}

export async function startLlamaServer(): Promise<LlamaServer> {
  const port = await freePort();
  const server = spawn(
    SERVER,
    [
      ...['--model', WEIGHTS, '--alias', MODEL, '--ctx-size', String(CONTEXT_TOKENS), '--parallel', '1'],
      ...['--threads', '1', '--host', '127.0.0.1', '--port', String(port), '--offline', '--no-webui'],
    ],
    { stdio: 'ignore' },
  );
  const exited = once(server, 'exit');
  process.once('exit', () => server.kill());
  while (!(await answers(`http://127.0.0.1:${port}/health`))) {
    if (server.exitCode !== null || server.signalCode !== null)
      throw new Error('llama-server did not start.');
    await setTimeout(250);
  }
  return {
    url: `http://127.0.0.1:${port}/v1`,
    stop: async () => {
      server.kill('SIGKILL');
      await exited;
    },
  };
}

async function convertModel(): Promise<void> {
  mkdirSync(FOLDER, { recursive: true });
  const work = mkdtempSync(path.join(FOLDER, 'converting-'));
  try {
    for (const name of MODEL_FILES) {
      const response = await fetch(`${HUB}/${name}`);
      if (!response.ok || !response.body) throw new Error(`${name}: HTTP ${response.status}`);
      await writeFile(path.join(work, name), response.body);
    }
    const python = path.join(work, 'venv/bin/python');
    run('python3', '-m', 'venv', path.join(work, 'venv'));
    run(python, '-m', 'pip', 'install', '--quiet', 'gguf', 'numpy', 'safetensors');
    run(python, path.join(__dirname, 'to_gguf.py'), work, path.join(work, 'model.gguf'));
    renameSync(path.join(work, 'model.gguf'), WEIGHTS);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
}

function runs(command: string): boolean {
  try {
    run(command, '--version');
    return true;
  } catch {
    return false;
  }
}

function answers(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(20_000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
