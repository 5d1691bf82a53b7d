import type { CodeAction, Range } from 'vscode-languageserver';
import { z } from 'zod';
import { touches } from '../../../protocol/positions';
import type { FindingReport } from '../../../protocol/report';
import { dismiss, restore } from '../../../workspace/dismissals';
import type { Folders } from '../../../workspace/locate';
import type { Snapshot } from '../snapshot';
import { originOf } from '../uris';
import { actionFor } from './command';
import { findingDiagnostic } from './diagnostics';

/** The server runs them itself, so that any editor has them. */
const COMMANDS = { 'steplint.dismissFinding': dismiss, 'steplint.restoreFinding': restore };

export const DISMISSAL_COMMANDS = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];

const requestSchema = z.object({
  command: z.enum(DISMISSAL_COMMANDS),
  arguments: z.tuple([
    z.string(),
    z.object({ fingerprint: z.string(), rule: z.string(), quote: z.string() }),
  ]),
});

/** Text that is not saved anywhere has no place for its dismissals. */
export function dismissalActions({ uri, report }: Snapshot, range: Range): CodeAction[] {
  if (originOf(uri) === null) return [];
  const action = (title: string, command: keyof typeof COMMANDS, finding: FindingReport): CodeAction => {
    const { fingerprint, rule, quote } = finding;
    const diagnostics = command === 'steplint.dismissFinding' ? [findingDiagnostic(finding)] : undefined;
    return actionFor({ title, command, arguments: [uri, { fingerprint, rule, quote }] }, diagnostics);
  };
  const here = (findings: readonly FindingReport[]): FindingReport[] =>
    findings.filter((finding) => touches(finding.range, range));
  return report.traces.flatMap(({ findings, dismissed }) => [
    ...here(findings).map((finding) =>
      action(`Dismiss this ${finding.rule} finding`, 'steplint.dismissFinding', finding),
    ),
    ...here(dismissed).map((finding) =>
      action(`Restore the dismissed ${finding.rule} finding`, 'steplint.restoreFinding', finding),
    ),
  ]);
}

export async function runDismissalCommand(params: unknown, folders: Folders): Promise<void> {
  const { command, arguments: given } = requestSchema.parse(params);
  const [uri, finding] = given;
  const file = originOf(uri);
  if (file === null) throw new Error('Save the text to a file first.');
  await COMMANDS[command](file, [finding], folders);
}
