import type { Command } from 'commander';
import { counted } from '../../../protocol/figures';
import type { Credit } from '../../library/index';
import { addTraceOptions, positiveInteger, type ReadFlags } from '../options/common';
import { engineFor } from '../options/scorer';
import { creditLines } from '../printers/credit';
import { jsonLine, jsonLinesPrinter, jsonPrinter } from '../printers/json';
import { failures } from '../run/failures';
import { findSources } from '../run/sources';
import { print, tell } from '../terminal/output';

interface CreditFlags extends ReadFlags<'pretty' | 'json' | 'jsonl' | 'pairs'> {
  readonly tree?: true;
  readonly minCount: number;
}

export function addCredit(program: Command): void {
  addTraceOptions(program.command('credit'), ['pretty', 'json', 'jsonl', 'pairs'])
    .description('value each step by the outcomes of the samples that share it')
    .option('--tree', "draw every problem's tree")
    .option('--min-count <runs>', 'with --format pairs, the fewest runs behind each side', positiveInteger, 1)
    .action(giveCredit);
}

async function giveCredit(paths: string[], flags: CreditFlags): Promise<void> {
  const credit = await engineFor().credit(await findSources(paths, flags.map), flags);
  const { groups } = credit;
  credit.problems.forEach(failures.add);
  if (flags.format === 'pretty') await printGroups(credit, flags.tree ?? groups.length === 1);
  else if (flags.format === 'pairs') await printPairs(credit, flags.minCount);
  else {
    const printer = flags.format === 'json' ? jsonPrinter() : jsonLinesPrinter;
    await print(printer.begin);
    for (const trace of credit.traces()) await print(printer.trace(trace));
    await print(printer.end?.({ groups, problems: failures.list }));
  }
  if (groups.length > 0) tell(credit.totals);
}

async function printPairs(credit: Credit, minCount: number): Promise<void> {
  let printed = 0;
  for (const pair of credit.pairs(minCount)) {
    await print(jsonLine(pair));
    printed++;
  }
  tell(`${counted(printed, 'pair')}.`);
}

async function printGroups(credit: Credit, withTrees: boolean): Promise<void> {
  for (const { index, fork } of credit.mostTelling()) {
    if (fork || withTrees) await print(`${creditLines(credit.tree(index), withTrees).join('\n')}\n\n`);
  }
}
