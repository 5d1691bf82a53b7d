import { Option, type Command } from 'commander';
import { counted } from '../../../protocol/figures';
import { LABEL_FORMATS, type LabelFormat } from '../../../protocol/labels';
import { Engine } from '../../library/engine';
import { addLabelOptions, type LabelFlags } from '../label-options';
import { EXIT, print, tell } from '../output';
import { toJson } from '../printers/json';
import { findSources } from '../sources';
import { tellProblems } from '../tally';

export function addLabels(program: Command): void {
  const command = program
    .command('labels')
    .description('work with step labels')
    .command('export')
    .description('print labelled traces as JSON lines, for training or for another tool')
    .addOption(
      new Option('--format <format>', 'the dataset format to write')
        .choices(Object.keys(LABEL_FORMATS))
        .makeOptionMandatory(),
    );
  addLabelOptions(command).action(exportLabels);
}

async function exportLabels(paths: string[], flags: LabelFlags & { format: LabelFormat }): Promise<void> {
  const { sources, problems } = await findSources(paths, flags.map);
  let [written, leftOut] = [0, 0];
  for await (const item of new Engine().labels.export(sources, flags.format, flags)) {
    if ('problem' in item) problems.push(item.problem);
    else if ('leftOut' in item) leftOut++;
    else {
      written++;
      await print(`${toJson(item.record)}\n`);
    }
  }
  tellProblems(problems);
  const gaps =
    leftOut === 0 ? '' : ` Left out ${leftOut} with unlabelled steps that this format cannot hold.`;
  tell(`Exported ${counted(written, 'trace')}.${gaps}`);
  process.exitCode = problems.length > 0 || written === 0 ? EXIT.incomplete : EXIT.clean;
}
