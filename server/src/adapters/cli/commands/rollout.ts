import { InvalidArgumentError, type Command } from 'commander';
import { counted } from '../../../protocol/figures';
import type { LabelChange } from '../../../protocol/labels';
import type { Failure } from '../../../protocol/report';
import { callsText, DEFAULT_ROLLOUTS, rolloutLabels, type RolloutChoices } from '../../../protocol/rollouts';
import { reasonOf } from '../../../core/errors';
import type { FieldMap } from '../../../workspace/config';
import { Engine } from '../../library/engine';
import { labelFileOf, saveLabels } from '../../../workspace/labels/label-file';
import { addJudgeServerOptions, criticFor, requireConsent, type JudgeServerFlags } from '../judge-options';
import { JudgeProgress } from '../judge-progress';
import { forceOption, formatOption, mapOption } from '../options';
import { EXIT, print, tell, tellProblem } from '../output';
import { toJson } from '../printers/json';
import { ROLLOUT_PRINTERS } from '../printers/rollout';
import { findSources, STDIN } from '../sources';
import { tellProblems } from '../tally';

interface RolloutFlags extends JudgeServerFlags, RolloutChoices {
  readonly format: keyof typeof ROLLOUT_PRINTERS;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly id?: string[];
  readonly dryRun?: true;
  readonly saveLabels?: true;
}

const HIGHEST_TEMPERATURE = 2;
const MOST_ROLLOUTS = 1024;

export function addRollout(program: Command): void {
  const command = program
    .command('rollout')
    .description('have a language model continue a trace from its steps, to find the one that leads nowhere')
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(Object.keys(ROLLOUT_PRINTERS)))
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--id <id>', 'only this trace; may be repeated', (id, ids?: string[]) => [...(ids ?? []), id])
    .option('--rollouts <count>', 'how often to continue each prefix', rolloutCount, DEFAULT_ROLLOUTS)
    .option('--all-steps', 'measure every step, not only enough to find the first dead end')
    .option('--prefill', "put the steps in the model's own turn, if its server allows that")
    .option('--temperature <number>', 'how freely to sample (default: 0.7)', temperature)
    .option('--save-labels', "keep the results in each file's labels")
    .option('--dry-run', 'state the cost and stop');
  addJudgeServerOptions(command).action(rollOut);
}

async function rollOut(paths: string[], flags: RolloutFlags): Promise<void> {
  if (flags.saveLabels && paths.includes(STDIN))
    throw new Error('Standard input has no place for labels. Name a file.');
  const critic = await criticFor(new Engine(), flags);
  const { sources, problems } = await findSources(paths, flags.map);
  const options = { ...flags, ids: flags.id };
  const estimate = await critic.rollouts.estimateFiles(sources, options);
  const found = [...problems, ...(flags.dryRun ? estimate.problems : [])];
  if (!flags.dryRun) await requireConsent(estimate, flags);
  tell(`This takes ${callsText(estimate)} to ${flags.judge}, less any that are cached.`);
  tellProblems(found);
  if (flags.dryRun) {
    if (flags.format !== 'pretty') await print(`${toJson({ schema: 1, ...estimate, problems: found })}\n`);
    process.exitCode = found.length > 0 ? EXIT.incomplete : EXIT.clean;
    return;
  }

  const cancellation = new AbortController();
  // With `once`, the cache's own handler would find itself alone and end the process.
  process.on('SIGINT', () =>
    cancellation.signal.aborted ? process.exit(EXIT.incomplete) : cancellation.abort(),
  );
  const progress = new JudgeProgress(estimate);
  const printer = ROLLOUT_PRINTERS[flags.format];
  const labels = new Map(sources.map(({ name }) => [name, new Array<LabelChange>()]));
  const report = (problem: Failure): void => {
    if (found.at(-1)?.message !== problem.message) tellProblem(problem);
    found.push(problem);
  };
  let printed = 0;
  await print(printer.begin);
  const watching = { signal: cancellation.signal, onEvent: progress.onEvent };
  for await (const item of critic.rollouts.runFiles(sources, { ...options, ...watching })) {
    progress.clear();
    if ('problem' in item) {
      report(item.problem);
      continue;
    }
    const { file, range, failure } = item.trace;
    await print(printer.trace(item.trace, printed++));
    if (failure !== null) report({ file, line: range.start.line, message: failure });
    if (flags.saveLabels) labels.get(file)?.push(...rolloutLabels(item.trace));
  }
  for (const [file, changes] of labels) {
    await save(file, changes).catch((error: unknown) =>
      report({ file, line: null, message: reasonOf(error) }),
    );
  }
  await print(printer.end({ problems: found, usage: progress.usage }));
  if (critic.cacheFailure !== null) tell(critic.cacheFailure);
  tell(progress.describe());
  if (cancellation.signal.aborted && flags.cache) tell('Run the same command again to resume.');
  process.exitCode = found.length > 0 || cancellation.signal.aborted ? EXIT.incomplete : EXIT.clean;
}

async function save(file: string, changes: readonly LabelChange[]): Promise<void> {
  const count = changes.filter(({ label }) => label !== null).length;
  if (count === 0) return;
  await saveLabels(file, changes);
  tell(`Saved ${counted(count, 'label')} in ${labelFileOf(file)}.`);
}

function rolloutCount(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= MOST_ROLLOUTS) return Number(typed);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_ROLLOUTS.toLocaleString('en')}.`);
}

function temperature(typed: string): number {
  const number = Number(typed);
  if (number > 0 && number <= HIGHEST_TEMPERATURE) return number;
  throw new InvalidArgumentError(
    `Give a number above 0 and up to ${HIGHEST_TEMPERATURE}. At 0, all rollouts would be alike.`,
  );
}
