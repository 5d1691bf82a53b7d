import type { Command } from 'commander';
import type { Comparison } from '../../protocol/comparison';
import type { Aggregate, TraceReport } from '../../protocol/report';
import type { Sample } from '../../protocol/runs';
import type { FieldMap } from '../../service/config';
import { isWorseBeyondNoise } from '../../service/runs/runs';
import { aggregateOption, forceOption, formatOption, mapOption } from '../options';
import { EXIT, print } from '../output';
import { comparisonText } from '../printers/comparison';
import { toJson } from '../printers/json';
import { sideBySide } from '../printers/side-by-side';
import { addScorerOptions, engineFor, type ScorerFlags } from '../scorer-options';
import { RunProgress } from '../run-progress';
import { findSources, STDIN, type Source } from '../sources';

interface CompareFlags extends ScorerFlags {
  readonly format: 'pretty' | 'json';
  readonly aggregate: Aggregate;
  readonly map?: FieldMap;
  readonly force?: true;
  readonly failOnRegression?: true;
  readonly beyondNoise?: true;
  readonly show?: string;
  readonly all?: true;
}

export function addCompare(program: Command): void {
  const command = program
    .command('compare')
    .description('say what got worse and what got better between two runs')
    .argument('<old>', 'a file, a folder or a glob')
    .argument('<new>', `the same; ${STDIN} reads standard input`)
    .addOption(formatOption(['pretty', 'json']))
    .addOption(aggregateOption())
    .addOption(mapOption())
    .addOption(forceOption())
    .option('--show <id>', 'show one pair side by side, from the step where they part')
    .option('--all', 'list every trace that changed or has no partner')
    .option('--fail-on-regression', 'exit with 1 if any pair got worse')
    .option('--beyond-noise', 'with --fail-on-regression, only if the whole interval shows a loss');
  addScorerOptions(command).action(compare);
}

async function compare(oldPath: string, newPath: string, flags: CompareFlags): Promise<void> {
  if (oldPath === STDIN && newPath === STDIN) throw new Error('Only one of the runs can be standard input.');
  if (flags.beyondNoise && !flags.failOnRegression)
    throw new Error('--beyond-noise needs --fail-on-regression.');
  if (flags.show !== undefined && flags.format === 'json')
    throw new Error('--show has no JSON form. Every pair there has partsAt.');
  const engine = engineFor(flags);
  const progress = new RunProgress();
  const [before, after] = [await findSources([oldPath], flags.map), await findSources([newPath], flags.map)];
  [...before.problems, ...after.problems].forEach(progress.onProblem);
  const { onProgress, onProblem } = progress;
  const comparison = await engine.runs.compare(before.sources, after.sources, {
    ...flags,
    onProgress,
    onProblem,
  });
  progress.clear();

  if (flags.format === 'json') await print(`${toJson({ ...comparison, problems: progress.problems })}\n`);
  else if (flags.show === undefined) await print(comparisonText(comparison, flags.all === true));
  else
    await show(flags.show, comparison, [...before.sources, ...after.sources], (source, { place }) =>
      engine.runs.trace(source, place, flags),
    );

  const regressed = flags.beyondNoise ? isWorseBeyondNoise(comparison) : comparison.worse.length > 0;
  const verdict = flags.failOnRegression && regressed ? EXIT.findings : EXIT.clean;
  process.exitCode = progress.problems.length > 0 ? EXIT.incomplete : verdict;
}

async function show(
  id: string,
  { pairs, unpaired }: Comparison,
  sources: readonly Source[],
  read: (source: Source, sample: Sample) => Promise<TraceReport>,
): Promise<void> {
  const named = pairs.filter((pair) => pair.id === id);
  const chosen = named.length > 0 ? named : pairs.filter((pair) => pair.old.id === id);
  if (chosen.length === 0) {
    const reason = unpaired.find((trace) => trace.id === id)?.reason ?? '';
    throw new Error(`No pair has the id "${id}". ${reason}`.trim());
  }
  const reportOn = (sample: Sample): Promise<TraceReport> =>
    read(
      sources.find(({ name }) => name === sample.file) ?? { path: sample.file, name: sample.file },
      sample,
    );
  for (const pair of chosen)
    await print(sideBySide(pair, await reportOn(pair.old), await reportOn(pair.new)));
}
