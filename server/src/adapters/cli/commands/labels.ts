import { Option, type Command } from 'commander';
import { counted } from '../../../protocol/figures';
import { LABEL_FORMATS, type LabelFormat } from '../../../protocol/labels';
import { addLabelOptions, type LabelFlags } from '../options/common';
import { engineFor } from '../options/scorer';
import { jsonLine } from '../printers/json';
import { failures } from '../run/failures';
import { findSources } from '../run/sources';
import { EXIT, exitWith, print, tell } from '../terminal/output';

export function addLabels(program: Command): void {
  const format = new Option('--format <format>', 'the dataset format to write');
  const command = program
    .command('labels')
    .description('work with step labels')
    .command('export')
    .description('print labelled traces as JSON lines, for training or for another tool')
    .addOption(format.choices(Object.keys(LABEL_FORMATS)).makeOptionMandatory());
  addLabelOptions(command).action(exportLabels);
}

async function exportLabels(paths: string[], flags: LabelFlags<LabelFormat>): Promise<void> {
  const sources = await findSources(paths, flags.map);
  let [written, leftOut] = [0, 0];
  for await (const item of engineFor().labels.export(sources, flags.format, flags)) {
    if ('problem' in item) failures.add(item.problem);
    else if ('leftOut' in item) leftOut++;
    else {
      written++;
      await print(jsonLine(item.record));
    }
  }
  const gaps =
    leftOut === 0 ? '' : ` Left out ${leftOut} with unlabelled steps that this format cannot hold.`;
  tell(`Exported ${counted(written, 'trace')}.${gaps}`);
  if (written === 0) exitWith(EXIT.incomplete);
}
