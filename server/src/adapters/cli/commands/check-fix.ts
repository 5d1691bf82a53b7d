import { counted } from '../../../protocol/figures';
import type { CheckOptions, Engine, FileFixOptions } from '../../library/index';
import { diffOf } from '../printers/diff';
import { failures } from '../run/failures';
import { STDIN, type Source } from '../run/sources';
import { print, tell } from '../terminal/output';
import { firstNames } from '../terminal/text';

export interface FixFlags extends Pick<FileFixOptions, 'output' | 'unsafeFixes'> {
  readonly fix?: true;
  readonly diff?: true;
}

const ONLY_DOCUMENTS =
  'In a folder or a pattern, only its own *.trace, *.cot and *.trace.md files are fixed. Name any other, and give a data file an --output';

/** Throws if the flags make no sense together. */
export function requireFixUsage(paths: readonly string[], flags: FixFlags): void {
  const { fix, diff, output, unsafeFixes } = flags;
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
): Promise<string | null> {
  const { output, diff } = flags;
  if (output !== undefined && sources.length > 1)
    throw new Error(`--output takes the copy of one file, but there are ${sources.length}.`);
  const isChosen = ({ isIncidental }: Source): boolean => !isIncidental || output !== undefined;
  const passedOver = sources.filter((source) => !isChosen(source)).map(({ name }) => name);
  if (passedOver.length > 0) tell(`${ONLY_DOCUMENTS}: ${firstNames(passedOver)}`);
  for (const { path, name } of sources.filter(isChosen)) {
    const options = { ...flags, name, dryRun: diff };
    const { change, written, fixed, graded, problems } = await engine.fixFile(path, options);
    problems.forEach(failures.add);
    if (graded > 0)
      tell(`${name}: ${counted(graded, 'record')} left unchanged, for carrying a grade or step labels.`);
    if (diff && change) await print(diffOf(name, change.before, change.after));
    if (written === null) continue;
    const place = output === undefined ? name : `${output}, a copy of ${name}`;
    tell(`Fixed ${counted(fixed, 'slip')} in ${place}.`);
    if (output !== undefined) return output;
  }
  return null;
}
