import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

export interface Program {
  /** Where it is installed. */
  readonly folder: string;
  readonly executable: string;
  /** As conda-forge names it. */
  readonly build: string;
}

export const MODEL = 'SmolLM2-135M-Instruct';
export const FOLDER = path.join(homedir(), '.cache/steplint');
export const WEIGHTS = path.join(FOLDER, `${MODEL}.gguf`);

const HUB = `https://huggingface.co/HuggingFaceTB/${MODEL}/resolve/main`;
const MODEL_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];

export function programAt(folder: string, name: string, build: string): Program {
  return { folder, executable: path.join(folder, 'bin', name), build };
}

/** Installs the program and converts the model, unless that is done. Says what is lacking if it cannot. */
export async function install({ folder, executable, build }: Program): Promise<string | null> {
  if (!existsSync(executable) && !runs('micromamba')) return 'micromamba is not installed';
  if (!existsSync(WEIGHTS)) {
    if (!runs('python3')) return 'Python is not installed';
    if (!(await answers(`${HUB}/config.json`))) return 'the model cannot be downloaded';
    await convertModel();
  }
  if (!existsSync(executable))
    run('micromamba', 'create', '-y', '-q', '-p', folder, '-c', 'conda-forge', build);
  return null;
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

export function answers(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(20_000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}
