import type { Command } from 'commander';
import type { Aggregate } from '../../protocol/report';
import { DEFAULT_SAMPLE } from '../../service/audit';
import type { FieldMap } from '../../service/config';
import { Engine } from '../../service/engine';
import { positiveInteger } from '../judge-options';
import { aggregateOption, forceOption, formatOption, mapOption, modelOption } from '../options';
import { EXIT, print, tellProblem } from '../output';
import { auditTable } from '../printers/audit';
import { toJson } from '../printers/json';
import { RunProgress } from '../run-progress';
import { findSources, STDIN } from '../sources';

interface AuditFlags {
  readonly format: 'pretty' | 'json';
  readonly model: string;
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly sample: number;
}

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description("see how far a scorer moves when a trace's style changes, and when its meaning breaks")
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(['pretty', 'json']))
    .addOption(modelOption())
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--sample <traces>', 'how many traces to change', positiveInteger, DEFAULT_SAMPLE)
    .action(runAudit);
}

async function runAudit(paths: string[], flags: AuditFlags): Promise<void> {
  const found = await findSources(paths, flags.map);
  const progress = new RunProgress();
  const engine = new Engine({ model: flags.model });
  const audit = await engine.audit(found.sources, { ...flags, onProgress: progress.onProgress });
  progress.clear();
  const problems = [...found.problems, ...audit.problems];
  problems.forEach(tellProblem);
  if (flags.format === 'json') await print(`${toJson({ ...audit, problems })}\n`);
  else if (audit.traces > 0) await print(auditTable(audit));
  process.exitCode = problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}
