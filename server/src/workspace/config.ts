import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import picomatch from 'picomatch';
import type { FieldMap } from '../formats/field-map';
import { CONFIG_NAME } from '../protocol/config-name';
import type { Failure } from '../protocol/report';
import type { Gate } from '../core/gates/gate';
import { nearestFile } from './files/nearest-file';
import { replaceBytes } from './files/replace-bytes';
import { whileUnchanged } from './files/while-unchanged';
import { writeWhole } from './files/write-whole';
import { reasonOf } from '../core/errors';
import { CONFIG_VERSION, configSchema, fieldMapSchema, type Config } from './config-schema';
import { calibrationFor } from './calibration';
import type { Job } from '../analysis/options';
import { parseConfig } from './parse-config';
import { dismissedFor } from './dismissals';
import { workspaceFile } from './workspace-file';

export { FIELD_ROLES, parseFieldMap, type FieldMap } from '../formats/field-map';

export interface Configured {
  readonly job: Job;
  /** A setting that cannot be read is a problem, and is left out. */
  readonly problems: Failure[];
}

const EMPTY_CONFIG = `{\n  "version": ${CONFIG_VERSION}\n}\n`;
const DEFAULTS = configSchema.parse({});

const configIn = whileUnchanged(async (file) => parseConfig(await readFile(file, 'utf8'), file));

/** The job with the settings that apply to a file. A field map or gates of its own stay. */
export function configured(job: Job, file: string): Promise<Configured> {
  return withSettings(job, [
    async () => ({ map: job.map ?? (await configuredFieldMap(file)) }),
    ...workspaceSettings(job, file),
  ]);
}

/** For text that is not on disk, and was taken from the file `origin` or from none. */
export function configuredForText(job: Job, origin: string | null): Promise<Configured> {
  return withSettings(job, workspaceSettings(job, origin));
}

type Setting = () => Promise<Partial<Job>>;

function workspaceSettings(job: Job, file: string | null): Setting[] {
  return [
    async () => {
      const { rules, thresholds, gates } = await configFor(file);
      return { rules: { ...rules, ...job.rules }, thresholds, gates: job.gates ?? gates };
    },
    async () => (job.rawScores ? {} : { calibration: await calibrationFor(file, job.scorer.id) }),
    async () => (job.showDismissed ? {} : { dismissed: await dismissedFor(file) }),
  ];
}

async function withSettings(plainJob: Job, settings: readonly Setting[]): Promise<Configured> {
  let job = plainJob;
  const messages = new Set<string>();
  for (const setting of settings) {
    try {
      job = { ...job, ...(await setting()) };
    } catch (error) {
      messages.add(reasonOf(error));
    }
  }
  return { job, problems: [...messages].map((message) => ({ file: job.name, line: null, message })) };
}

async function configFor(file: string | null): Promise<Config> {
  const configFile = workspaceFile(file, CONFIG_NAME);
  return configFile === null ? DEFAULTS : configIn(configFile);
}

/** The field map that the nearest config gives a file: under its exact path, else under the last glob that fits. */
export async function configuredFieldMap(file: string): Promise<FieldMap | undefined> {
  const configFile = nearestConfig(file);
  if (configFile === null) return undefined;
  const entries = Object.entries((await configIn(configFile)).fields);
  const key = keyFor(file, configFile);
  const entry =
    entries.find(([glob]) => glob === key) ??
    entries.findLast(([glob]) => picomatch.isMatch(key, glob, { dot: true, basename: !glob.includes('/') }));
  return entry?.[1];
}

export async function configuredGates(file: string): Promise<readonly Gate[]> {
  return (await configFor(file)).gates;
}

/** Saves a file's field map in the nearest config, or a new one in `folder`, and keeps its comments. Returns its path. */
export async function saveFieldMap(
  file: string,
  map: FieldMap,
  folder = path.dirname(file),
): Promise<string> {
  const existing = nearestConfig(file);
  const configFile = existing ?? path.resolve(folder, CONFIG_NAME);
  const text = existing === null ? EMPTY_CONFIG : await readFile(existing, 'utf8');
  parseConfig(text, configFile);
  const edits = modify(text, ['fields', keyFor(file, configFile)], fieldMapSchema.parse(map), {
    formattingOptions: { insertSpaces: true, tabSize: 2 },
  });
  const [before, after] = [Buffer.from(text), Buffer.from(applyEdits(text, edits))];
  await (existing === null
    ? writeWhole(configFile, [after])
    : replaceBytes(existing, { start: 0, before, after }));
  return configFile;
}

function nearestConfig(file: string): string | null {
  return nearestFile(path.dirname(path.resolve(file)), CONFIG_NAME);
}

function keyFor(file: string, configFile: string): string {
  return path.relative(path.dirname(configFile), file).split(path.sep).join('/');
}
