import { Option } from 'commander';
import type { Aggregate } from '../protocol/report';
import { parseFieldMap } from '../service/config';

const AGGREGATES: readonly Aggregate[] = ['calibrated', 'product', 'min', 'last'];

export function formatOption(formats: readonly string[]): Option {
  return new Option('--format <format>', 'how to print the results').choices(formats).default('pretty');
}

export function modelOption(): Option {
  return new Option('--model <model>', 'the scorer').default('builtin');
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
