import { Option, type Command } from 'commander';
import { reasonOf } from '../../../core/errors';
import { counted } from '../../../protocol/figures';
import { callsText, DEFAULT_ROLLOUTS, rolloutLabels, type RolloutChoices } from '../../../protocol/rollouts';
import { labelFileOf } from '../../../workspace/labels/label-file';
import { saveLabels, type LabelChange } from '../../library/index';
import { addTraceOptions, integerUpTo, type ReadFlags } from '../options/common';
import { criticFor, idleCriticFor } from '../options/judge';
import { addPolicyOptions, asPolicy, idOption, type PolicyFlags } from '../options/policy';
import { engineFor } from '../options/scorer';
import { jsonLinesPrinter, jsonPrinter, resultJson } from '../printers/json';
import { rolloutPrinter } from '../printers/rollout';
import { failures } from '../run/failures';
import { abortOnInterrupt, endUnfinished } from '../run/interrupt';
import { JudgeProgress, requireConsent } from '../run/judging';
import { findSources, STDIN } from '../run/sources';
import { print, tell } from '../terminal/output';

interface RolloutFlags extends PolicyFlags, RolloutChoices, ReadFlags<keyof typeof PRINTERS> {
  readonly id?: string[];
  readonly dryRun?: true;
  readonly saveLabels?: true;
}

const PRINTERS = { pretty: rolloutPrinter, json: jsonPrinter(), jsonl: jsonLinesPrinter };
const rolloutCount = integerUpTo(1024);

export function addRollout(program: Command): void {
  const command = addTraceOptions(program.command('rollout'), Object.keys(PRINTERS))
    .description('have a language model continue a trace from its steps, to find the one that leads nowhere')
    .addOption(idOption)
    .option('--rollouts <count>', 'how often to continue each prefix', rolloutCount, DEFAULT_ROLLOUTS)
    .option('--all-steps', 'measure every step, not only enough to find the first dead end')
    .option('--prefill', "put the steps in the model's own turn, if its server allows that")
    .option('--save-labels', "keep the results in each file's labels")
    .option('--dry-run', 'state the cost and stop');
  // Scripts name the model as a judge, and then its key is the judge's.
  for (const flag of ['--judge <name>', '--judge-url <url>'])
    command.addOption(new Option(flag).hideHelp().conflicts(['policy', 'policyUrl']));
  addPolicyOptions(command).action(rollOut);
}

async function rollOut(paths: string[], flags: RolloutFlags): Promise<void> {
  if (flags.saveLabels && paths.includes(STDIN))
    throw new Error('Standard input has no place for labels. Name a file.');
  if (flags.temperature === 0) throw new Error('At a temperature of 0, all rollouts would be alike.');
  const model = (flags.judge ?? flags.judgeUrl) === undefined ? asPolicy(flags) : flags;
  const critic = await (flags.dryRun ? idleCriticFor : criticFor)(engineFor(), model);
  const sources = await findSources(paths, flags.map);
  const options = { ...flags, ids: flags.id };
  const estimate = await critic.rollouts.estimateFiles(sources, options);
  if (!flags.dryRun) await requireConsent(estimate, model);
  tell(`This takes ${callsText(estimate)} to ${model.judge}, less any that are cached.`);
  if (flags.dryRun) {
    estimate.problems.forEach(failures.add);
    if (flags.format !== 'pretty') await print(resultJson({ schema: 1, ...estimate }));
    return;
  }

  const signal = abortOnInterrupt();
  const progress = new JudgeProgress(estimate);
  const printer = PRINTERS[flags.format];
  const labels = new Map(sources.map(({ name }) => [name, new Array<LabelChange>()]));
  await print(printer.begin);
  const items = critic.rollouts.runFiles(sources, { ...options, signal, onEvent: progress.onEvent });
  for await (const trace of failures.sift(items)) {
    const { file, range, failure } = trace;
    await print(printer.trace(trace));
    if (failure !== null) failures.add({ file, line: range.start.line, message: failure });
    if (flags.saveLabels) labels.get(file)?.push(...rolloutLabels(trace));
  }
  for (const [file, changes] of labels) await save(file, changes);
  await print(printer.end?.({ problems: failures.list, usage: progress.usage }));
  progress.end(critic, 'The policy');
  if (signal.aborted) endUnfinished(flags);
}

async function save(file: string, changes: readonly LabelChange[]): Promise<void> {
  const count = changes.filter(({ label }) => label !== null).length;
  if (count === 0) return;
  await saveLabels(file, changes).then(
    () => tell(`Saved ${counted(count, 'label')} in ${labelFileOf(file)}.`),
    (error: unknown) => failures.add({ file, line: null, message: reasonOf(error) }),
  );
}
