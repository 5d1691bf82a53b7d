import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import picomatch from 'picomatch';
import type { FieldMap } from '../formats/field-map';
import { CONFIG_NAME } from '../protocol/config-name';
import { CONFIG_VERSION, fieldMapSchema, type Config } from './config-schema';
import { replaceBytes } from './files/replace-bytes';
import { writeWhole } from './files/write-whole';
import { nearestAbove } from './locate';
import { parseConfig, type ParsedConfig } from './parse-config';

const EMPTY_CONFIG = `{\n  "version": ${CONFIG_VERSION}\n}\n`;

export async function readConfig(configFile: string): Promise<ParsedConfig> {
  return parseConfig(await readFile(configFile, 'utf8'), configFile);
}

/** The field map that the nearest config gives a file: under its exact path, else under the last glob that fits. */
export async function configuredFieldMap(
  file: string,
  read: (configFile: string) => Promise<Config> = readConfig,
): Promise<FieldMap | undefined> {
  const configFile = nearestAbove(file, CONFIG_NAME);
  if (configFile === null) return undefined;
  const entries = Object.entries((await read(configFile)).fields);
  const key = keyFor(file, configFile);
  const entry =
    entries.find(([glob]) => glob === key) ??
    entries.findLast(([glob]) => picomatch.isMatch(key, glob, { dot: true, basename: !glob.includes('/') }));
  return entry?.[1];
}

/** `name` is a path, or any other name. */
export async function fieldMapOf(name: string): Promise<FieldMap | undefined> {
  return path.isAbsolute(name) ? configuredFieldMap(name) : undefined;
}

/** Saves a file's field map in the nearest config, or a new one in `folder`, and keeps its comments. Returns its path. */
export async function saveFieldMap(
  file: string,
  map: FieldMap,
  folder = path.dirname(file),
): Promise<string> {
  const existing = nearestAbove(file, CONFIG_NAME);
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

function keyFor(file: string, configFile: string): string {
  return path.relative(path.dirname(configFile), file).split(path.sep).join('/');
}
