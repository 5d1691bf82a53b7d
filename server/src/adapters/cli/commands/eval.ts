import type { Command } from 'commander';
import type { Critic, Evaluation } from '../../library/index';
import { addLabelOptions, formatOption, rawScoresOption, type LabelFlags } from '../options/common';
import { addJudgeOptions, criticFor, type JudgeFlags } from '../options/judge';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { evaluationTable } from '../printers/evaluation';
import { resultJson } from '../printers/json';
import { failures } from '../run/failures';
import { JudgeProgress, requireConsent } from '../run/judging';
import { findSources, type Source } from '../run/sources';
import { print } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

type EvalFlags = JudgeFlags & LabelFlags & ScorerFlags;

export function addEval(program: Command): void {
  const command = program
    .command('eval')
    .description('measure a scorer or a judge on labelled traces, and stated confidence on outcomes')
    .addOption(formatOption())
    .addOption(rawScoresOption);
  addJudgeOptions(addScorerOptions(addLabelOptions(command), 'judge')).action(evaluate);
}

async function evaluate(paths: string[], flags: EvalFlags): Promise<void> {
  const engine = engineFor(flags);
  const sources = await findSources(paths, flags.map);
  const evaluation =
    (flags.judge ?? flags.judgeUrl) === undefined
      ? await engine.evaluate(sources, { ...flags, ...runWatcher() })
      : await evaluateJudge(await criticFor(engine, flags), sources, flags);
  evaluation.problems.forEach(failures.add);
  await print(flags.format === 'json' ? resultJson(evaluation) : evaluationTable(evaluation));
}

async function evaluateJudge(critic: Critic, sources: Source[], flags: EvalFlags): Promise<Evaluation> {
  const estimate = await critic.estimateEvaluation(sources, flags);
  await requireConsent(estimate, flags);
  const progress = new JudgeProgress(estimate);
  const evaluation = await critic.evaluate(sources, { ...flags, onEvent: progress.onEvent });
  progress.end(critic);
  return evaluation;
}
