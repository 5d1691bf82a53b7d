import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

/** Where a model's weights come from. `name` is the same however it was typed. */
export type ModelSource =
  | { readonly kind: 'folder'; readonly name: string }
  | { readonly kind: 'hub'; readonly name: string; readonly id: string; readonly revision: string };

const HUB_NAME = /^(?:https:\/\/huggingface\.co\/|hf\.co\/)?(\w[\w.-]*\/\w[\w.-]*)\/?(?:@(\w[\w./-]*))?$/;
const PATH_LIKE = /^[.~]|[/\\]/;

/** A folder that exists wins over a hub id. Throws if the name can be neither. */
export function sourceNamed(typed: string): ModelSource {
  const folder = resolveFolder(typed);
  const found = typed === '' ? undefined : statSync(folder, { throwIfNoEntry: false });
  if (found?.isDirectory()) return { kind: 'folder', name: folder };
  if (found) throw new Error(`${typed} is a file. Name the model's folder, which holds config.json.`);
  const onHub = hubSourceNamed(typed);
  const [owner = ''] = typed.split('/');
  // "models/my-prn" has the form of an id, but beside a folder `models` it is a mistyped path.
  if (onHub && existsSync(owner))
    throw new Error(
      `The model folder ${typed} does not exist. For a model on the hub, write hf.co/${typed}.`,
    );
  if (onHub) return onHub;
  if (PATH_LIKE.test(typed)) throw new Error(`The model folder ${typed} does not exist.`);
  throw new Error(
    `The model "${typed}" is not available. Name a folder, a hub id such as Qwen/Qwen2.5-Math-PRM-7B, or one that "steplint model list" shows.`,
  );
}

export function hubSourceNamed(typed: string): ModelSource | null {
  const [, id, revision = 'main'] = (typed.includes('..') ? null : HUB_NAME.exec(typed)) ?? [];
  return id ? { kind: 'hub', name: revision === 'main' ? id : `${id}@${revision}`, id, revision } : null;
}

export function resolveFolder(typed: string): string {
  return path.resolve(typed.replace(/^~(?=[/\\])/, homedir()));
}

/** Changes when one of the files is written, added or removed. It reads none of them. */
export async function folderFingerprint(
  folder: string,
  counts: (name: string) => boolean = () => true,
): Promise<string> {
  const names = (await readdir(folder)).filter((name) => counts(name)).sort();
  const stats = await Promise.all(names.map((name) => stat(path.join(folder, name))));
  // `cp -p` and `rsync` restore the time of a change, but not that of the inode.
  return shortHash([names, stats.map(({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs])]);
}

export function shortHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}
