import type { Command } from 'commander';
import type { Evaluation } from '../../../protocol/trust';
import type { Engine } from '../../library/engine';
import { addJudgeOptions, criticFor, requireConsent, type JudgeFlags } from '../judge-options';
import { JudgeProgress } from '../judge-progress';
import { addLabelOptions, type LabelFlags } from '../label-options';
import { formatOption, rawScoresOption } from '../options';
import { EXIT, print, tell } from '../output';
import { evaluationTable } from '../printers/evaluation';
import { toJson } from '../printers/json';
import { RunProgress } from '../run-progress';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { findSources, type Source } from '../sources';
import { tellProblems } from '../tally';

interface EvalFlags extends JudgeFlags, LabelFlags, ScorerFlags {
  readonly format: 'pretty' | 'json';
  readonly rawScores?: true;
}

export function addEval(program: Command): void {
  const command = program
    .command('eval')
    .description('measure a scorer or a judge on labelled traces, and stated confidence on outcomes')
    .addOption(formatOption(['pretty', 'json']))
    .addOption(rawScoresOption());
  addJudgeOptions(addScorerOptions(addLabelOptions(command), 'judge')).action(evaluate);
}

async function evaluate(paths: string[], flags: EvalFlags): Promise<void> {
  const engine = engineFor(flags);
  const { sources, problems } = await findSources(paths, flags.map);
  const measured =
    (flags.judge ?? flags.judgeUrl) === undefined
      ? await new RunProgress().during((listeners) => engine.evaluate(sources, { ...flags, ...listeners }))
      : await evaluateJudge(engine, sources, flags);
  const evaluation = { ...measured, problems: [...problems, ...measured.problems] };
  tellProblems(evaluation.problems);
  if (flags.format === 'json') await print(`${toJson(evaluation)}\n`);
  else await print(evaluationTable(evaluation));
  process.exitCode = evaluation.problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}

async function evaluateJudge(
  engine: Engine,
  sources: readonly Source[],
  flags: EvalFlags,
): Promise<Evaluation> {
  const critic = await criticFor(engine, flags);
  const estimate = await critic.estimateEvaluation(sources, flags);
  await requireConsent(estimate, flags);
  const progress = new JudgeProgress(estimate);
  const evaluation = await critic.evaluate(sources, { ...flags, onEvent: progress.onEvent });
  progress.clear();
  if (critic.cacheFailure !== null) tell(critic.cacheFailure);
  tell(progress.describe());
  return evaluation;
}
