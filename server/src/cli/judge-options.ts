import { createInterface } from 'node:readline/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  EFFORTS,
  MANY_CALLS,
  METHODS,
  type CallEstimate,
  type Effort,
  type MethodName,
} from '../protocol/critique';
import { isLoopback } from '../protocol/endpoints';
import type { Critic } from '../service/critic';
import { listModels, openAiBackend } from '../service/endpoints';
import type { Engine } from '../service/engine';
import { inert } from './terminal-text';

export interface JudgeServerFlags {
  readonly judge?: string;
  readonly judgeUrl?: string;
  readonly yes?: true;
  readonly cache: boolean;
  readonly timeout?: number;
  readonly concurrency?: number;
  readonly context?: number;
  readonly maxTokens?: number;
}

export interface JudgeFlags extends JudgeServerFlags {
  readonly method: MethodName;
  readonly effort: Effort;
}

const KEY_VARIABLE = 'STEPLINT_JUDGE_KEY';
const EXAMPLE = '--judge-url http://localhost:11434/v1 --judge qwen3:8b';
const MOST_NAMED_MODELS = 10;
/** More would overflow a timer. */
const LARGEST_NUMBER = 2_000_000;

export function addJudgeOptions(command: Command): Command {
  return addJudgeServerOptions(command)
    .addOption(
      new Option('--method <method>', 'how to judge').choices(Object.keys(METHODS)).default('stepwise'),
    )
    .addOption(
      new Option('--effort <effort>', 'buy votes or a re-check')
        .choices(Object.keys(EFFORTS))
        .default('quick'),
    );
}

/** Which judge to ask and within what limits, whatever it is asked. */
export function addJudgeServerOptions(command: Command): Command {
  return command
    .optionsGroup('Judge:')
    .option('--judge <name>', "the model's name on the server")
    .option('--judge-url <url>', `an OpenAI-compatible server; its key, if any, comes from ${KEY_VARIABLE}`)
    .option('--yes', `go ahead even if it may take more than ${MANY_CALLS} calls`)
    .option('--no-cache', 'neither read nor keep replies on disk')
    .option('--timeout <seconds>', 'how long a call may stay silent (default: 120)', positiveInteger)
    .option('--concurrency <calls>', 'how many calls to make at once (default: 4)', positiveInteger)
    .option('--context <tokens>', "the size of the judge's context", positiveInteger)
    .option('--max-tokens <tokens>', 'the longest reply', positiveInteger);
}

/** Throws, with what to type, if the flags name no judge that can be asked. */
export async function criticFor(engine: Engine, flags: JudgeServerFlags): Promise<Critic> {
  const { judge: model, judgeUrl: url, timeout, concurrency, maxTokens } = flags;
  if (url === undefined) {
    const lack = model === undefined ? 'No judge is named.' : 'This version cannot run a judge by itself.';
    throw new Error(`${lack} Name a server and one of its models, as in ${EXAMPLE}.`);
  }
  const endpoint = { url, key: process.env[KEY_VARIABLE] };
  if (model === undefined) {
    const served = (await listModels(endpoint)).slice(0, MOST_NAMED_MODELS).map(({ id }) => id);
    throw new Error(`Name the model with --judge. The server offers: ${served.join(', ') || 'none'}.`);
  }
  return engine.critic(openAiBackend({ ...endpoint, model, contextTokens: flags.context }), {
    concurrency,
    maxTokens,
    timeoutMs: timeout && 1000 * timeout,
    cacheFolder: flags.cache ? undefined : null,
  });
}

/** Throws unless the job is small or the user agrees. A server on this machine sends no bill, so scripts may go on. */
export async function requireConsent(estimate: CallEstimate, flags: JudgeServerFlags): Promise<void> {
  if (flags.yes || estimate.most <= MANY_CALLS) return;
  const cost = costOf(estimate, flags);
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    if (isLoopback(flags.judgeUrl ?? '')) return;
    throw new Error(`${cost} Add --yes to go ahead.`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(`${inert(cost)} Go ahead? [y/N] `).then(resolve, () => resolve(''));
  });
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Error('Nothing was sent to the judge.');
}

export function costOf({ fewest, most }: CallEstimate, { judge }: JudgeServerFlags): string {
  const count = [...new Set([fewest, most])].map((calls) => calls.toLocaleString('en')).join(' to ');
  return `This takes about ${count} call${most === 1 ? '' : 's'} to ${judge}, less any that are cached.`;
}

export function positiveInteger(typed: string): number {
  const number = Number(typed);
  if (Number.isInteger(number) && number > 0 && number <= LARGEST_NUMBER) return number;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${LARGEST_NUMBER.toLocaleString('en')}.`);
}
