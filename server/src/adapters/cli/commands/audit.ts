import type { Command } from 'commander';
import { DEFAULT_SAMPLE } from '../../../features/audit/audit';
import { addTraceOptions, aggregateOption, positiveInteger, type ReadFlags } from '../options/common';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { auditTable } from '../printers/audit';
import { resultJson } from '../printers/json';
import { failures } from '../run/failures';
import { findSources } from '../run/sources';
import { print } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

export function addAudit(program: Command): void {
  const command = addTraceOptions(program.command('audit'), ['pretty', 'json'], aggregateOption)
    .description("see how far a scorer moves when a trace's style changes, and when its meaning breaks")
    .option('--sample <traces>', 'how many traces to change', positiveInteger, DEFAULT_SAMPLE);
  addScorerOptions(command).action(runAudit);
}

async function runAudit(paths: string[], flags: ReadFlags & ScorerFlags): Promise<void> {
  const sources = await findSources(paths, flags.map);
  const audit = await engineFor(flags).audit(sources, { ...flags, onProgress: runWatcher().onProgress });
  audit.problems.forEach(failures.add);
  if (flags.format === 'json') await print(resultJson(audit));
  else if (audit.traces > 0) await print(auditTable(audit));
}
