import { Option, type Command } from 'commander';
import { calibrationText } from '../../../protocol/trust-text';
import { addLabelOptions, formatOption, type LabelFlags } from '../options/common';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { calibrationTable } from '../printers/evaluation';
import { resultJson } from '../printers/json';
import { failures } from '../run/failures';
import { findSources, STDIN } from '../run/sources';
import { EXIT, exitWith, print, tell } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

interface CalibrateFlags extends LabelFlags, ScorerFlags {
  readonly dryRun?: true;
  readonly remove?: true;
}

export function addCalibrate(program: Command): void {
  const command = program
    .command('calibrate')
    .description("fit a scorer's probabilities and thresholds to your labels, for this workspace")
    .addOption(formatOption())
    .option('--dry-run', 'say whether it would help, and save nothing')
    .addOption(new Option('--remove', "go back to the scorer's own scores").conflicts('dryRun'));
  addLabelOptions(addScorerOptions(command), '[path...]').action(calibrate);
}

async function calibrate(paths: string[], flags: CalibrateFlags): Promise<void> {
  const { labels, scorerId } = engineFor(flags);
  if (!flags.remove && (paths.length === 0 || paths.includes(STDIN)))
    throw new Error('Name the labelled files. The calibration is saved for the workspace that holds them.');
  const sources = await findSources(paths, flags.map);
  // A mistyped path must not change a calibration.
  if (failures.count > 0) return;
  if (flags.remove) {
    const file = await labels.removeCalibration(sources[0]?.path);
    if (file === null) tell(`${scorerId} has no calibration here.`);
    else tell(`Removed the calibration of ${scorerId} from ${file}.`);
    return;
  }
  const result = await labels.calibrate(sources, { ...flags, ...runWatcher() });
  result.problems.forEach(failures.add);
  await print(flags.format === 'json' ? resultJson(result) : calibrationTable(result));
  tell(calibrationText(result));
  if (result.refusal !== null) exitWith(EXIT.incomplete);
}
