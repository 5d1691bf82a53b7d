import { statSync } from 'node:fs';
import { z } from 'zod';
import { DISMISSALS_NAME } from '../../protocol/config-name';
import type { FindingReport } from '../../protocol/report';
import { readSidecar, updateSidecar } from '../../runtime/files/sidecar';
import { placeForWorkspaceFile, workspaceFile } from '../workspace-file';

export type Dismissal = Pick<FindingReport, 'fingerprint' | 'rule' | 'quote'>;

const FORMAT = {
  kind: 'dismissals',
  version: 1,
  // The rule and the quote are for whoever reviews the file.
  entry: z.strictObject({ fingerprint: z.string().min(1), rule: z.string(), quote: z.string() }),
};

const LONGEST_QUOTE = 80;
const NONE: ReadonlySet<string> = new Set();

/** A baseline may be long, and is asked for at every keystroke. */
let last: { readonly stamp: string; readonly fingerprints: ReadonlySet<string> } | undefined;

/** The same set for as long as the file is unchanged. Throws, with the cause, if it cannot be read. */
export async function dismissedFor(file: string | null): Promise<ReadonlySet<string>> {
  const sidecar = workspaceFile(file, DISMISSALS_NAME);
  if (sidecar === null) return NONE;
  const { ino, size, mtimeMs } = statSync(sidecar);
  const stamp = [sidecar, ino, size, mtimeMs].join();
  if (last?.stamp === stamp) return last.fingerprints;
  const fingerprints = new Set((await readSidecar(sidecar, FORMAT)).map(({ fingerprint }) => fingerprint));
  last = { stamp, fingerprints };
  return fingerprints;
}

/** Hides findings of the traces in `file` for good. Resolves to the path of the list. */
export async function dismiss(file: string, findings: readonly Dismissal[]): Promise<string> {
  const sidecar = workspaceFile(file, DISMISSALS_NAME) ?? placeForWorkspaceFile(file, DISMISSALS_NAME);
  const added = findings.map(({ fingerprint, rule, quote }) => ({
    fingerprint,
    rule,
    quote: Array.from(quote).slice(0, LONGEST_QUOTE).join(''),
  }));
  await updateSidecar(sidecar, FORMAT, (entries) => {
    const byFingerprint = new Map([...added, ...entries].map((entry) => [entry.fingerprint, entry]));
    // Sorted lines seldom conflict in a merge.
    return [...byFingerprint.values()].sort((a, b) => (a.fingerprint < b.fingerprint ? -1 : 1));
  });
  return sidecar;
}

/** Undoes `dismiss`. */
export async function restore(file: string, findings: readonly Dismissal[]): Promise<string> {
  const sidecar = workspaceFile(file, DISMISSALS_NAME) ?? placeForWorkspaceFile(file, DISMISSALS_NAME);
  const restored = new Set(findings.map(({ fingerprint }) => fingerprint));
  await updateSidecar(sidecar, FORMAT, (entries) =>
    entries.filter((each) => !restored.has(each.fingerprint)),
  );
  return sidecar;
}
