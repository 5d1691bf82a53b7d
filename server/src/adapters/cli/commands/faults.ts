import type { Command } from 'commander';
import { addTraceOptions, type ReadFlags } from '../options/common';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { faultsText } from '../printers/faults';
import { resultJson } from '../printers/json';
import { failures } from '../run/failures';
import { findSources } from '../run/sources';
import { print } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

interface FaultFlags extends ReadFlags, ScorerFlags {
  readonly all?: true;
}

export function addFaults(program: Command): void {
  const command = addTraceOptions(program.command('faults'), ['pretty', 'json'])
    .description('say what goes wrong most: the failed traces, grouped by cause')
    .option('--all', 'give the examples and every id of each group')
    .option('--show-dismissed', 'count dismissed findings like any other');
  addScorerOptions(command).action(faults);
}

async function faults(paths: string[], flags: FaultFlags): Promise<void> {
  const found = await engineFor(flags).runs.faults(await findSources(paths, flags.map), {
    ...flags,
    onProgress: runWatcher().onProgress,
    onProblem: failures.add,
  });
  await print(flags.format === 'json' ? resultJson(found) : faultsText(found, flags.all === true));
}
