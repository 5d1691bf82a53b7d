import { Option, type Command } from 'commander';
import { calibrationText } from '../../../protocol/trust-text';
import { addLabelOptions, type LabelFlags } from '../label-options';
import { formatOption } from '../options';
import { EXIT, print, tell } from '../output';
import { calibrationTable } from '../printers/evaluation';
import { toJson } from '../printers/json';
import { RunProgress } from '../run-progress';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { findSources, STDIN, type Source } from '../sources';
import { tellProblems } from '../tally';

interface CalibrateFlags extends LabelFlags, ScorerFlags {
  readonly format: 'pretty' | 'json';
  readonly dryRun?: true;
  readonly remove?: true;
}

export function addCalibrate(program: Command): void {
  const command = program
    .command('calibrate')
    .description("fit a scorer's probabilities and thresholds to your labels, for this workspace")
    .addOption(formatOption(['pretty', 'json']))
    .option('--dry-run', 'say whether it would help, and save nothing')
    .addOption(new Option('--remove', "go back to the scorer's own scores").conflicts('dryRun'));
  addLabelOptions(addScorerOptions(command), '[path...]').action(calibrate);
}

async function calibrate(paths: string[], flags: CalibrateFlags): Promise<void> {
  const engine = engineFor(flags);
  if (flags.remove) {
    const [first] = paths.length === 0 ? [] : await requireSources(paths, flags);
    const file = await engine.labels.removeCalibration(first?.path);
    const { scorerId } = engine;
    tell(
      file === null
        ? `${scorerId} has no calibration here.`
        : `Removed the calibration of ${scorerId} from ${file}.`,
    );
    return;
  }
  if (paths.length === 0 || paths.includes(STDIN)) {
    throw new Error('Name the labelled files. The calibration is saved for the workspace that holds them.');
  }
  const sources = await requireSources(paths, flags);
  const result = await new RunProgress().during((listeners) =>
    engine.labels.calibrate(sources, { ...flags, ...listeners }),
  );
  tellProblems(result.problems);
  await print(flags.format === 'json' ? `${toJson(result)}\n` : calibrationTable(result));
  tell(calibrationText(result));
  process.exitCode = result.refusal !== null || result.problems.length > 0 ? EXIT.incomplete : EXIT.clean;
}

async function requireSources(paths: readonly string[], { map }: CalibrateFlags): Promise<Source[]> {
  const { sources, problems } = await findSources(paths, map);
  if (problems[0]) throw new Error(`${problems[0].file}: ${problems[0].message}`);
  return sources;
}
