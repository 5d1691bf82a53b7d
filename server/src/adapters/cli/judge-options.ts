import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ChatBackend } from '../../protocol/chat';
import {
  EFFORTS,
  MANY_CALLS,
  METHODS,
  type CallEstimate,
  type Effort,
  type MethodName,
} from '../../protocol/critique';
import { isLoopback } from '../../protocol/endpoints';
import type { Critic, CriticOptions } from '../library/critic';
import { listModels, openAiBackend } from '../library/endpoints';
import type { Engine } from '../library/engine';
import { LOCAL_JUDGE_LIMITS, publicModel, type Precision } from '../../models/catalog/local-models';
import { modelWatcher } from './model-progress';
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
  readonly precision?: Precision;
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
    .option(
      '--judge <name>',
      'a hub id (which is downloaded) or a folder; with --judge-url, a name on that server',
    )
    .option('--judge-url <url>', `an OpenAI-compatible server; its key, if any, comes from ${KEY_VARIABLE}`)
    .option('--yes', `go ahead even if it may take more than ${MANY_CALLS} calls`)
    .option('--no-cache', 'neither read nor keep replies on disk')
    .option('--timeout <seconds>', 'how long a call may stay silent (default: 120)', positiveInteger)
    .option('--concurrency <calls>', 'how many calls to make at once (default: 4)', positiveInteger)
    .option('--context <tokens>', "the size of the judge's context", positiveInteger)
    .option('--max-tokens <tokens>', 'the longest reply', positiveInteger)
    .hook('preAction', preferTrainedMethod);
}

function preferTrainedMethod(command: Command): void {
  const method = publicModel(command.opts<JudgeFlags>().judge ?? '')?.method;
  if (method && command.getOptionValueSource('method') === 'default')
    command.setOptionValue('method', method);
}

/** Throws, with what to type, if the flags name no judge that can be asked. */
export async function criticFor(engine: Engine, flags: JudgeServerFlags): Promise<Critic> {
  const limits: CriticOptions = flags.judgeUrl === undefined ? LOCAL_JUDGE_LIMITS : {};
  return engine.critic(await backendFor(engine, flags), {
    concurrency: flags.concurrency ?? limits.concurrency,
    maxTokens: flags.maxTokens,
    timeoutMs: flags.timeout ? 1000 * flags.timeout : limits.timeoutMs,
    cacheFolder: flags.cache ? undefined : null,
  });
}

async function backendFor(engine: Engine, flags: JudgeServerFlags): Promise<ChatBackend> {
  const { judge: model, judgeUrl: url, precision, context } = flags;
  if (url === undefined) {
    if (model === undefined || !isLocalName(model)) {
      const lack =
        model === undefined ? 'No judge is named.' : `"${model}" is neither a folder nor a hub id.`;
      throw new Error(`${lack} Give --judge a hub id or a folder, or name a server too, as in ${EXAMPLE}.`);
    }
    const backend = await engine.localModels.judge(model, { precision, ...modelWatcher() });
    return { ...backend, contextTokens: context ?? backend.contextTokens };
  }
  const endpoint = { url, key: process.env[KEY_VARIABLE] };
  if (model === undefined) {
    const served = (await listModels(endpoint)).slice(0, MOST_NAMED_MODELS).map(({ id }) => id);
    throw new Error(`Name the model with --judge. The server offers: ${served.join(', ') || 'none'}.`);
  }
  return openAiBackend({ ...endpoint, model, contextTokens: context });
}

function isLocalName(name: string): boolean {
  return /[/\\]/.test(name) || existsSync(name);
}

/** Throws unless the job is small or the user agrees. A judge on this machine sends no bill, so scripts may go on. */
export async function requireConsent(estimate: CallEstimate, flags: JudgeServerFlags): Promise<void> {
  if (flags.yes || estimate.most <= MANY_CALLS) return;
  const cost = costOf(estimate, flags);
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    if (flags.judgeUrl === undefined || isLoopback(flags.judgeUrl)) return;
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
