import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { installationFolder } from '../../../server/src/models/onnx/installation';

export const MODEL = 'HuggingFaceTB/SmolLM2-360M-Instruct';

const DOWNLOAD =
  'import sys, huggingface_hub as hub; ' +
  'print(hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "model.safetensors"]))';

/** Installs PyTorch and node-llama-cpp outside the repository, and gets the model for each, unless that is done. */
export function preparePeers(): { python: string; peers: string; published: string; gguf: string } {
  const peers = process.env.STEPLINT_PEERS ?? path.join(homedir(), '.cache/steplint/peers');
  mkdirSync(peers, { recursive: true });
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, {
      cwd: peers,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    }).trim();

  const python = process.env.STEPLINT_PYTHON ?? path.join(peers, 'venv/bin/python');
  if (process.env.STEPLINT_PYTHON === undefined) {
    if (!existsSync(python)) run('python3', '-m', 'venv', 'venv');
    run(python, '-m', 'pip', 'install', '--quiet', 'torch==2.13.0', 'transformers==5.27.1', 'gguf');
  }
  if (!existsSync(path.join(peers, 'node_modules/node-llama-cpp'))) {
    writeFileSync(path.join(peers, 'package.json'), '{}');
    run('npm', 'install', '--save-exact', '--ignore-scripts', 'node-llama-cpp@3.21.1');
  }
  const published = run(python, '-c', DOWNLOAD, MODEL);
  const gguf = path.join(peers, `${path.basename(MODEL)}.gguf`);
  if (!existsSync(gguf)) {
    run(python, path.join(installationFolder, 'test/llama/to_gguf.py'), published, `${gguf}.part`);
    renameSync(`${gguf}.part`, gguf);
  }
  return { python, peers, published, gguf };
}
