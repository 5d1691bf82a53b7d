import type { Command } from 'commander';
import type { FieldMap } from '../../service/config';
import { Engine } from '../../service/engine';
import type { Evaluation } from '../../service/evaluate';
import { addJudgeOptions, criticFor, requireConsent, type JudgeFlags } from '../judge-options';
import { JudgeProgress } from '../judge-progress';
import { formatOption, mapOption, modelOption } from '../options';
import { EXIT, print, tell, tellProblem } from '../output';
import { evaluationTable } from '../printers/evaluation';
import { toJson } from '../printers/json';
import { sourceOf } from '../sources';

interface EvalFlags extends JudgeFlags {
  readonly format: 'pretty' | 'json';
  readonly model: string;
  readonly map?: FieldMap;
}

export function addEval(program: Command): void {
  const command = program
    .command('eval')
    .description('measure a scorer or a judge on a labelled file, beside the blind baseline')
    .argument('<file>', 'traces with step labels, such as ProcessBench or PRM800K')
    .addOption(formatOption(['pretty', 'json']))
    .addOption(modelOption().conflicts('judge'))
    .addOption(mapOption());
  addJudgeOptions(command).action(evaluate);
}

async function evaluate(file: string, flags: EvalFlags): Promise<void> {
  const engine = new Engine({ model: flags.model });
  const { path, name } = await sourceOf(file);
  const evaluation =
    (flags.judge ?? flags.judgeUrl) === undefined
      ? await engine.evaluate(path, { name, map: flags.map })
      : await evaluateJudge(engine, path, { ...flags, name });
  evaluation.problems.forEach(tellProblem);
  if (flags.format === 'json') await print(`${toJson(evaluation)}\n`);
  else if (evaluation.traces > 0) await print(evaluationTable(evaluation));
  process.exitCode = evaluation.problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}

async function evaluateJudge(
  engine: Engine,
  path: string,
  flags: EvalFlags & { name: string },
): Promise<Evaluation> {
  const critic = await criticFor(engine, flags);
  const estimate = await critic.estimateFile(path, flags);
  await requireConsent(estimate, flags);
  const progress = new JudgeProgress(estimate);
  const evaluation = await critic.evaluate(path, { ...flags, onEvent: progress.onEvent });
  progress.clear();
  if (critic.cacheFailure !== null) tell(critic.cacheFailure);
  tell(progress.describe());
  return evaluation;
}
