import type { Command } from 'commander';
import { addTraceOptions, type ReadFlags } from '../options/common';
import { addJudgeOptions, criticFor, type JudgeFlags } from '../options/judge';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { faultsText } from '../printers/faults';
import { resultJson } from '../printers/json';
import { failures } from '../run/failures';
import { costOf, JudgeProgress, requireConsent } from '../run/judging';
import { findSources } from '../run/sources';
import { print, tell } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

interface FaultFlags extends ReadFlags, ScorerFlags, JudgeFlags {
  readonly all?: true;
}

export function addFaults(program: Command): void {
  const command = addTraceOptions(program.command('faults'), ['pretty', 'json'])
    .description('say what goes wrong most: the failed traces, grouped by cause')
    .option('--all', 'give the examples and every id of each group')
    .option('--show-dismissed', 'count dismissed findings like any other');
  addJudgeOptions(addScorerOptions(command)).action(faults);
}

async function faults(paths: string[], flags: FaultFlags): Promise<void> {
  const engine = engineFor(flags);
  const judge = (flags.judge ?? flags.judgeUrl) === undefined ? undefined : await criticFor(engine, flags);
  let progress = null as JudgeProgress | null;
  const found = await engine.runs.faults(await findSources(paths, flags.map), {
    ...flags,
    judge,
    onProgress: runWatcher().onProgress,
    onProblem: failures.add,
    onEvent: (event) => progress?.onEvent(event),
    beforeCalls: async (estimate) => {
      await requireConsent(estimate, flags);
      tell(costOf(estimate, flags));
      progress = new JudgeProgress(estimate);
    },
  });
  await print(flags.format === 'json' ? resultJson(found) : faultsText(found, flags.all === true));
  if (judge && progress) progress.end(judge);
  else if (judge && found.traces > 0) tell('The judge was not asked, since every failure has a known cause.');
}
