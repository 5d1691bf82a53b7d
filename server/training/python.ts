import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** Sets up a virtual environment with the pinned requirements, and returns its interpreter. */
export function trainingPython(workFolder: string): string {
  const environment = path.join(workFolder, 'venv');
  const python = path.join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  const requirements = path.join(__dirname, 'requirements.txt');
  execFileSync('python3', ['-m', 'venv', environment], { stdio: 'inherit' });
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', '-r', requirements], { stdio: 'inherit' });
  return python;
}
