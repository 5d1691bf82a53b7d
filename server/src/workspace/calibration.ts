import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Calibration } from '../core/verdict/calibration';
import { CALIBRATION_NAME } from '../protocol/config-name';
import { readSidecar, updateSidecar } from './files/sidecar';
import { placeForWorkspaceFile, workspaceFile, type Folders } from './locate';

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

type Entry = z.infer<typeof FORMAT.entry>;

/** Our own scorers are numbered, and get a new number with new weights. */
const OWN_SCORER = /^(builtin|reader)-\d+$/;

/** Throws, with the cause, if the file cannot be read. */
export function readCalibrations(calibrationFile: string): Promise<Entry[]> {
  return readSidecar(calibrationFile, FORMAT);
}

/** The entries for a scorer: the one that applies, and those that were fitted to other versions of it. */
export function calibrationsOf(
  scorer: string,
  entries: readonly Entry[],
  calibrationFile: string,
): { current: Entry | undefined; all: Entry[] } {
  const key = keyOf(scorer, calibrationFile);
  const unnumbered = (name: string): string => name.replace(OWN_SCORER, '$1-');
  return {
    current: entries.findLast((entry) => entry.scorer === key),
    all: entries.filter((entry) => unnumbered(entry.scorer) === unnumbered(key)),
  };
}

/** Saves it where it will apply to `file`, beside those of other scorers. Resolves to that file's path. */
export async function saveCalibration(
  file: string,
  entry: Calibration & { readonly scorer: string; readonly traces: number },
  folders?: Folders,
): Promise<string> {
  const target = placeForWorkspaceFile(file, CALIBRATION_NAME, folders);
  const own = { ...entry, scorer: keyOf(entry.scorer, target) };
  await updateSidecar(target, FORMAT, (entries) =>
    [...entries.filter(({ scorer }) => scorer !== own.scorer), own].sort((a, b) =>
      a.scorer < b.scorer ? -1 : 1,
    ),
  );
  return target;
}

/** Those of the scorer's other versions go too. Resolves to the file that held them; null if there were none. */
export async function removeCalibration(
  file: string | null,
  scorer: string,
  folders?: Folders,
): Promise<string | null> {
  const found = workspaceFile(file, CALIBRATION_NAME, folders);
  if (found === null || calibrationsOf(scorer, await readCalibrations(found), found).all.length === 0)
    return null;
  await updateSidecar(found, FORMAT, (entries) => {
    const { all } = calibrationsOf(scorer, entries, found);
    return entries.filter((entry) => !all.includes(entry));
  });
  return found;
}

/** A model's folder is one scorer however its path is typed. */
function keyOf(scorer: string, calibrationFile: string): string {
  if (!existsSync(path.join(scorer, 'config.json'))) return scorer;
  return path.relative(path.dirname(calibrationFile), scorer).split(path.sep).join('/');
}
