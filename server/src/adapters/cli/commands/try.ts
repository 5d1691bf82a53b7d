import type { Command } from 'commander';
import { addTraceOptions, integerUpTo, type ReadFlags } from '../options/common';
import { criticFor, idleCriticFor } from '../options/judge';
import { addPolicyOptions, asPolicy, idOption, type PolicyFlags } from '../options/policy';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { resultJson } from '../printers/json';
import { stateCost, triedText } from '../printers/prompts';
import { endUnfinished } from '../run/interrupt';
import { tellUsage } from '../run/judging';
import { following, readPrompt } from '../run/prompting';
import { findSources } from '../run/sources';
import { print, tell } from '../terminal/output';

interface TryFlags extends PolicyFlags, ReadFlags, ScorerFlags {
  readonly prompt: string;
  readonly output?: string;
  readonly overwrite?: true;
  readonly failed?: true;
  readonly id?: string[];
  readonly samples?: number;
  readonly all?: true;
  readonly dryRun?: true;
}

export function addTry(program: Command): void {
  const command = addTraceOptions(program.command('try'), ['pretty', 'json'])
    .description("run a run's problems again under a new system prompt, and compare")
    .requiredOption('--prompt <file>', 'the new system prompt')
    .option('--output <file>', 'where to write the new run, as JSON lines')
    .option('--overwrite', 'replace that file even if try did not write it')
    .option('--failed', 'only the traces that failed')
    .addOption(idOption)
    .option(
      '--samples <count>',
      "how often to run each trace (default: 1; 4 for an agent's step)",
      integerUpTo(1024),
    )
    .option('--all', 'list every trace that changed')
    .option('--dry-run', 'state the cost and stop');
  addPolicyOptions(addScorerOptions(command)).action(tryPrompt);
}

async function tryPrompt(paths: string[], flags: TryFlags): Promise<void> {
  const { output, dryRun, format } = flags;
  if (output === undefined && !dryRun) throw new Error('Name a file for the new run with --output.');
  const options = { ...flags, prompt: await readPrompt(flags.prompt), ids: flags.id };
  const sources = await findSources(paths, flags.map);
  const policy = await (flags.dryRun ? idleCriticFor : criticFor)(engineFor(flags), asPolicy(flags));
  if (output === undefined || dryRun)
    return stateCost(await policy.prompts.estimateTry(sources, options), policy.name, format);

  const watching = following(asPolicy(flags), policy.name);
  const result = await policy.prompts.try(sources, { ...options, ...watching, output, keep: [flags.prompt] });
  await print(format === 'json' ? resultJson(result) : triedText(result, flags.all === true));
  tellUsage(result.usage, policy, 'The policy');
  if (result.output !== null) tell(`Wrote ${result.output}.`);
  if (result.calls.answered < result.calls.planned) endUnfinished(flags);
}
