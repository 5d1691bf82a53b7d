import { z } from 'zod';
import { DISMISSALS_NAME } from '../protocol/config-name';
import type { FindingReport } from '../protocol/report';
import { readSidecar, updateSidecar } from './files/sidecar';
import { whileUnchanged } from './files/while-unchanged';
import { barredFrom } from './files/write-whole';
import { placeForWorkspaceFile, workspaceFile } from './workspace-file';

export type Dismissal = Pick<FindingReport, 'fingerprint' | 'rule' | 'quote'>;

const FORMAT = {
  kind: 'dismissals',
  version: 1,
  // The rule and the quote are for whoever reviews the file.
  entry: z.strictObject({ fingerprint: z.string().min(1), rule: z.string(), quote: z.string() }),
};

const LONGEST_QUOTE = 80;
const NONE: ReadonlySet<string> = new Set();

const fingerprintsIn = whileUnchanged(
  async (list) => new Set((await readSidecar(list, FORMAT)).map(({ fingerprint }) => fingerprint)),
);

/** The same set for as long as the file is unchanged. Throws, with the cause, if it cannot be read. */
export async function dismissedFor(file: string | null): Promise<ReadonlySet<string>> {
  const list = workspaceFile(file, DISMISSALS_NAME);
  return list === null ? NONE : fingerprintsIn(list);
}

/** Hides findings of the traces in `file` for good. Resolves to the path of the list. */
export async function dismiss(file: string, findings: readonly Dismissal[]): Promise<string> {
  // The list is shared and committed, so it does not quote a private file.
  const longestQuote = (await barredFrom(file)) === 0 ? LONGEST_QUOTE : 0;
  const added = findings.map(({ fingerprint, rule, quote }) => ({
    fingerprint,
    rule,
    quote: Array.from(quote).slice(0, longestQuote).join(''),
  }));
  return updateList(file, (entries) => {
    const byFingerprint = new Map([...added, ...entries].map((entry) => [entry.fingerprint, entry]));
    // Sorted lines seldom conflict in a merge.
    return [...byFingerprint.values()].sort((a, b) => (a.fingerprint < b.fingerprint ? -1 : 1));
  });
}

/** Undoes `dismiss`. */
export function restore(file: string, findings: readonly Dismissal[]): Promise<string> {
  const restored = new Set(findings.map(({ fingerprint }) => fingerprint));
  return updateList(file, (entries) => entries.filter((each) => !restored.has(each.fingerprint)));
}

async function updateList(file: string, change: (entries: Dismissal[]) => Dismissal[]): Promise<string> {
  const list = workspaceFile(file, DISMISSALS_NAME) ?? placeForWorkspaceFile(file, DISMISSALS_NAME);
  await updateSidecar(list, FORMAT, change);
  return list;
}
