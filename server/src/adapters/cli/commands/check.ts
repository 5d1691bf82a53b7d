import type { Command } from 'commander';
import { failsAGate } from '../../../protocol/gates';
import { configuredFieldMap } from '../../../workspace/config';
import { fixSources, requireFixUsage, type FixFlags } from '../fix';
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
import { findSources } from '../sources';
import type { FailLevel } from '../tally';

interface CheckFlags extends ScorerFlags, FixFlags, LintFlags<keyof typeof PRINTERS> {
  readonly showDismissed?: true;
  readonly shard?: Shard;
  readonly steps?: true;
  readonly quiet?: true;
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
    .option('--fix', 'apply the safe fixes to trace documents, in place')
    .option('--output <file>', 'with --fix, write a corrected copy instead; a data file needs this')
    .option('--unsafe-fixes', 'with --fix or --diff, also take the fixes that may change the meaning')
    .option('--diff', 'only print what --fix would change');
  addScorerOptions(command).action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  requireFixUsage(paths, flags);
  const engine = engineFor(flags);
  const progress = new RunProgress();
  const { tally } = progress;
  const { sources: given, problems } = await findSources(paths, flags.map);
  for (const problem of problems) tally.addProblem(problem);
  const copy = (flags.fix ?? flags.diff) ? await fixSources(given, engine, flags, tally) : null;
  // What is left to report is in the copy, which has the fields of its source.
  const sources = copy === null ? given : [{ path: copy, name: copy }];
  const map = flags.map ?? (copy && given[0] ? await configuredFieldMap(given[0].path) : undefined);

  const printer = flags.diff ? null : PRINTERS[flags.format](flags);
  let printed = 0;
  if (printer) await print(printer.begin({ schema: 1, scorer: engine.scorerId, aggregate: flags.aggregate }));
  for (const [index, { path, name }] of sources.entries()) {
    const skip = flags.shard && outsideShard(flags.shard, index);
    const onRead = (share: number): void => progress.onRead((index + share) / sources.length);
    for await (const item of engine.checkFile(path, { ...flags, map, name, skip, onRead })) {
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
  tally.requireSomeText();
  if (printer) await print(printer.end(tally.problems));
  if (flags.format === 'pretty') tell(tally.describe());
  process.exitCode = tally.exitStatus(flags.failOn);
}
