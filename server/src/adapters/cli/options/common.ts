import { InvalidArgumentError, Option, type Command } from 'commander';
import { FIELD_ROLES, parseFieldMap, type FieldMap } from '../../../formats/field-map';
import { LABEL_SOURCES, type LabelSource } from '../../../protocol/labels';
import type { Aggregate } from '../../../protocol/report';
import { STDIN } from '../run/sources';
import { FAIL_LEVELS, type FailLevel } from '../run/tally';

export interface ReadFlags<Format = 'pretty' | 'json'> {
  readonly format: Format;
  readonly map?: FieldMap;
  readonly force?: true;
}

export interface LintFlags<Format> extends ReadFlags<Format> {
  readonly failOn: FailLevel;
  readonly aggregate: Aggregate;
  readonly steps?: true;
}

export interface LabelFlags<Format = 'pretty' | 'json'> extends ReadFlags<Format> {
  readonly labels?: readonly LabelSource[];
}

const AGGREGATES: readonly Aggregate[] = ['calibrated', 'product', 'min', 'last'];

export const mapOption = new Option(
  '--map <fields>',
  `name a home-made format's fields, as in problem=question,response=cot.generation (roles: ${FIELD_ROLES.join(', ')})`,
).argParser(parseFieldMap);

export const forceOption = new Option(
  '--force',
  'read text as a trace even if it shows no sign of reasoning',
);

export const rawScoresOption = new Option('--raw-scores', "leave out this workspace's calibration");

export const aggregateOption = new Option('--aggregate <rule>', "how the steps' scores become the trace's")
  .choices(AGGREGATES)
  .default('calibrated');

export function formatOption(formats: readonly string[] = ['pretty', 'json']): Option {
  return new Option('--format <format>', 'how to print the results').choices(formats).default('pretty');
}

/** The paths to read and the format to print, then `more`, then how to read. */
export function addTraceOptions(command: Command, formats: readonly string[], ...more: Option[]): Command {
  for (const option of [formatOption(formats), ...more, mapOption, forceOption]) command.addOption(option);
  return command.argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`);
}

/** What the commands that report findings trace by trace have in common. */
export function addLintOptions(command: Command, formats: readonly string[]): Command {
  const failOn = new Option('--fail-on <severity>', 'exit with 1 on a finding this serious or worse');
  return addTraceOptions(command, formats, failOn.choices(FAIL_LEVELS).default('error'), aggregateOption);
}

/** What every command that reads labelled traces takes. */
export function addLabelOptions(command: Command, paths = '<path...>'): Command {
  const whose = `whose labels to use, of ${LABEL_SOURCES.join(',')} (default: person,dataset)`;
  return command
    .argument(paths, 'files, folders or globs, labelled in the editor or by a dataset such as PRM800K')
    .option('--labels <sources>', whose, (typed) => typed.split(',').map(labelSource))
    .addOption(mapOption)
    .addOption(forceOption);
}

function labelSource(name: string): LabelSource {
  const source = LABEL_SOURCES.find((each) => each === name.trim());
  if (source) return source;
  throw new InvalidArgumentError(`Choose from ${LABEL_SOURCES.join(', ')}, with commas between them.`);
}

export function integerUpTo(most: number): (typed: string) => number {
  return (typed) => {
    const number = Number(typed);
    if (Number.isInteger(number) && number > 0 && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most.toLocaleString('en')}.`);
  };
}

/** More would overflow a timer. */
export const positiveInteger = integerUpTo(2_000_000);
