import type { Command } from 'commander';
import type { FieldMap } from '../../service/config';
import { Engine } from '../../service/engine';
import { formatOption, mapOption, modelOption } from '../options';
import { EXIT, print, tellProblem } from '../output';
import { evaluationTable } from '../printers/evaluation';
import { toJson } from '../printers/json';
import { sourceOf } from '../sources';

interface EvalFlags {
  readonly format: 'pretty' | 'json';
  readonly model: string;
  readonly map?: FieldMap;
}

export function addEval(program: Command): void {
  program
    .command('eval')
    .description('measure a scorer on a labelled file, beside the blind baseline')
    .argument('<file>', 'traces with step labels, such as ProcessBench or PRM800K')
    .addOption(formatOption(['pretty', 'json']))
    .addOption(modelOption())
    .addOption(mapOption())
    .action(evaluate);
}

async function evaluate(file: string, { format, model, map }: EvalFlags): Promise<void> {
  const engine = new Engine({ model });
  const { path, name } = await sourceOf(file);
  const evaluation = await engine.evaluate(path, { name, map });
  evaluation.problems.forEach(tellProblem);
  if (format === 'json') await print(`${toJson(evaluation)}\n`);
  else if (evaluation.traces > 0) await print(evaluationTable(evaluation));
  process.exitCode = evaluation.problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}
