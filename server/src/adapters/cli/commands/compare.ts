import { InvalidArgumentError, type Command } from 'commander';
import { parseFieldMap } from '../../../formats/field-map';
import { counted } from '../../../protocol/figures';
import type { Comparison, FieldMap, Pair, TraceReport } from '../../library/index';
import { isWorseBeyondNoise, type CompareOptions } from '../../../features/compare/compare';
import { aggregateOption, forceOption, formatOption, mapOption, type ReadFlags } from '../options/common';
import { addJudgeNameOptions, idleCriticFor, type JudgeServerFlags } from '../options/judge';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { comparisonText } from '../printers/comparison';
import { resultJson } from '../printers/json';
import { sideBySide } from '../printers/side-by-side';
import { failures } from '../run/failures';
import { findSources, STDIN } from '../run/sources';
import { EXIT, exitWith, print, tell } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

interface CompareFlags extends ReadFlags, ScorerFlags, JudgeServerFlags {
  readonly newMap?: FieldMap;
  readonly trials?: CompareOptions['trials'];
  readonly failOnRegression?: true;
  readonly beyondNoise?: true;
  readonly show?: string;
  readonly all?: true;
  readonly hideDismissed?: true;
}

export function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description('say what got worse and what got better between two runs')
    .argument('<old>', 'a file, a folder or a glob')
    .argument('[new]', `the same; ${STDIN} reads standard input`)
    .option('--trials <old,new>', 'compare two trials of each task, which one file may hold', parseTrials)
    .addOption(formatOption())
    .addOption(aggregateOption)
    .addOption(mapOption)
    .option('--new-map <fields>', 'the same for the new run, if its fields differ', parseFieldMap)
    .addOption(forceOption)
    .option('--show <id>', 'show one pair side by side, from the step where they part')
    .option('--all', 'list every trace that changed or has no partner')
    .option('--hide-dismissed', 'leave out dismissed findings, which otherwise count in both runs')
    .option('--fail-on-regression', 'exit with 1 if any pair got worse, or the new run lacks a problem')
    .option('--beyond-noise', 'with --fail-on-regression, only if the whole interval shows a loss');
  addJudgeNameOptions(addScorerOptions(command), 'Judge, whose cached critiques are used:').action(compare);
}

async function compare(oldPath: string, newPath: string | undefined, flags: CompareFlags): Promise<void> {
  if (newPath === undefined && !flags.trials)
    throw new Error('Name the new run too, or two trials of this one, as in --trials 0,1.');
  if (oldPath === STDIN && newPath === STDIN) throw new Error('Only one of the runs can be standard input.');
  if (flags.beyondNoise && !flags.failOnRegression)
    throw new Error('--beyond-noise needs --fail-on-regression.');
  if (flags.show !== undefined && flags.format === 'json')
    throw new Error('--show has no JSON form. Every pair there has partsAt.');
  const engine = engineFor(flags);
  const critiquesBy =
    (flags.judge ?? flags.judgeUrl) === undefined
      ? undefined
      : await idleCriticFor(engine, { ...flags, cache: true });
  const maps = { old: flags.map, new: flags.newMap ?? flags.map };
  const old = await findSources([oldPath], maps.old);
  const runs = { old, new: newPath === undefined ? old : await findSources([newPath], maps.new) };
  const listeners = { onProgress: runWatcher().onProgress, onProblem: failures.add };
  const options = { ...flags, critiquesBy, showDismissed: !flags.hideDismissed };
  const comparison = await engine.runs.compare(runs.old, runs.new, { ...options, ...listeners });

  const reportOn = (pair: Pair, run: 'old' | 'new'): Promise<TraceReport> => {
    const { file, place } = pair[run];
    const source = runs[run].find(({ name }) => name === file) ?? file;
    return engine.runs.trace(source, place, { ...options, map: maps[run] });
  };
  if (flags.format === 'json') await print(resultJson(comparison));
  else if (flags.show === undefined) await print(comparisonText(comparison, flags.all === true));
  else {
    for (const pair of pairsCalled(flags.show, comparison))
      await print(sideBySide(pair, await reportOn(pair, 'old'), await reportOn(pair, 'new')));
  }

  if (!flags.failOnRegression) return;
  const { lacking, worse } = comparison;
  if (lacking[0] !== undefined)
    tell(`The new run lacks ${counted(lacking.length, 'problem')} of the old one, such as "${lacking[0]}".`);
  const hasRegressed = flags.beyondNoise ? isWorseBeyondNoise(comparison) : worse.length > 0;
  if (hasRegressed || lacking.length > 0) exitWith(EXIT.findings);
}

function parseTrials(text: string): CompareOptions['trials'] {
  const [, old, now] = /^(\d+), ?(\d+)$/.exec(text) ?? [];
  if (old === undefined) throw new InvalidArgumentError('It needs two numbers, as in 0,1.');
  return { old: Number(old), new: Number(now) };
}

/** By a task's id or the new run's ids, else by the old run's. */
function pairsCalled(id: string, { pairs, unpaired }: Comparison): Pair[] {
  const named = pairs.filter((pair) => pair.id === id || pair.new.id === id);
  const chosen = named.length > 0 ? named : pairs.filter((pair) => pair.old.id === id);
  if (chosen.length > 0) return chosen;
  const reason = unpaired.find((trace) => trace.id === id)?.reason ?? '';
  throw new Error(`No pair has the id "${id}". ${reason}`.trim());
}
