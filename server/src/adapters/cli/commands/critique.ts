import type { Command } from 'commander';
import type { CallEstimate, CritiqueChoices, CritiquedTrace } from '../../../protocol/critique';
import { reasonOf } from '../../../core/errors';
import type { Critic } from '../../library/critic';
import { judgeLabels } from '../../../features/labels/judge-labels';
import { saveLabels } from '../../../workspace/labels/label-file';
import { addJudgeOptions, criticFor, requireConsent, type JudgeFlags } from '../judge-options';
import { JudgeProgress } from '../judge-progress';
import { addLintOptions, type LintFlags } from '../options';
import { print, tell } from '../output';
import { critiquePrinter } from '../printers/critique';
import { jsonLinesPrinter, jsonPrinter } from '../printers/json';
import type { Printer } from '../printers/printer';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { findSources, STDIN, type Source } from '../sources';
import { Tally } from '../tally';

interface CritiqueFlags extends JudgeFlags, ScorerFlags, LintFlags<keyof typeof PRINTERS> {
  readonly steps?: true;
  readonly suspects?: true;
  readonly suggestPrompt?: true;
  readonly saveLabels?: true;
}

const PRINTERS = {
  pretty: ({ steps }: { readonly steps?: true }): Printer<CritiquedTrace> => critiquePrinter(steps === true),
  json: (): Printer => jsonPrinter,
  jsonl: (): Printer => jsonLinesPrinter,
};

/** Far more than one prompt can hold, and few enough to keep in memory. */
const MOST_TRACES_TO_LEARN_FROM = 500;

export function addCritique(program: Command): void {
  const command = addLintOptions(program.command('critique'), Object.keys(PRINTERS))
    .description('have a language model say why a step fails and what to change')
    .option('--steps', "show every step with the judge's reason")
    .option('--suspects', 'judge only the steps that the checks or the scorer doubt')
    .option('--save-labels', "keep the judge's verdicts beside each file, as labels of its own")
    .option('--suggest-prompt', 'end with changes to the prompt that answer the faults found');
  addJudgeOptions(addScorerOptions(command)).action(critique);
}

async function critique(paths: string[], flags: CritiqueFlags): Promise<void> {
  if (flags.suggestPrompt && flags.format === 'jsonl') {
    throw new Error('--format jsonl holds only traces. Use --format json with --suggest-prompt.');
  }
  if (flags.saveLabels && paths.includes(STDIN)) {
    throw new Error('--save-labels keeps labels beside a file. Name one.');
  }
  const engine = engineFor(flags);
  const critic = await criticFor(engine, flags);
  const options = { ...flags, steps: flags.suspects ? 'suspects' : 'all' } as const;
  const tally = new Tally();
  const { sources, problems } = await findSources(paths, flags.map);
  for (const problem of problems) tally.addProblem(problem);
  const estimate = await estimateFor(sources, critic, options);
  await requireConsent(estimate, flags);

  const progress = new JudgeProgress(estimate);
  const { onEvent } = progress;
  const printer = PRINTERS[flags.format](flags);
  const faulty: CritiquedTrace[] = [];
  let printed = 0;
  await print(printer.begin({ schema: 1, scorer: engine.scorerId, aggregate: flags.aggregate }));
  for await (const item of critic.critiqueFiles(sources, { ...options, onEvent })) {
    progress.clear();
    if ('problem' in item) {
      tally.addProblem(item.problem);
      continue;
    }
    const { severity } = item.trace;
    const isFaulty = severity === 'error' || severity === 'warning';
    if (flags.suggestPrompt && isFaulty && faulty.length < MOST_TRACES_TO_LEARN_FROM) faulty.push(item.trace);
    if (flags.saveLabels) await keepLabels(item.trace, tally);
    tally.addTrace(item.trace);
    await print(printer.trace(item.trace, printed++));
  }

  const offer = flags.suggestPrompt ? await critic.suggestPrompt(faulty, { onEvent }) : null;
  progress.clear();
  tally.requireSomeText();
  if (offer && 'declined' in offer) {
    const message = `No prompt change is suggested. ${offer.declined}`;
    if (faulty[0]) tally.addProblem({ file: faulty[0].file, line: null, message });
    else tell(message);
  }
  const promptSuggestion = offer && 'changes' in offer ? offer : null;
  await print(printer.end(tally.problems, { usage: progress.usage, promptSuggestion }));
  if (critic.cacheFailure !== null) tell(critic.cacheFailure);
  if (flags.format === 'pretty') tell(tally.describe());
  tell(progress.describe());
  process.exitCode = tally.exitStatus(flags.failOn);
}

/** Trace by trace, so that a job that is stopped keeps what it has paid for. */
async function keepLabels(trace: CritiquedTrace, tally: Tally): Promise<void> {
  await saveLabels(trace.file, judgeLabels(trace)).catch((error: unknown) =>
    tally.addProblem({ file: trace.file, line: trace.range.start.line, message: reasonOf(error) }),
  );
}

async function estimateFor(
  sources: readonly Source[],
  critic: Critic,
  choices: CritiqueChoices,
): Promise<CallEstimate> {
  const total = { fewest: 0, most: 0 };
  for (const { path } of sources) {
    const { fewest, most } = await critic.estimateFile(path, choices);
    total.fewest += fewest;
    total.most += most;
  }
  return total;
}
