import type { Command } from 'commander';
import { failsAGate } from '../../protocol/gates';
import type { Aggregate } from '../../protocol/report';
import type { FieldMap } from '../../service/config';
import type { Engine } from '../../service/engine';
import { diffOf } from '../diff';
import {
  aggregateOption,
  failOnOption,
  forceOption,
  formatOption,
  mapOption,
  rawScoresOption,
} from '../options';
import { print, tell } from '../output';
import { jsonLinesPrinter, jsonPrinter } from '../printers/json';
import { prettyPrinter } from '../printers/pretty';
import type { Printer } from '../printers/printer';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { findSources, STDIN, type Source } from '../sources';
import { Tally, type FailLevel } from '../tally';
import { counted } from '../terminal-text';

interface CheckFlags extends ScorerFlags {
  readonly format: keyof typeof PRINTERS;
  readonly failOn: FailLevel;
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly steps?: true;
  readonly quiet?: true;
  readonly fix?: true;
  readonly diff?: true;
}

const PRINTERS = {
  pretty: ({ steps }: { readonly steps?: true }): Printer => prettyPrinter({ everyStep: steps === true }),
  json: (): Printer => jsonPrinter,
  jsonl: (): Printer => jsonLinesPrinter,
};

export function addCheck(program: Command): void {
  const command = program
    .command('check')
    .description('find the step where reasoning broke')
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(Object.keys(PRINTERS)))
    .addOption(failOnOption())
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption())
    .addOption(rawScoresOption())
    .option('--steps', 'show every step with its score')
    .option('--quiet', 'leave out the traces that have no finding and fail no gate')
    .option('--fix', 'correct proved slips in place, and carry the corrected values through')
    .option('--diff', 'only print what --fix would change');
  addScorerOptions(command).action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  if (flags.fix && !flags.diff && paths.includes(STDIN)) {
    throw new Error('--fix cannot change standard input. Use --diff, or name a file.');
  }
  const engine = engineFor(flags);
  const tally = new Tally();
  const { sources, problems } = await findSources(paths, flags.map);
  for (const problem of problems) tally.addProblem(problem);
  if (flags.fix ?? flags.diff) for (const source of sources) await fix(source, engine, flags, tally);

  const printer = flags.diff ? null : PRINTERS[flags.format](flags);
  let printed = 0;
  if (printer) await print(printer.begin({ schema: 1, scorer: engine.scorerId, aggregate: flags.aggregate }));
  for (const { path, name } of sources) {
    for await (const item of engine.checkFile(path, { ...flags, name })) {
      if ('problem' in item) {
        tally.addProblem(item.problem);
        continue;
      }
      tally.addTrace(item.trace);
      const isShown = !flags.quiet || item.trace.findings.length > 0 || failsAGate(item.trace);
      if (printer && isShown) await print(printer.trace(item.trace, printed++));
    }
  }
  if (printer) await print(printer.end(tally.problems));
  if (flags.format === 'pretty') tell(tally.describe('--fix'));
  process.exitCode = tally.exitStatus(flags.failOn);
}

async function fix({ path, name }: Source, engine: Engine, flags: CheckFlags, tally: Tally): Promise<void> {
  const { change, fixed, problems } = await engine.fixFile(path, { ...flags, name, dryRun: flags.diff });
  for (const problem of problems) tally.addProblem(problem);
  if (change === null) return;
  if (flags.diff) await print(diffOf(name, change.before, change.after));
  else tell(`Fixed ${counted(fixed, 'slip')} in ${name}.`);
}
