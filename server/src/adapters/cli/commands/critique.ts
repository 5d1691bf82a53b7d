import type { Command } from 'commander';
import { reasonOf } from '../../../core/errors';
import { judgeLabels } from '../../../features/labels/labelling';
import { saveLabels, type CritiquedTrace } from '../../library/index';
import { addLintOptions, type LintFlags } from '../options/common';
import { addJudgeOptions, criticFor, type JudgeFlags } from '../options/judge';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { critiquePrinter } from '../printers/critique';
import { jsonLinesPrinter, jsonPrinter } from '../printers/json';
import { failures } from '../run/failures';
import { JudgeProgress, requireConsent } from '../run/judging';
import { findSources, STDIN } from '../run/sources';
import { Tally } from '../run/tally';
import { print, tell } from '../terminal/output';

interface CritiqueFlags extends JudgeFlags, ScorerFlags, LintFlags<(typeof FORMATS)[number]> {
  readonly suspects?: true;
  readonly suggestPrompt?: true;
  readonly saveLabels?: true;
}

const FORMATS = ['pretty', 'json', 'jsonl'] as const;
/** Far more than one prompt can hold, and few enough to keep in memory. */
const MOST_TRACES_TO_LEARN_FROM = 500;

export function addCritique(program: Command): void {
  const command = addLintOptions(program.command('critique'), FORMATS)
    .description('have a language model say why a step fails and what to change')
    .option('--steps', "show every step with the judge's reason")
    .option('--suspects', 'judge only the steps that the checks or the scorer doubt')
    .option('--save-labels', "keep the judge's verdicts beside each file, as labels of its own")
    .option('--suggest-prompt', 'end with changes to the prompt that answer the faults found');
  addJudgeOptions(addScorerOptions(command)).action(critique);
}

async function critique(paths: string[], flags: CritiqueFlags): Promise<void> {
  if (flags.suggestPrompt && flags.format === 'jsonl')
    throw new Error('--format jsonl holds only traces. Use --format json with --suggest-prompt.');
  if (flags.saveLabels && paths.includes(STDIN))
    throw new Error('--save-labels keeps labels beside a file. Name one.');
  const engine = engineFor(flags);
  const critic = await criticFor(engine, flags);
  const options = { ...flags, steps: flags.suspects ? 'suspects' : 'all' } as const;
  const sources = await findSources(paths, flags.map);
  const estimate = await critic.estimateFile(sources, options);
  await requireConsent(estimate, flags);

  const progress = new JudgeProgress(estimate);
  const { onEvent } = progress;
  const printer = {
    pretty: critiquePrinter(flags.steps === true),
    json: jsonPrinter({ scorer: engine.scorerId, aggregate: flags.aggregate }),
    jsonl: jsonLinesPrinter,
  }[flags.format];
  const tally = new Tally(flags.failOn);
  const faulty: CritiquedTrace[] = [];
  await print(printer.begin);
  for await (const trace of failures.sift(critic.critiqueFiles(sources, { ...options, onEvent }))) {
    const isFaulty = trace.severity === 'error' || trace.severity === 'warning';
    if (flags.suggestPrompt && isFaulty && faulty.length < MOST_TRACES_TO_LEARN_FROM) faulty.push(trace);
    if (flags.saveLabels) await keepLabels(trace);
    tally.add(trace);
    await print(printer.trace(trace));
  }

  const offer = flags.suggestPrompt ? await critic.suggestPrompt(faulty, { onEvent }) : null;
  tally.requireSomeText();
  if (offer && 'declined' in offer) {
    const message = `No prompt change is suggested. ${offer.declined}`;
    if (faulty[0]) failures.add({ file: faulty[0].file, line: null, message });
    else tell(message);
  }
  const promptSuggestion = offer && 'changes' in offer ? offer : null;
  const closing = { problems: failures.list, usage: progress.usage, promptSuggestion };
  await print(printer.end?.(closing));
  if (flags.format === 'pretty') tell(tally.describe());
  progress.end(critic);
}

/** Trace by trace, so that a job that is stopped keeps what it has paid for. */
async function keepLabels(trace: CritiquedTrace): Promise<void> {
  await saveLabels(trace.file, judgeLabels(trace)).catch((error: unknown) =>
    failures.add({ file: trace.file, line: trace.range.start.line, message: reasonOf(error) }),
  );
}
