import { z } from 'zod';
import { RULE_IDS } from '../core/verdict/rules';
import { DISMISSALS_NAME } from '../protocol/config-name';
import type { FindingReport } from '../protocol/report';
import { readSidecar, updateSidecar } from './files/sidecar';
import { barredFrom } from './files/write-whole';
import { placeForWorkspaceFile, workspaceFile, type Folders } from './locate';

export type Dismissal = Pick<FindingReport, 'fingerprint' | 'rule' | 'quote'>;

const FORMAT = {
  kind: 'dismissals',
  version: 1,
  // The rule and the quote are for whoever reviews the file.
  entry: z.strictObject({ fingerprint: z.string().min(1), rule: z.string(), quote: z.string() }),
};

const LONGEST_QUOTE = 80;

/** Throws, with the cause, if the list cannot be read. */
export async function readDismissals(
  list: string,
): Promise<{ fingerprints: Set<string>; unknownRules: string[] }> {
  const entries = await readSidecar(list, FORMAT);
  return {
    fingerprints: new Set(entries.map(({ fingerprint }) => fingerprint)),
    unknownRules: [...new Set(entries.map(({ rule }) => rule))].filter((rule) => !RULE_IDS.includes(rule)),
  };
}

/** Hides findings of the traces in `file` for good. Resolves to the path of the list. */
export async function dismiss(
  file: string,
  findings: readonly Dismissal[],
  folders?: Folders,
): Promise<string> {
  // The list is shared and committed, so it does not quote a private file.
  const longestQuote = (await barredFrom(file)) === 0 ? LONGEST_QUOTE : 0;
  const added = findings.map(({ fingerprint, rule, quote }) => ({
    fingerprint,
    rule,
    quote: Array.from(quote).slice(0, longestQuote).join(''),
  }));
  return updateList(file, folders, (entries) => {
    const byFingerprint = new Map([...added, ...entries].map((entry) => [entry.fingerprint, entry]));
    // Sorted lines seldom conflict in a merge.
    return [...byFingerprint.values()].sort((a, b) => (a.fingerprint < b.fingerprint ? -1 : 1));
  });
}

/** Undoes `dismiss`. */
export function restore(file: string, findings: readonly Dismissal[], folders?: Folders): Promise<string> {
  const restored = new Set(findings.map(({ fingerprint }) => fingerprint));
  return updateList(file, folders, (entries) => entries.filter((each) => !restored.has(each.fingerprint)));
}

async function updateList(
  file: string,
  folders: Folders,
  change: (entries: Dismissal[]) => Dismissal[],
): Promise<string> {
  const list =
    workspaceFile(file, DISMISSALS_NAME, folders) ?? placeForWorkspaceFile(file, DISMISSALS_NAME, folders);
  await updateSidecar(list, FORMAT, change);
  return list;
}
