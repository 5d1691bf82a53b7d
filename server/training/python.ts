import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { Option } from 'commander';
import { installationFolder } from '../src/models/onnx/installation';

export const workFolder = path.join(installationFolder, '.cache/training');

export function pythonOption(): Option {
  return new Option(
    '--python <file>',
    'a Python that has requirements.txt; by default one is set up under .cache/',
  );
}

/** Runs a module of fit/, which reads the work folder and writes to server/model/. */
export function fit(module: string, python = trainingPython(), flags: readonly string[] = []): void {
  const modelFolder = path.join(installationFolder, 'server/model');
  execFileSync(python, ['-m', module, workFolder, modelFolder, ...flags], {
    cwd: __dirname,
    stdio: 'inherit',
  });
}

/** Sets up a virtual environment with the pinned requirements, and returns its interpreter. */
function trainingPython(): string {
  const environment = path.join(workFolder, 'venv');
  const python = path.join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  const requirements = path.join(__dirname, 'requirements.txt');
  execFileSync('python3', ['-m', 'venv', environment], { stdio: 'inherit' });
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '-r', requirements], { stdio: 'inherit' });
  return python;
}
