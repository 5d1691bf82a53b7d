import { Option } from 'commander';
import type { Aggregate } from '../protocol/report';
import { parseFieldMap } from '../service/config';
import { FAIL_LEVELS } from './tally';

const AGGREGATES: readonly Aggregate[] = ['calibrated', 'product', 'min', 'last'];

export function formatOption(formats: readonly string[]): Option {
  return new Option('--format <format>', 'how to print the results').choices(formats).default('pretty');
}

export function failOnOption(): Option {
  return new Option('--fail-on <severity>', 'exit with 1 on a finding this serious or worse')
    .choices(FAIL_LEVELS)
    .default('error');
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
