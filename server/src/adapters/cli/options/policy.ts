import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_TEMPERATURE } from '../../../protocol/rollouts';
import { addCallOptions, addNameOptions, type JudgeServerFlags } from './judge';

export interface PolicyFlags extends JudgeServerFlags {
  readonly policy?: string;
  readonly policyUrl?: string;
  readonly temperature?: number;
}

const HIGHEST_TEMPERATURE = 2;

export const idOption = new Option('--id <id>', 'only this trace; may be repeated').argParser(
  (id, ids?: string[]) => [...(ids ?? []), id],
);

/** The user's own model, which answers the problems. */
export function addPolicyOptions(command: Command): Command {
  const named = addNameOptions(command.optionsGroup('Policy, the model that answers:'), 'policy');
  const sampling = `how freely to sample (default: ${DEFAULT_TEMPERATURE})`;
  return addCallOptions(named.option('--temperature <number>', sampling, temperature));
}

/** The flags by which the policy is asked, in the place of any judge's. */
export function asPolicy(flags: PolicyFlags): JudgeServerFlags {
  return { ...flags, role: 'policy', judge: flags.policy, judgeUrl: flags.policyUrl };
}

function temperature(typed: string): number {
  const number = typed.trim() === '' ? NaN : Number(typed);
  if (number >= 0 && number <= HIGHEST_TEMPERATURE) return number;
  throw new InvalidArgumentError(`Give a number from 0 to ${HIGHEST_TEMPERATURE}.`);
}
