import PQueue from 'p-queue';
import type { Analysis } from '../../analysis/analysis';
import type { Files } from '../../analysis/input';
import type { Source } from '../../analysis/job';
import type { Judge } from '../../analysis/judge';
import { fileFailure } from '../../analysis/read';
import { RunReader, type RunOptions } from '../../analysis/runs/read-run';
import type { RunTrace } from '../../analysis/runs/run-trace';
import { CONFIG_NAME } from '../../protocol/config-name';
import type { CallEstimate, CritiqueEvent } from '../../protocol/critique';
import type { GateResult } from '../../protocol/gates';
import type { Ranking, RankMethod, TaskKind } from '../../protocol/ranking';
import { accuracyOf } from './accuracy';
import { choose } from './choose';
import { accepted, fieldsOf } from './field';
import { answerGates, estimateCalls, textsOf, type Bench } from './judging';
import { playKnockout } from './knockout';
import { rankedGroup } from './ranked-group';

export interface RankOptions extends RunOptions {
  /** The default is `best`. */
  readonly by?: RankMethod;
  /** Plays the knockout's matches and answers the gates' questions. */
  readonly judge?: Judge;
  /** Whether the judge of a match solves the problem first or writes a rubric. By default it decides. */
  readonly task?: TaskKind;
  /** For each match. The default is 1. */
  readonly votes?: number;
  /** Is awaited before the first call to the judge. If it throws, none is made. */
  readonly beforeCalls?: (estimate: CallEstimate) => Promise<void> | void;
  /** For a model that must first be downloaded: gives the judge to ask, only once calls are due. */
  readonly loadJudge?: () => Promise<Judge>;
  readonly onEvent?: (event: CritiqueEvent) => void;
}

const UNASKED = 'A gate is a question for a judge, and no judge is named.';
const UNREADABLE_CONFIG: GateResult = {
  name: CONFIG_NAME,
  scope: 'trace',
  status: 'not-evaluated',
  reason: 'It could not be read, so its gates are not known.',
};

export async function rankFiles(analysis: Analysis, files: Files, given: RankOptions): Promise<Ranking> {
  const options = { critiquesBy: given.judge, ...given };
  const { by = 'best', judge, task = 'auto', votes = 1, map, force } = options;
  if (by === 'knockout' && !judge) throw new Error('A knockout needs a judge.');
  if (!Number.isInteger(votes) || votes < 1)
    throw new Error('A match needs a whole number of votes, from 1.');
  const reader = new RunReader(analysis, options);
  const read: RunTrace[][] = [];
  for await (const source of analysis.openAll(files, options))
    read.push(await readGated(source, reader, options));
  const traces = read.flat();

  let bench: Bench | undefined;
  if (judge) {
    const estimate = estimateCalls(traces, by === 'knockout' ? votes : 0);
    if (estimate.most > 0) await options.beforeCalls?.(estimate);
    const asked = (estimate.most > 0 && (await options.loadJudge?.())) || judge;
    const textOf = await textsOf(analysis.openAll(estimate.most > 0 ? files : [], { map, force }));
    bench = { consultation: asked.consult(options), task, votes, textOf, onFailure: tellingOnce(reader) };
  }
  const fields = fieldsOf(bench ? await inTurn(traces, bench, answerGates) : traces);
  const knockouts = bench && by === 'knockout' ? await inTurn(fields, bench, playKnockout) : [];
  const selector = by === 'best' || by === 'knockout' ? reader.header.aggregate : by;
  const groups = fields.map((field, at) =>
    rankedGroup(
      field,
      by,
      knockouts[at] ?? { choice: choose(selector, accepted(field.entrants)), matches: [] },
    ),
  );
  const [accuracy, usage] = [accuracyOf(fields, groups), bench?.consultation.usage ?? null];
  return {
    ...reader.header,
    by,
    critiques: reader.critiques,
    groups,
    accuracy,
    usage,
    problems: reader.failures,
  };
}

async function readGated(source: Source, reader: RunReader, { judge }: RankOptions): Promise<RunTrace[]> {
  const { name, gates, hasBrokenConfig } = source.job;
  if (!judge && gates?.some(({ kind }) => kind === 'question')) reader.addFailure(fileFailure(name, UNASKED));
  const traces = await reader.read(source);
  if (gates || !hasBrokenConfig) return traces;
  return traces.map((trace) => ({ ...trace, sample: { ...trace.sample, gates: [UNREADABLE_CONFIG] } }));
}

function tellingOnce(reader: RunReader): Bench['onFailure'] {
  const told = new Set<string>();
  return ({ sample: { file, line } }, cause) => {
    if (!told.has(cause)) reader.addFailure({ file, line, message: cause });
    told.add(cause);
  };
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
