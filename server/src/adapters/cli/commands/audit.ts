import type { Command } from 'commander';
import type { Aggregate } from '../../../protocol/report';
import { DEFAULT_SAMPLE } from '../../../features/audit/audit';
import type { FieldMap } from '../../../workspace/config';
import { positiveInteger } from '../judge-options';
import { aggregateOption, forceOption, formatOption, mapOption } from '../options';
import { EXIT, print } from '../output';
import { auditTable } from '../printers/audit';
import { toJson } from '../printers/json';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { RunProgress } from '../run-progress';
import { findSources, STDIN } from '../sources';
import { tellProblems } from '../tally';

interface AuditFlags extends ScorerFlags {
  readonly format: 'pretty' | 'json';
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly sample: number;
}

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description("see how far a scorer moves when a trace's style changes, and when its meaning breaks")
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(['pretty', 'json']))
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--sample <traces>', 'how many traces to change', positiveInteger, DEFAULT_SAMPLE);
  addScorerOptions(command).action(runAudit);
}

async function runAudit(paths: string[], flags: AuditFlags): Promise<void> {
  const found = await findSources(paths, flags.map);
  const progress = new RunProgress();
  const engine = engineFor(flags);
  const audit = await engine.audit(found.sources, { ...flags, onProgress: progress.onProgress });
  progress.clear();
  const problems = [...found.problems, ...audit.problems];
  tellProblems(problems);
  if (flags.format === 'json') await print(`${toJson({ ...audit, problems })}\n`);
  else if (audit.traces > 0) await print(auditTable(audit));
  process.exitCode = problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}
