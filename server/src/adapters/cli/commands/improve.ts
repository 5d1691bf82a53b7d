import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_BUDGET } from '../../../protocol/prompts';
import { requireFreeTarget, writeExport } from '../../../workspace/files/write-export';
import { addTraceOptions, positiveInteger, type ReadFlags } from '../options/common';
import { addJudgeNameOptions, criticFor, idleCriticFor } from '../options/judge';
import { addPolicyOptions, asPolicy, type PolicyFlags } from '../options/policy';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { resultJson } from '../printers/json';
import { improvementText, stateCost } from '../printers/prompts';
import { endUnfinished } from '../run/interrupt';
import { isRemote, tellUsage } from '../run/judging';
import { following, readPrompt } from '../run/prompting';
import { findSources } from '../run/sources';
import { print, tell } from '../terminal/output';

interface ImproveFlags extends PolicyFlags, ReadFlags, ScorerFlags {
  readonly prompt?: string;
  readonly output?: string;
  readonly overwrite?: true;
  readonly budget: number;
  readonly seed?: number;
  readonly dryRun?: true;
}

export function addImprove(program: Command): void {
  const command = addTraceOptions(program.command('improve'), ['pretty', 'json'])
    .description('have a judge change the prompt, and test the result on problems that it never saw')
    .option('--prompt <file>', "the prompt to start from (default: the run's own)")
    .option('--output <file>', 'where to save the new prompt, if it is better')
    .option('--overwrite', 'replace that file if it exists')
    .option('--budget <calls>', 'the most calls to both models together', positiveInteger, DEFAULT_BUDGET)
    .option('--seed <number>', 'chooses the split and the samples (default: 0)', wholeNumber)
    .option('--dry-run', 'state the cost and stop');
  addJudgeNameOptions(
    addPolicyOptions(addScorerOptions(command)),
    'Judge, which proposes the changes:',
  ).action(improve);
}

async function improve(paths: string[], flags: ImproveFlags): Promise<void> {
  const { output, format } = flags;
  const options = {
    ...flags,
    prompt: flags.prompt === undefined ? undefined : await readPrompt(flags.prompt),
  };
  const sources = await findSources(paths, flags.map);
  const files = sources.map(({ path }) => path);
  if (output !== undefined) await requireFreeTarget(output, files, () => flags.overwrite === true);
  const engine = engineFor(flags);
  const policy = await (flags.dryRun ? idleCriticFor : criticFor)(engine, asPolicy(flags));
  const judge = await (flags.dryRun ? idleCriticFor : criticFor)(engine, {
    ...flags,
    context: undefined,
    maxTokens: undefined,
  });
  const who = [...new Set([policy.name, judge.name])].join(' and ');
  if (flags.dryRun) return stateCost(await policy.prompts.estimateImprove(sources, options), who, format);

  const watching = following(isRemote(flags) ? flags : asPolicy(flags), who);
  const result = await policy.prompts.improve(sources, { ...options, ...watching, judge });
  await print(format === 'json' ? resultJson(result) : improvementText(result, flags.prompt ?? 'prompt'));
  tellUsage(result.usage, policy, 'The job');
  if (result.isCancelled) endUnfinished(flags);
  if (output === undefined) return;
  if (result.accepted) await writeExport(output, [`${result.prompt}\n`], files);
  tell(result.accepted ? `Wrote ${output}.` : `${output} was not written.`);
}

function wholeNumber(typed: string): number {
  if (/^\d{1,9}$/.test(typed)) return Number(typed);
  throw new InvalidArgumentError('Give a whole number of up to nine digits.');
}
