import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Calibration } from '../../assess/calibration';
import { CALIBRATION_NAME } from '../../protocol/labels';
import type { Problem } from '../../protocol/report';
import { nearestFile } from '../../runtime/files/nearest-file';
import { readSidecar, updateSidecar } from '../../runtime/files/sidecar';
import { reasonOf } from '../../runtime/reason';
import { CONFIG_NAME } from '../../protocol/config-name';
import type { Job } from '../options';

const curve = z.strictObject({ slope: z.number().positive(), intercept: z.number() });
const fraction = z.number().min(0).max(1);

const FORMAT = {
  kind: 'calibration',
  version: 1,
  entry: z.strictObject({
    scorer: z.string(),
    step: curve,
    trace: curve,
    thresholds: z.strictObject({ guess: fraction, soundWeight: fraction, warning: fraction }),
    /** How many labelled traces it was fitted to, for whoever reads the file. */
    traces: z.int(),
  }),
};

/** A job with its scorer's calibration, if one applies to the file. One that cannot be read is a problem, and is left out. */
export async function withCalibration(
  job: Job,
  file: string | null,
): Promise<{ job: Job; problems: Problem[] }> {
  const found = job.rawScores ? null : calibrationFileFor(file);
  if (found === null) return { job, problems: [] };
  try {
    const key = keyOf(job.scorer.id, found);
    const calibration = (await readSidecar(found, FORMAT)).findLast(({ scorer }) => scorer === key);
    return { job: { ...job, calibration }, problems: [] };
  } catch (error) {
    return { job, problems: [{ file: job.name, line: null, message: reasonOf(error) }] };
  }
}

/** Saves it where it will apply to `file`, beside those of other scorers. Resolves to that file's path. */
export async function saveCalibration(
  file: string,
  entry: Calibration & { readonly scorer: string; readonly traces: number },
): Promise<string> {
  const inUse = nearestFile(path.dirname(path.resolve(file)), CALIBRATION_NAME);
  const target = inUse ?? path.join(workspaceOf(file), CALIBRATION_NAME);
  const own = { ...entry, scorer: keyOf(entry.scorer, target) };
  await updateSidecar(target, FORMAT, (entries) =>
    [...entries.filter(({ scorer }) => scorer !== own.scorer), own].sort((a, b) =>
      a.scorer < b.scorer ? -1 : 1,
    ),
  );
  return target;
}

/** Resolves to the file that held the scorer's calibration; null if none applied. */
export async function removeCalibration(file: string | null, scorer: string): Promise<string | null> {
  const found = calibrationFileFor(file);
  if (found === null) return null;
  const key = keyOf(scorer, found);
  if (!(await readSidecar(found, FORMAT)).some((entry) => entry.scorer === key)) return null;
  await updateSidecar(found, FORMAT, (entries) => entries.filter((entry) => entry.scorer !== key));
  return found;
}

/** A model's folder is one scorer however its path is typed. */
function keyOf(scorer: string, calibrationFile: string): string {
  if (!existsSync(path.join(scorer, 'config.json'))) return scorer;
  return path.relative(path.dirname(calibrationFile), scorer).split(path.sep).join('/');
}

/** The nearest above the file, else above the working folder: editors start their server in the workspace. */
function calibrationFileFor(file: string | null): string | null {
  const own = file === null ? null : nearestFile(path.dirname(path.resolve(file)), CALIBRATION_NAME);
  return own ?? nearestFile(process.cwd(), CALIBRATION_NAME);
}

/** The folder of the file's config; else the working folder if the file is in it; else the file's own. */
function workspaceOf(file: string): string {
  const folder = path.dirname(path.resolve(file));
  const config = nearestFile(folder, CONFIG_NAME);
  if (config !== null) return path.dirname(config);
  return (folder + path.sep).startsWith(process.cwd() + path.sep) ? process.cwd() : folder;
}
