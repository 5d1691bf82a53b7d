import type { CodeAction, Command, Range } from 'vscode-languageserver';
import { z } from 'zod';
import { dismissalArguments, type DismissalCommand } from '../../../protocol/dismissing';
import { touches } from '../../../protocol/positions';
import type { FindingReport } from '../../../protocol/report';
import type { Workspace } from '../../../workspace/workspace';
import type { Snapshot } from '../snapshot';
import { originOf } from '../uris';
import { actionFor } from './command';
import { findingDiagnostic } from './diagnostics';

export const DISMISSAL_COMMANDS: DismissalCommand[] = ['steplint.dismissFinding', 'steplint.restoreFinding'];

const requestSchema = z.object({
  command: z.enum(DISMISSAL_COMMANDS),
  arguments: z.tuple(
    [z.string()],
    z.object({ fingerprint: z.string(), rule: z.string(), quote: z.string() }),
  ),
});

export function dismissalActions({ uri, report }: Snapshot, range: Range): CodeAction[] {
  const here = (findings: readonly FindingReport[]): FindingReport[] =>
    findings.filter((finding) => touches(finding.range, range));
  return report.traces.flatMap(({ findings, dismissed }) => [
    ...here(findings).map((finding) => {
      const title = `Dismiss this ${finding.rule} finding`;
      const command = {
        title,
        command: 'steplint.dismissFinding',
        arguments: dismissalArguments(uri, [finding]),
      };
      return actionFor(command, [findingDiagnostic(finding)]);
    }),
    ...here(dismissed).map((finding) =>
      actionFor(restoreCommand(`Restore the dismissed ${finding.rule} finding`, uri, [finding])),
    ),
  ]);
}

export function restoreCommand(title: string, uri: string, findings: readonly FindingReport[]): Command {
  return { title, command: 'steplint.restoreFinding', arguments: dismissalArguments(uri, findings) };
}

export async function runDismissalCommand(params: unknown, workspace: Workspace): Promise<void> {
  const { command, arguments: given } = requestSchema.parse(params);
  const [uri, ...findings] = given;
  await workspace[command === 'steplint.dismissFinding' ? 'dismiss' : 'restore'](originOf(uri), findings);
}
