import { InvalidArgumentError, type Command } from 'commander';
import { LABEL_SOURCES, type LabelSource } from '../../protocol/labels';
import type { FieldMap } from '../../workspace/config';
import { forceOption, mapOption } from './options';

export interface LabelFlags {
  readonly labels?: readonly LabelSource[];
  readonly map?: FieldMap;
  readonly force?: true;
}

/** What every command that reads labelled traces takes. */
export function addLabelOptions(command: Command, paths = '<path...>'): Command {
  return command
    .argument(paths, 'files, folders or globs, labelled in the editor or by a dataset such as PRM800K')
    .option(
      '--labels <sources>',
      `whose labels to use, of ${LABEL_SOURCES.join(',')} (default: person,dataset)`,
      sourcesIn,
    )
    .addOption(mapOption())
    .addOption(forceOption());
}

function sourcesIn(typed: string): LabelSource[] {
  return typed.split(',').map((name) => {
    const source = LABEL_SOURCES.find((each) => each === name.trim());
    if (source) return source;
    throw new InvalidArgumentError(`Choose from ${LABEL_SOURCES.join(', ')}, with commas between them.`);
  });
}
