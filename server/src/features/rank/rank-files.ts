import PQueue from 'p-queue';
import type { CallEstimate, CritiqueEvent } from '../../protocol/critique';
import type { GateResult } from '../../protocol/gates';
import type { RankedGroup, Ranking, RankMethod, TaskKind } from '../../protocol/ranking';
import { accuracyOf } from './accuracy';
import { fieldsOf, type Field } from './field';
import { playKnockout } from './knockout';
import { groupOf, rankedGroup } from './ranked-group';
import type { RunTrace } from '../../analysis/run-trace';
import { CONFIG_NAME } from '../../protocol/config-name';
import { configuredGates } from '../../workspace/config';
import type { Critic } from '../../adapters/library/critic';
import { answerGates, estimateCalls, judgeMatch, type Bench, type MatchRules } from './judging';
import { namedFile, type RunFile, type RunOptions, type RunReader } from '../../analysis/read-run';
import { textsOf } from './reread';

export interface RankOptions extends RunOptions {
  /** The default is `best`. */
  readonly by?: RankMethod;
  /** Plays the knockout's matches and answers the gates' questions. */
  readonly judge?: Critic;
  /** Whether the judge of a match solves the problem first or writes a rubric. By default it decides. */
  readonly task?: TaskKind;
  /** For each match. The default is 1. */
  readonly votes?: number;
  /** Is awaited before the first call to the judge. If it throws, none is made. */
  readonly beforeCalls?: (estimate: CallEstimate) => Promise<void> | void;
  readonly onEvent?: (event: CritiqueEvent) => void;
}

interface RankJob {
  readonly files: readonly RunFile[];
  readonly reader: RunReader;
  readonly options: RankOptions;
}

type Ranked = Pick<Ranking, 'by' | 'groups' | 'accuracy' | 'usage'>;

const NO_JUDGE = 'A knockout needs a judge.';
const UNREADABLE_CONFIG: GateResult = {
  name: CONFIG_NAME,
  scope: 'trace',
  status: 'not-evaluated',
  reason: 'It could not be read, so its gates are not known.',
};

export async function rankFiles(job: RankJob): Promise<Ranked> {
  const { files, reader, options } = job;
  const { by = 'best', judge, task = 'auto', votes = 1 } = options;
  if (by === 'knockout' && !judge) throw new Error(NO_JUDGE);
  if (!Number.isInteger(votes) || votes < 1)
    throw new Error('A match needs a whole number of votes, from 1.');
  const rules = { task, votes };
  const read: RunTrace[][] = [];
  for (const file of files) read.push(await readGated(file, reader, options));
  const traces = read.flat();

  const bench =
    judge && (await benchFor(judge, estimateCalls(traces, by === 'knockout' ? rules : null), job));
  const fields = fieldsOf(bench ? await inTurn(traces, bench, answerGates) : traces);
  const groups =
    by !== 'knockout'
      ? fields.map((field) => rankedGroup(field, by, reader.aggregate))
      : await knockouts(fields, rules, bench);
  return { by, groups, accuracy: accuracyOf(fields, groups), usage: bench?.consultation.usage ?? null };
}

async function readGated(file: RunFile, reader: RunReader, options: RankOptions): Promise<RunTrace[]> {
  const { path, name } = namedFile(file);
  const gates = options.gates ?? (await configuredGates(path).catch(() => null));
  if (gates === null) {
    // Checking the file with no gates of our own tells what is wrong with the config.
    const traces = await reader.read(file);
    return traces.map((trace) => ({ ...trace, sample: { ...trace.sample, gates: [UNREADABLE_CONFIG] } }));
  }
  if (!options.judge && gates.some(({ kind }) => kind === 'question'))
    reader.addProblem({
      file: name,
      line: null,
      message: 'A gate is a question for a judge, and no judge is named.',
    });
  return reader.read(file, gates);
}

async function benchFor(
  judge: Critic,
  estimate: CallEstimate,
  { files, reader, options }: RankJob,
): Promise<Bench> {
  if (estimate.most > 0) await options.beforeCalls?.(estimate);
  const told = new Set<string>();
  return {
    consultation: judge.consult(options),
    textOf: await textsOf(estimate.most > 0 ? files : [], options),
    onFailure: ({ sample: { file, line } }, cause) => {
      if (!told.has(cause)) reader.addProblem({ file, line, message: cause });
      told.add(cause);
    },
  };
}

function knockouts(fields: readonly Field[], rules: MatchRules, bench?: Bench): Promise<RankedGroup[]> {
  if (!bench) throw new Error(NO_JUDGE);
  return inTurn(fields, bench, async (field) => {
    const knockout = await playKnockout(field, (higher, lower) =>
      judgeMatch([higher.trace, lower.trace], rules, bench),
    );
    return groupOf(field, 'knockout', knockout);
  });
}

/** Only as many at once as keep the judge busy, so that a whole run's prompts are never in memory. */
function inTurn<Item, Result>(
  items: readonly Item[],
  bench: Bench,
  work: (item: Item, bench: Bench) => Promise<Result>,
): Promise<Result[]> {
  const queue = new PQueue({ concurrency: bench.consultation.concurrency });
  return queue.addAll(items.map((item) => () => work(item, bench)));
}
