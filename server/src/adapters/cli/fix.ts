import { counted } from '../../protocol/figures';
import type { Engine } from '../library/engine';
import type { FileFixOptions } from '../../features/fix/fix-file';
import type { CheckOptions } from '../../analysis/options';
import { diffOf } from './diff';
import { firstNames, print, tell } from './output';
import { STDIN, type Source } from './sources';
import type { Tally } from './tally';

export interface FixFlags extends Pick<FileFixOptions, 'output' | 'unsafeFixes'> {
  readonly fix?: true;
  readonly diff?: true;
}

/** Throws if the flags make no sense together. */
export function requireFixUsage(
  paths: readonly string[],
  { fix, diff, output, unsafeFixes }: FixFlags,
): void {
  if (unsafeFixes && !fix && !diff) throw new Error('--unsafe-fixes needs --fix or --diff.');
  if (output !== undefined && (!fix || diff)) throw new Error('--output needs --fix, without --diff.');
  if (fix && !diff && output === undefined && paths.includes(STDIN))
    throw new Error('--fix cannot change standard input. Use --output or --diff, or name a file.');
}

/** Resolves to the file that holds the corrected copy, if one was written. */
export async function fixSources(
  sources: readonly Source[],
  engine: Engine,
  flags: FixFlags & CheckOptions,
  tally: Tally,
): Promise<string | null> {
  const { output, diff } = flags;
  if (output !== undefined && sources.length > 1)
    throw new Error(`--output takes the copy of one file, but there are ${sources.length}.`);
  const isChosen = ({ isIncidental }: Source): boolean => !isIncidental || output !== undefined;
  tellPassedOver(sources.filter((source) => !isChosen(source)));
  for (const { path, name } of sources.filter(isChosen)) {
    const { change, written, fixed, graded, problems } = await engine.fixFile(path, {
      ...flags,
      name,
      dryRun: diff,
    });
    for (const problem of problems) tally.addProblem(problem);
    if (graded > 0)
      tell(`${name}: ${counted(graded, 'record')} left unchanged, for carrying a grade or step labels.`);
    if (diff && change) await print(diffOf(name, change.before, change.after));
    if (written === null) continue;
    tell(
      `Fixed ${counted(fixed, 'slip')} in ${output === undefined ? name : `${output}, a copy of ${name}`}.`,
    );
    if (output !== undefined) return output;
  }
  return null;
}

function tellPassedOver(sources: readonly Source[]): void {
  if (sources.length === 0) return;
  const names = firstNames(sources.map(({ name }) => name));
  tell(
    `In a folder or a pattern, only its own *.trace, *.cot and *.trace.md files are fixed. Name any other, and give a data file an --output: ${names}`,
  );
}
