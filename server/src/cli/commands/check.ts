import type { Command } from 'commander';
import { counted } from '../../protocol/figures';
import { failsAGate } from '../../protocol/gates';
import type { Engine } from '../../service/engine';
import { diffOf } from '../diff';
import { addLintOptions, rawScoresOption, type LintFlags } from '../options';
import { print, tell } from '../output';
import { githubPrinter } from '../printers/github';
import { jsonLinesPrinter, jsonPrinter } from '../printers/json';
import { junitPrinter } from '../printers/junit';
import { prettyPrinter } from '../printers/pretty';
import type { Printer } from '../printers/printer';
import { sarifPrinter } from '../printers/sarif';
import { RunProgress } from '../run-progress';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { outsideShard, shardOption, type Shard } from '../shard';
import { findSources, STDIN, type Source } from '../sources';
import { Tally, type FailLevel } from '../tally';

interface CheckFlags extends ScorerFlags, LintFlags<keyof typeof PRINTERS> {
  readonly showDismissed?: true;
  readonly shard?: Shard;
  readonly steps?: true;
  readonly quiet?: true;
  readonly fix?: true;
  readonly diff?: true;
}

const PRINTERS = {
  pretty: ({ steps }: { readonly steps?: true }): Printer => prettyPrinter({ everyStep: steps === true }),
  json: (): Printer => jsonPrinter,
  jsonl: (): Printer => jsonLinesPrinter,
  sarif: sarifPrinter,
  github: (): Printer => githubPrinter,
  junit: ({ failOn }: { readonly failOn: FailLevel }): Printer => junitPrinter(failOn),
};

export function addCheck(program: Command): void {
  const command = addLintOptions(program.command('check'), Object.keys(PRINTERS))
    .description('find the step where reasoning broke')
    .addOption(rawScoresOption())
    .addOption(shardOption().conflicts(['fix', 'diff']))
    .option('--show-dismissed', 'report dismissed findings like any other')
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
  const progress = new RunProgress();
  const { tally } = progress;
  const { sources, problems } = await findSources(paths, flags.map);
  for (const problem of problems) tally.addProblem(problem);
  if (flags.fix ?? flags.diff) for (const source of sources) await fix(source, engine, flags, tally);

  const printer = flags.diff ? null : PRINTERS[flags.format](flags);
  let printed = 0;
  if (printer) await print(printer.begin({ schema: 1, scorer: engine.scorerId, aggregate: flags.aggregate }));
  for (const [index, { path, name }] of sources.entries()) {
    const skip = flags.shard && outsideShard(flags.shard, index);
    const onRead = (share: number): void => progress.onRead((index + share) / sources.length);
    for await (const item of engine.checkFile(path, { ...flags, name, skip, onRead })) {
      if ('problem' in item) {
        progress.onProblem(item.problem);
        continue;
      }
      tally.addTrace(item.trace);
      const isShown = !flags.quiet || item.trace.findings.length > 0 || failsAGate(item.trace);
      const text = printer && isShown ? printer.trace(item.trace, printed++) : '';
      if (text !== '' && process.stdout.isTTY) progress.clear();
      await print(text);
      progress.onProgress(tally.traces);
    }
  }
  progress.clear();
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
