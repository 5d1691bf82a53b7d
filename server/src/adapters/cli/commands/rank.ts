import { Option, type Command } from 'commander';
import type { CallEstimate } from '../../../protocol/critique';
import { counted } from '../../../protocol/figures';
import {
  RANK_METHODS,
  TASK_KINDS,
  type Ranking,
  type RankMethod,
  type TaskKind,
} from '../../../protocol/ranking';
import type { Aggregate } from '../../../protocol/report';
import type { FieldMap } from '../../../workspace/config';
import {
  addJudgeServerOptions,
  costOf,
  criticFor,
  positiveInteger,
  requireConsent,
  type JudgeServerFlags,
} from '../judge-options';
import { JudgeProgress } from '../judge-progress';
import { aggregateOption, forceOption, formatOption, mapOption } from '../options';
import { EXIT, print, tell } from '../output';
import { toJson } from '../printers/json';
import { rankingText } from '../printers/ranking';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { RunProgress } from '../run-progress';
import { findSources, STDIN } from '../sources';

interface RankFlags extends JudgeServerFlags, ScorerFlags {
  readonly format: 'pretty' | 'json';
  readonly by: RankMethod;
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly gates: boolean;
  readonly export?: string;
  readonly all?: true;
  readonly samples?: true;
  readonly task?: TaskKind;
  readonly votes?: number;
}

export function addRank(program: Command): void {
  const command = program
    .command('rank')
    .description('pick the best sample of each problem')
    .argument('<path...>', `files, folders or globs; ${STDIN} reads standard input`)
    .addOption(new Option('--by <method>', 'how to pick').choices(Object.keys(RANK_METHODS)).default('best'))
    .addOption(formatOption(['pretty', 'json']))
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--export <file>', 'write the picks to a file')
    .option('--all', 'list every problem')
    .option('--samples', 'also show the samples, failed gates and matches of each problem')
    .option('--no-gates', 'ignore the gates of steplint.jsonc');
  addJudgeServerOptions(addScorerOptions(command))
    .addOption(
      new Option(
        '--task <kind>',
        'in a match, solve a checkable task first or write a rubric for an open one (default: auto)',
      ).choices(TASK_KINDS),
    )
    .option(
      '--votes <count>',
      'for each match; each is asked with the sides both ways (default: 1)',
      positiveInteger,
    )
    .action(rank);
}

async function rank(paths: string[], flags: RankFlags): Promise<void> {
  if (flags.by !== 'knockout' && (flags.votes ?? flags.task) !== undefined)
    throw new Error('--votes and --task need --by knockout.');
  const engine = engineFor(flags);
  const wantsJudge = flags.by === 'knockout' || (flags.judge ?? flags.judgeUrl) !== undefined;
  const judge = wantsJudge ? await criticFor(engine, flags) : undefined;
  const progress = new RunProgress();
  const { sources, problems } = await findSources(paths, flags.map);
  problems.forEach(progress.onProblem);
  const judging: { progress?: JudgeProgress } = {};
  const ranking = await engine.runs.rank(sources, {
    ...flags,
    judge,
    gates: flags.gates ? undefined : [],
    onProgress: progress.onProgress,
    onProblem: (problem) => {
      judging.progress?.clear();
      progress.onProblem(problem);
    },
    onEvent: (event) => judging.progress?.onEvent(event),
    beforeCalls: async (estimate: CallEstimate) => {
      progress.clear();
      await requireConsent(estimate, flags);
      tell(costOf(estimate, flags));
      judging.progress = new JudgeProgress(estimate);
    },
  });
  progress.clear();
  judging.progress?.clear();

  await print(
    flags.format === 'json'
      ? `${toJson({ ...ranking, problems: progress.problems })}\n`
      : rankingText(ranking, flags),
  );
  if (judge?.cacheFailure) tell(judge.cacheFailure);
  if (judge)
    tell(
      judging.progress?.describe() ??
        'The judge was not needed: it plays the matches of --by knockout and answers the gates that are questions.',
    );
  const { groups } = ranking;
  const rejected = groups.filter(({ best }) => best === null);
  const status =
    progress.problems.length > 0
      ? EXIT.incomplete
      : rejected.length < groups.length
        ? EXIT.clean
        : EXIT.findings;
  if (rejected.length > 0)
    tell(
      `Gates rejected every sample of ${rejected.length} of ${counted(groups.length, 'problem')}: ${gatesAgainst(rejected)}.`,
    );
  process.exitCode = status;
  if (flags.export === undefined) return;
  if (status !== EXIT.clean) {
    tell(`The ranking failed, so ${flags.export} was not written.`);
    return;
  }
  const { count, areUnchanged } = await engine.runs.exportPicks(sources, ranking, flags.export, flags);
  tell(
    `Wrote ${counted(count, 'pick')} to ${flags.export}, ${areUnchanged ? 'with their records unchanged' : 'as new JSON lines'}.`,
  );
}

function gatesAgainst(groups: Ranking['groups']): string {
  const gates = groups.flatMap(({ gates, samples }) => [
    ...gates,
    ...samples.flatMap((sample) => sample.gates),
  ]);
  const names = gates.flatMap(({ name, status }) =>
    status === 'passed' ? [] : `"${name}" ${status === 'failed' ? 'failed' : 'could not be evaluated'}`,
  );
  return [...new Set(names)].join(', ');
}
