import { Option, type Command } from 'commander';
import { counted } from '../../../protocol/figures';
import { RANK_METHODS, TASK_KINDS, type RankMethod, type TaskKind } from '../../../protocol/ranking';
import { addTraceOptions, aggregateOption, positiveInteger, type ReadFlags } from '../options/common';
import { addJudgeServerOptions, criticFor, idleCriticFor, type JudgeServerFlags } from '../options/judge';
import { addScorerOptions, engineFor, type ScorerFlags } from '../options/scorer';
import { resultJson } from '../printers/json';
import { rankingText, rejectionText, type RankingOptions } from '../printers/ranking';
import { failures } from '../run/failures';
import { costOf, JudgeProgress, requireConsent } from '../run/judging';
import { findSources } from '../run/sources';
import { EXIT, exitWith, print, tell } from '../terminal/output';
import { runWatcher } from '../terminal/progress';

interface RankFlags extends ReadFlags, RankingOptions, JudgeServerFlags, ScorerFlags {
  readonly by: RankMethod;
  readonly gates: boolean;
  readonly export?: string;
  readonly task?: TaskKind;
  readonly votes?: number;
}

const TASK = 'in a match, solve a checkable task first or write a rubric for an open one (default: auto)';
const VOTES = 'for each match; each is asked with the sides both ways (default: 1)';
const JUDGE_NOT_NEEDED =
  'The judge was not asked. It plays the matches of --by knockout and answers the gates that are questions; steplint critique adds critiques.';

export function addRank(program: Command): void {
  const by = new Option('--by <method>', 'how to pick').choices(Object.keys(RANK_METHODS)).default('best');
  const command = addTraceOptions(program.command('rank').addOption(by), ['pretty', 'json'], aggregateOption)
    .description('pick the best sample of each problem')
    .option('--export <file>', 'write the picks to a file')
    .option('--all', 'list every problem')
    .option('--samples', 'also show the samples, failed gates and matches of each problem')
    .option('--no-gates', 'ignore the gates of steplint.jsonc');
  addJudgeServerOptions(addScorerOptions(command))
    .addOption(new Option('--task <kind>', TASK).choices(TASK_KINDS))
    .option('--votes <count>', VOTES, positiveInteger)
    .action(rank);
}

async function rank(paths: string[], flags: RankFlags): Promise<void> {
  if (flags.by !== 'knockout' && (flags.votes ?? flags.task) !== undefined)
    throw new Error('--votes and --task need --by knockout.');
  const engine = engineFor(flags);
  const wantsJudge = flags.by === 'knockout' || (flags.judge ?? flags.judgeUrl) !== undefined;
  let judge = wantsJudge ? await idleCriticFor(engine, flags) : undefined;
  const sources = await findSources(paths, flags.map);
  let progress = null as JudgeProgress | null;
  const ranking = await engine.runs.rank(sources, {
    ...flags,
    judge,
    loadJudge: async () => (judge = await criticFor(engine, flags)),
    gates: flags.gates ? undefined : [],
    onProgress: runWatcher().onProgress,
    onProblem: failures.add,
    onEvent: (event) => progress?.onEvent(event),
    beforeCalls: async (estimate) => {
      await requireConsent(estimate, flags);
      tell(costOf(estimate, flags));
      progress = new JudgeProgress(estimate);
    },
  });

  await print(flags.format === 'json' ? resultJson(ranking) : rankingText(ranking, flags));
  if (judge && progress) progress.end(judge);
  else if (ranking.critiques?.traces === 0) tell(JUDGE_NOT_NEEDED);
  const rejection = rejectionText(ranking);
  if (rejection !== null) tell(rejection);
  const hasPick = ranking.groups.some(({ best }) => best !== null);
  if (!hasPick) exitWith(EXIT.findings);

  if (flags.export === undefined) return;
  if (!hasPick || failures.count > 0) {
    tell(`The ranking failed, so ${flags.export} was not written.`);
    return;
  }
  const { count, areUnchanged } = await engine.runs.exportPicks(sources, ranking, flags.export, flags);
  const form = areUnchanged ? 'with their records unchanged' : 'as new JSON lines';
  tell(`Wrote ${counted(count, 'pick')} to ${flags.export}, ${form}.`);
}
