import { InvalidArgumentError, Option, type Command } from 'commander';
import { failsAGate } from '../../../protocol/gates';
import { configuredFieldMap } from '../../../workspace/config';
import { addLintOptions, rawScoresOption, type LintFlags } from '../options/common';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { githubPrinter } from '../printers/github';
import { jsonLinesPrinter, jsonPrinter } from '../printers/json';
import { junitPrinter } from '../printers/junit';
import { prettyPrinter } from '../printers/pretty';
import type { Printer } from '../printers/printer';
import { sarifPrinter } from '../printers/sarif';
import { failures } from '../run/failures';
import { findSources } from '../run/sources';
import { Tally } from '../run/tally';
import { print, tell } from '../terminal/output';
import { runWatcher } from '../terminal/progress';
import { fixSources, requireFixUsage, type FixFlags } from './check-fix';

interface CheckFlags extends ScorerFlags, FixFlags, LintFlags<(typeof FORMATS)[number]> {
  readonly shard?: Shard;
  readonly quiet?: true;
}

interface Shard {
  /** From 1. */
  readonly place: number;
  readonly count: number;
}

const FORMATS = ['pretty', 'json', 'jsonl', 'sarif', 'github', 'junit'] as const;

export function addCheck(program: Command): void {
  const shard = new Option('--shard <i/n>', 'check only the i-th of n equal parts of the records');
  const command = addLintOptions(program.command('check'), FORMATS)
    .description('find the step where reasoning broke')
    .addOption(rawScoresOption)
    .addOption(shard.argParser(parseShard).conflicts(['fix', 'diff']))
    .option('--show-dismissed', 'report dismissed findings like any other')
    .option('--steps', 'show every step with its score')
    .option('--quiet', 'leave out the traces with no finding, failed gate or disputed grade')
    .option('--fix', 'apply the safe fixes to trace documents, in place')
    .option('--output <file>', 'with --fix, write a corrected copy instead; a data file needs this')
    .option('--unsafe-fixes', 'with --fix or --diff, also take the fixes that may change the meaning')
    .option('--diff', 'only print what --fix would change');
  addScorerOptions(command).action(check);
}

async function check(paths: string[], flags: CheckFlags): Promise<void> {
  requireFixUsage(paths, flags);
  const engine = engineFor(flags);
  const given = await findSources(paths, flags.map);
  const copy = (flags.fix ?? flags.diff) ? await fixSources(given, engine, flags) : null;
  // What is left to report is in the copy, which has the fields of its source.
  const sources = copy === null ? given : [{ path: copy, name: copy }];
  const map = flags.map ?? (copy && given[0] ? await configuredFieldMap(given[0].path) : undefined);

  const printer = flags.diff ? null : printerFor(flags, engine.scorerId);
  const tally = new Tally(flags.failOn);
  const watcher = runWatcher();
  const { shard } = flags;
  await print(printer?.begin);
  for (const [turn, { path, name }] of sources.entries()) {
    // Records are dealt out in turn. Each file starts one shard further on, so that small files spread too.
    const skip =
      shard && ((record: { index: number }) => (turn + record.index) % shard.count !== shard.place - 1);
    const onRead = (share: number): void => watcher.onRead((turn + share) / sources.length);
    for await (const trace of failures.sift(engine.checkFile(path, { ...flags, map, name, skip, onRead }))) {
      tally.add(trace);
      const isNotable = trace.findings.length > 0 || failsAGate(trace) || trace.disputedGrade !== null;
      if (!flags.quiet || isNotable) await print(printer?.trace(trace));
      watcher.onProgress(tally.traces);
    }
  }
  tally.requireSomeText();
  await print(printer?.end?.({ problems: failures.list }));
  if (flags.format === 'pretty') tell(tally.describe());
}

function printerFor({ format, steps, aggregate, failOn, shard }: CheckFlags, scorer: string): Printer {
  return {
    pretty: () => prettyPrinter({ everyStep: steps === true }),
    json: () => jsonPrinter({ scorer, aggregate }),
    jsonl: () => jsonLinesPrinter,
    sarif: () => sarifPrinter(shard && `steplint-${shard.place}-of-${shard.count}`),
    github: () => githubPrinter,
    junit: () => junitPrinter(failOn),
  }[format]();
}

function parseShard(text: string): Shard {
  const [, place = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.map(Number) ?? [];
  if (place < 1 || place > count) throw new InvalidArgumentError('Give it as 1/4, 2/4 and so on up to 4/4.');
  return { place, count };
}
