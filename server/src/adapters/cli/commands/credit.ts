import type { Command } from 'commander';
import { counted } from '../../../protocol/figures';
import type { FieldMap } from '../../../workspace/config';
import type { Credit } from '../../../features/credit/credit';
import { Engine } from '../../library/engine';
import { positiveInteger } from '../judge-options';
import { forceOption, formatOption, mapOption } from '../options';
import { EXIT, print, tell } from '../output';
import { creditLines } from '../printers/credit';
import { toJson } from '../printers/json';
import { findSources, STDIN } from '../sources';
import { tellProblems } from '../tally';

interface CreditFlags {
  readonly format: 'pretty' | 'json' | 'jsonl' | 'pairs';
  readonly map?: FieldMap;
  readonly force?: true;
  readonly tree?: true;
  readonly minCount: number;
}

export function addCredit(program: Command): void {
  program
    .command('credit')
    .description('value each step by the outcomes of the samples that share it')
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(['pretty', 'json', 'jsonl', 'pairs']))
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--tree', "draw every problem's tree")
    .option('--min-count <runs>', 'with --format pairs, the fewest runs behind each side', positiveInteger, 1)
    .action(giveCredit);
}

async function giveCredit(paths: string[], flags: CreditFlags): Promise<void> {
  const found = await findSources(paths, flags.map);
  const credit = await new Engine().credit(found.sources, flags);
  const problems = [...found.problems, ...credit.problems];
  const { groups } = credit;
  tellProblems(problems);
  if (flags.format === 'json') {
    await print('{"schema":1,"traces":[');
    let printed = 0;
    for (const trace of credit.traces()) await print(`${printed++ === 0 ? '' : ','}\n${toJson(trace)}`);
    await print(`\n],${toJson({ groups, problems }).slice(1)}\n`);
  } else if (flags.format === 'jsonl') {
    for (const trace of credit.traces()) await print(`${toJson(trace)}\n`);
  } else if (flags.format === 'pairs') await printPairs(credit, flags.minCount);
  else await printGroups(credit, flags.tree ?? groups.length === 1);
  if (groups.length > 0) tell(credit.totals);
  process.exitCode = problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}

async function printPairs(credit: Credit, minCount: number): Promise<void> {
  let printed = 0;
  for (const pair of credit.pairs(minCount)) {
    await print(`${toJson(pair)}\n`);
    printed++;
  }
  tell(`${counted(printed, 'pair')}.`);
}

async function printGroups(credit: Credit, withTrees: boolean): Promise<void> {
  for (const { index, fork } of credit.mostTelling()) {
    if (fork || withTrees) await print(`${creditLines(credit.tree(index), withTrees).join('\n')}\n\n`);
  }
}
