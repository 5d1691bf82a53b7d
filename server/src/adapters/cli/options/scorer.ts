import { Option, type Command } from 'commander';
import { PRECISIONS, type Precision } from '../../../models/onnx/convert/describe';
import { BUILTIN_MODEL } from '../../../protocol/models';
import { Engine, type EngineOptions } from '../../library/engine';
import { tell } from '../terminal/output';
import { modelWatcher, scoringWatcher } from '../terminal/progress';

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
  const model = new Option('--model <model>', 'builtin, reader, a hub id (which is downloaded) or a folder');
  const separator = "what followed each step in a TRL model's training, such as '\\n\\n'";
  return command
    .optionsGroup('Scorer:')
    .addOption(model.default(BUILTIN_MODEL).conflicts(rivals))
    .option(
      '--model-url <url>',
      `a vLLM server that has --model; its key, if any, comes from ${KEY_VARIABLE}`,
    )
    .option('--step-separator <text>', separator, unescaped)
    .addOption(precisionOption())
    .optionsGroup('Options:');
}

function unescaped(typed: string): string {
  return typed.replace(/\\([nrt\\])/g, (escape, letter: string) => ESCAPES[letter] ?? escape);
}

export function precisionOption(): Option {
  const description = "of a local model's weights (default: int8, but fp32 for a tiny model)";
  return new Option('--precision <precision>', description).choices(PRECISIONS);
}

/** A model is fetched when the first trace needs it. If that fails, the checks are still reported. */
export function engineFor(flags: ScorerFlags = { model: BUILTIN_MODEL }): Engine {
  const listeners = { ...modelWatcher(), onScored: scoringWatcher(), onNotice: tell };
  // A command meets most records once.
  return new Engine({ ...scorerOptionsOf(flags), ...listeners, cacheMegabytes: 2 });
}

export function scorerOptionsOf(flags: ScorerFlags): EngineOptions & { readonly model: string } {
  const { model, modelUrl: url, stepSeparator, precision } = flags;
  if (url === undefined) return { model, stepSeparator, precision };
  if (model === BUILTIN_MODEL)
    throw new Error('With --model-url, give --model the name that the server has for it.');
  return { model, endpoint: { url, key: process.env[KEY_VARIABLE] } };
}
