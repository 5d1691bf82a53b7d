import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import picomatch from 'picomatch';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { FIELD_ROLES, type FieldMap } from '../formats/field-map';
import { CONFIG_NAME } from '../protocol/config-name';
import type { Problem } from '../protocol/report';
import { gatesSchema, type Gate } from '../runs/gates/gate';
import { nearestFile } from '../runtime/files/nearest-file';
import { reasonOf } from '../runtime/reason';
import { withCalibration } from './labels/calibration-file';
import type { Job } from './options';

export { FIELD_ROLES, parseFieldMap, type FieldMap } from '../formats/field-map';

const VERSION = 1;
const EMPTY_CONFIG = `{\n  "version": ${VERSION}\n}\n`;

const fieldMapSchema = z.partialRecord(z.enum(FIELD_ROLES), z.string().min(1));

const configSchema = z.strictObject({
  version: z.literal(VERSION, `This steplint reads only version ${VERSION}`),
  /** By a glob that is relative to the config file. */
  fields: z.record(z.string().min(1), fieldMapSchema).default({}),
  gates: gatesSchema.default([]),
});

type Config = z.infer<typeof configSchema>;

/** A job with the file's configured field map and gates, unless it has its own. A bad config is a problem, and is left out. */
export async function configured(plainJob: Job, file: string): Promise<{ job: Job; problems: Problem[] }> {
  const { job, problems } = await withCalibration(plainJob, file);
  try {
    const map = job.map ?? (await configuredFieldMap(file));
    return { job: { ...job, map, gates: job.gates ?? (await configuredGates(file)) }, problems };
  } catch (error) {
    return { job, problems: [...problems, { file: job.name, line: null, message: reasonOf(error) }] };
  }
}

/** The field map that the nearest config gives a file: under its exact path, else under the last glob that fits. */
export async function configuredFieldMap(file: string): Promise<FieldMap | undefined> {
  const configFile = nearestConfig(file);
  if (configFile === null) return undefined;
  const entries = Object.entries(parseConfig(await readFile(configFile, 'utf8'), configFile).fields);
  const key = keyFor(file, configFile);
  const entry =
    entries.find(([glob]) => glob === key) ??
    entries.findLast(([glob]) => picomatch.isMatch(key, glob, { dot: true, basename: !glob.includes('/') }));
  return entry?.[1];
}

export async function configuredGates(file: string): Promise<readonly Gate[]> {
  const configFile = nearestConfig(file);
  return configFile === null ? [] : parseConfig(await readFile(configFile, 'utf8'), configFile).gates;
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
  await writeFileAtomic(configFile, applyEdits(text, edits));
  return configFile;
}

function nearestConfig(file: string): string | null {
  return nearestFile(path.dirname(path.resolve(file)), CONFIG_NAME);
}

function parseConfig(text: string, configFile: string): Config {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`${configFile}:${line} is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
  }
  const result = configSchema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => [...issue.path.map(String), issue.message].join(': '));
  throw new Error(`${configFile} is not a valid config. ${faults.join('. ')}.`);
}

function keyFor(file: string, configFile: string): string {
  return path.relative(path.dirname(configFile), file).split(path.sep).join('/');
}
