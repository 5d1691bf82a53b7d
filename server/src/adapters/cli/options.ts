import { Option, type Command } from 'commander';
import type { Aggregate } from '../../protocol/report';
import { parseFieldMap, type FieldMap } from '../../workspace/config';
import { STDIN } from './sources';
import { FAIL_LEVELS, type FailLevel } from './tally';

export interface LintFlags<Format> {
  readonly format: Format;
  readonly failOn: FailLevel;
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
}

const AGGREGATES: readonly Aggregate[] = ['calibrated', 'product', 'min', 'last'];

/** What the commands that report findings trace by trace have in common. */
export function addLintOptions(command: Command, formats: readonly string[]): Command {
  return command
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(formatOption(formats))
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 on a finding this serious or worse')
        .choices(FAIL_LEVELS)
        .default('error'),
    )
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption());
}

export function formatOption(formats: readonly string[]): Option {
  return new Option('--format <format>', 'how to print the results').choices(formats).default('pretty');
}

export function forceOption(): Option {
  return new Option('--force', 'read text as a trace even if it shows no sign of reasoning');
}

export function rawScoresOption(): Option {
  return new Option('--raw-scores', "leave out this workspace's calibration");
}

export function aggregateOption(): Option {
  return new Option('--aggregate <rule>', "how the steps' scores become the trace's")
    .choices(AGGREGATES)
    .default('calibrated');
}

export function mapOption(): Option {
  return new Option(
    '--map <fields>',
    "name a home-made format's fields, as in problem=question,response=cot.generation",
  ).argParser(parseFieldMap);
}
