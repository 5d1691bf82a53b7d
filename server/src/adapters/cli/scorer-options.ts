import { Option, type Command } from 'commander';
import { BUILTIN_MODEL } from '../../protocol/models';
import { Engine } from '../library/engine';
import type { BackgroundOptions } from '../../analysis/background-scorer';
import { PRECISIONS, type Precision } from '../../models/catalog/local-models';
import { modelWatcher, scoringWatcher } from './model-progress';

export interface ScorerFlags {
  readonly model: string;
  readonly modelUrl?: string;
  readonly stepSeparator?: string;
  readonly precision?: Precision;
}

const KEY_VARIABLE = 'STEPLINT_MODEL_KEY';
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** `rivals` are the command's options that take the scorer's place. */
export function addScorerOptions(command: Command, ...rivals: string[]): Command {
  const options = [
    new Option('--model <model>', 'builtin, reader, a hub id (which is downloaded) or a folder')
      .default(BUILTIN_MODEL)
      .conflicts(rivals),
    new Option(
      '--model-url <url>',
      `a vLLM server that has --model; its key, if any, comes from ${KEY_VARIABLE}`,
    ),
    new Option(
      '--step-separator <text>',
      "what followed each step in a TRL model's training, such as '\\n\\n'",
    ).argParser((typed) =>
      typed.replace(/\\([nrt\\])/g, (escape, letter: string) => ESCAPES[letter] ?? escape),
    ),
    precisionOption(),
  ];
  for (const option of options) command.addOption(option.helpGroup('Scorer:'));
  return command;
}

export function precisionOption(): Option {
  return new Option(
    '--precision <precision>',
    "of a local model's weights (default: int8, but fp32 for a tiny model)",
  ).choices(PRECISIONS);
}

/** A model is fetched when the first trace needs it. If that fails, the checks are still reported. */
export function engineFor(flags: ScorerFlags): Engine {
  return new Engine({ ...scorerOptionsOf(flags), ...modelWatcher(), ...scoringWatcher() });
}

export function scorerOptionsOf({
  model,
  modelUrl: url,
  stepSeparator,
  precision,
}: ScorerFlags): BackgroundOptions {
  if (url === undefined) return { model, stepSeparator, precision };
  if (model === BUILTIN_MODEL)
    throw new Error('With --model-url, give --model the name that the server has for it.');
  return { model, endpoint: { url, key: process.env[KEY_VARIABLE] } };
}
