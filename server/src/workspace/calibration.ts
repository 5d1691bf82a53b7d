import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Calibration } from '../core/verdict/calibration';
import { CALIBRATION_NAME } from '../protocol/config-name';
import { readSidecar, updateSidecar } from './files/sidecar';
import { whileUnchanged } from './files/while-unchanged';
import { placeForWorkspaceFile, workspaceFile } from './workspace-file';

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

const entriesIn = whileUnchanged((file) => readSidecar(file, FORMAT));

/** Throws, with the cause, if the file that holds it cannot be read. */
export async function calibrationFor(file: string | null, scorer: string): Promise<Calibration | undefined> {
  const found = workspaceFile(file, CALIBRATION_NAME);
  if (found === null) return undefined;
  const key = keyOf(scorer, found);
  return (await entriesIn(found)).findLast((entry) => entry.scorer === key);
}

/** Saves it where it will apply to `file`, beside those of other scorers. Resolves to that file's path. */
export async function saveCalibration(
  file: string,
  entry: Calibration & { readonly scorer: string; readonly traces: number },
): Promise<string> {
  const target = placeForWorkspaceFile(file, CALIBRATION_NAME);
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
  const found = workspaceFile(file, CALIBRATION_NAME);
  if (found === null) return null;
  const key = keyOf(scorer, found);
  if (!(await entriesIn(found)).some((entry) => entry.scorer === key)) return null;
  await updateSidecar(found, FORMAT, (entries) => entries.filter((entry) => entry.scorer !== key));
  return found;
}

/** A model's folder is one scorer however its path is typed. */
function keyOf(scorer: string, calibrationFile: string): string {
  if (!existsSync(path.join(scorer, 'config.json'))) return scorer;
  return path.relative(path.dirname(calibrationFile), scorer).split(path.sep).join('/');
}
