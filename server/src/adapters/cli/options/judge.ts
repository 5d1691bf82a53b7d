import { existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { LOCAL_JUDGE_LIMITS } from '../../../models/catalog/local-models';
import { publicModel } from '../../../models/catalog/public-models';
import { openAiBackend } from '../../../models/chat/openai-backend';
import type { Precision } from '../../../models/onnx/convert/describe';
import { ChatError, type ChatBackend } from '../../../protocol/chat';
import {
  DEFAULT_METHOD,
  EFFORTS,
  MANY_CALLS,
  METHODS,
  type Effort,
  type MethodName,
} from '../../../protocol/critique';
import type { Critic, CriticOptions } from '../../library/critic';
import type { Engine } from '../../library/engine';
import type { ConsentFlags } from '../run/judging';
import { modelWatcher } from '../terminal/progress';
import { positiveInteger } from './common';
import { KEY_VARIABLES, offerJudges, offerModels } from './judge-advice';

export interface JudgeServerFlags extends ConsentFlags {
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

export function addJudgeOptions(command: Command): Command {
  const method = new Option('--method <method>', 'how to judge').choices(Object.keys(METHODS));
  const effort = new Option('--effort <effort>', 'buy votes or a re-check').choices(Object.keys(EFFORTS));
  return addJudgeServerOptions(command)
    .addOption(method.default(DEFAULT_METHOD))
    .addOption(effort.default('quick'));
}

export function addJudgeNameOptions(command: Command, heading = 'Judge:'): Command {
  return addNameOptions(command.optionsGroup(heading), 'judge');
}

export function addNameOptions(command: Command, role: keyof typeof KEY_VARIABLES): Command {
  return command
    .option(
      `--${role} <name>`,
      `a hub id (which is downloaded) or a folder; with --${role}-url, a name on that server`,
    )
    .option(
      `--${role}-url <url>`,
      `an OpenAI-compatible server; its key, if any, comes from ${KEY_VARIABLES[role]}`,
    );
}

/** Which judge to ask and within what limits, whatever it is asked. */
export function addJudgeServerOptions(command: Command): Command {
  return addCallOptions(addJudgeNameOptions(command)).hook('preAction', preferTrainedMethod);
}

export function addCallOptions(command: Command): Command {
  return command
    .option('--yes', `go ahead even if it may take more than ${MANY_CALLS} calls`)
    .option('--no-cache', 'neither read nor keep replies on disk')
    .option(
      '--timeout <seconds>',
      'how long a call may stay silent (default: 120; 600 if it thinks)',
      positiveInteger,
    )
    .option('--concurrency <calls>', 'how many calls to make at once (default: 4)', positiveInteger)
    .option('--context <tokens>', "the size of the model's context", positiveInteger)
    .option('--max-tokens <tokens>', 'the longest reply', positiveInteger);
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

/** As `criticFor`, for a job that may make no call. A model that is not on this machine yet is left where it is. */
export async function idleCriticFor(engine: Engine, flags: JudgeServerFlags): Promise<Critic> {
  const { judge: name, judgeUrl } = flags;
  const isLocal = judgeUrl === undefined && name !== undefined && isLocalName(name);
  if (!isLocal || (await engine.localModels.has(name, flags))) return criticFor(engine, flags);
  const chat = (): Promise<never> =>
    Promise.reject(new ChatError('refused', `${name} is not on this machine.`));
  return engine.critic({ id: `absent ${name}`, name, contextTokens: null, chat }, { cacheFolder: null });
}

async function backendFor(engine: Engine, flags: JudgeServerFlags): Promise<ChatBackend> {
  const { judge: model, judgeUrl: url, precision, context, role = 'judge' } = flags;
  if (url === undefined) {
    const example = `--${role}-url http://localhost:11434/v1 --${role} qwen3:8b`;
    if (model === undefined) {
      if (role === 'policy')
        throw new Error(`No policy is named. Name the model that answers, as in ${example}.`);
      await offerJudges();
      throw new Error('No judge is named. Add one of the lines above to the command.');
    }
    if (!isLocalName(model))
      throw new Error(`"${model}" is neither a folder nor a hub id. Name its server too, as in ${example}.`);
    const backend = await engine.localModels.judge(model, { precision, ...modelWatcher() });
    return { ...backend, contextTokens: context ?? backend.contextTokens };
  }
  const endpoint = { url, key: process.env[KEY_VARIABLES[role]] };
  if (model === undefined) {
    await offerModels(endpoint, role);
    throw new Error(`Name the model with --${role}.`);
  }
  return openAiBackend({ ...endpoint, model, contextTokens: context });
}

function isLocalName(name: string): boolean {
  return /[/\\]/.test(name) || existsSync(name);
}
